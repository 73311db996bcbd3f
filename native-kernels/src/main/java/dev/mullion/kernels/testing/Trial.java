package dev.mullion.kernels.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.PagedRows;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.Edge;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.function.Boxed;
import dev.mullion.kernels.function.ColumnOutput;
import dev.mullion.kernels.function.FoldingFunction;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.Recurrence;
import dev.mullion.kernels.function.SelectingFunction;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Seeded rows, in partitions, with a frame for each. Values are {@link Boxed}. */
final class Trial {
  private static final int MAX_ROWS = 400;
  private static final int[] REACHES = {1, 3, 10, 100, 300};

  private final Random random;
  private final List<ValueType> types;
  private final List<List<@Nullable Object>> rows = new ArrayList<>();
  private final int[] partitionStarts;
  private final Bounds bounds;

  /** One row's result, and what it was computed from. */
  record Result(@Nullable Object value, List<List<@Nullable Object>> frame, boolean inOnePass) {}

  /** {@code values} has, for each argument, the values to draw from besides null. */
  Trial(long seed, List<ValueType> types, List<List<?>> values) {
    this.random = new Random(seed * 0x9E3779B97F4A7C15L);
    this.types = types;
    int size = 1 + random.nextInt(MAX_ROWS);
    double nullShare = new double[] {0, 0, 0.1, 0.5, 0.9, 1}[random.nextInt(6)];
    for (int i = 0; i < size; i++) {
      List<@Nullable Object> row = new ArrayList<>();
      for (List<?> choices : values) {
        row.add(
            random.nextDouble() < nullShare ? null : choices.get(random.nextInt(choices.size())));
      }
      rows.add(row);
    }
    int meanSize = reach();
    partitionStarts =
        IntStream.rangeClosed(0, size)
            .filter(i -> i == 0 || i == size || random.nextInt(2 * meanSize) == 0)
            .toArray();
    bounds = frames(edge(), edge());
  }

  private int reach() {
    return REACHES[random.nextInt(REACHES.length)];
  }

  private Edge edge() {
    int reach = reach();
    return switch (random.nextInt(6)) {
      case 0, 1 -> new Edge.Unbounded();
      case 2 -> new Edge.Peers();
      default -> new Edge.RowOffset(random.nextInt(-reach, reach + 1));
    };
  }

  private Bounds frames(Edge a, Edge b) {
    // Mostly in order, since frames that end before they start are all empty.
    boolean swap =
        a instanceof Edge.RowOffset x
            && b instanceof Edge.RowOffset y
            && x.offset() > y.offset() + 1;
    int[] peerStarts =
        IntStream.rangeClosed(0, rows.size())
            .filter(i -> Arrays.binarySearch(partitionStarts, i) >= 0 || random.nextInt(4) == 0)
            .toArray();
    Batch batch = new Batch(rows.size(), List.of());
    return new Region(batch, partitionStarts, () -> peerStarts)
        .bounds(swap ? new Frame(b, a) : new Frame(a, b));
  }

  /** The function's results for all rows at once, and then for a slice with summaries around it. */
  <S extends Serializable> List<Result> run(FrameFunction<S> function) {
    Column whole = function.evaluate(columns(0, rows.size()), rows.size(), bounds);
    List<Result> results = results(whole, 0, rows.size(), bounds.frame().fromStart());
    int partition = random.nextInt(partitionStarts.length - 1);
    int first = partitionStarts[partition];
    int end = partitionStarts[partition + 1];
    int from = random.nextInt(first, end);
    int to = random.nextInt(from, end) + 1;
    if (function instanceof FoldingFunction<S> fold) {
      results.addAll(foldSlice(fold, new int[] {first, from, to, end}));
    } else if (function instanceof SelectingFunction selecting && function.summarizes()) {
      results.addAll(selectInSlice(selecting, first, from, to, end));
    }
    return results;
  }

  /** Evaluates the second of three ranges, in two calls, as a task of a split does. */
  private <S extends Serializable> List<Result> foldSlice(FoldingFunction<S> fold, int[] edges) {
    List<FoldingFunction.Range<S>> ranges = new ArrayList<>();
    for (int r = 0; r + 1 < edges.length; r++) {
      ranges.add(
          new FoldingFunction.Range<>(
              edges[r], edges[r + 1], summary(fold, edges[r], edges[r + 1])));
    }
    FoldingFunction.Run run =
        fold.start(
            new FoldingFunction.Arguments<>() {
              @Override
              public PagedRows.Page pageAt(int row) {
                FoldingFunction.Range<S> range = rangeAt(row);
                return new PagedRows.Page(
                    range.first(),
                    new Batch(range.end() - range.first(), columns(range.first(), range.end())));
              }

              @Override
              public FoldingFunction.Range<S> rangeAt(int row) {
                return ranges.stream().filter(range -> row < range.end()).findFirst().orElseThrow();
              }
            });
    List<Result> results = new ArrayList<>();
    int[] calls = {edges[1], random.nextInt(edges[1], edges[2]), edges[2]};
    for (int c = 0; c + 1 < calls.length; c++) {
      Column slice = run.evaluate(bounds.between(calls[c], calls[c + 1]));
      results.addAll(results(slice, calls[c], calls[c + 1], false));
    }
    return results;
  }

  private List<Result> selectInSlice(
      SelectingFunction function, int first, int from, int to, int end) {
    boolean fromStart = bounds.frame().fromStart();
    boolean toEnd = !fromStart && bounds.frame().toEnd();
    int low = fromStart ? bounds.ends()[from] : bounds.starts()[from];
    int high = toEnd ? bounds.starts()[to - 1] : bounds.ends()[to - 1];
    Column slice =
        function.evaluate(
            columns(low, high),
            high - low,
            bounds.between(from, to).within(low, high),
            fromStart ? summary(function, first, low) : null,
            toEnd ? summary(function, high, end) : null);
    return results(slice, from, to, false);
  }

  /** Made of two parts, one of which has travelled as it would between tasks. */
  private <S extends Serializable> S summary(FrameFunction<S> function, int from, int to) {
    int middle = to - from <= function.exactWidth() ? to : random.nextInt(from, to + 1);
    return function.merge(
        function.absorb(null, columns(from, middle), middle - from),
        copy(function.absorb(null, columns(middle, to), to - middle)));
  }

  private List<Result> results(Column column, int from, int to, boolean inOnePass) {
    List<Result> results = new ArrayList<>();
    for (int i = from; i < to; i++) {
      results.add(
          new Result(
              Boxed.value(column, i - from),
              rows.subList(bounds.starts()[i], bounds.ends()[i]),
              inOnePass));
    }
    return results;
  }

  /** The recurrence's results, in two calls. Each frame is the partition up to the row. */
  List<Result> run(Recurrence recurrence) {
    Recurrence.Run run = recurrence.start();
    List<Result> results = new ArrayList<>();
    int cut = random.nextInt(rows.size());
    // Only a cut inside a partition carries a state over.
    int[] ranges =
        Arrays.binarySearch(partitionStarts, cut) < 0
            ? new int[] {0, cut, rows.size()}
            : new int[] {0, rows.size()};
    for (int r = 0, partition = 0; r + 1 < ranges.length; r++) {
      int from = ranges[r];
      int to = ranges[r + 1];
      int[] starts =
          Arrays.stream(partitionStarts)
              .map(p -> Math.max(from, Math.min(to, p)) - from)
              .distinct()
              .toArray();
      Column column = run.evaluate(columns(from, to), starts);
      for (int i = from; i < to; i++) {
        partition += i == partitionStarts[partition + 1] ? 1 : 0;
        results.add(
            new Result(
                Boxed.value(column, i - from),
                rows.subList(partitionStarts[partition], i + 1),
                true));
      }
    }
    return results;
  }

  private List<Column> columns(int from, int to) {
    List<Column> columns = new ArrayList<>();
    for (int c = 0; c < types.size(); c++) {
      ColumnOutput out = new ColumnOutput(types.get(c), to - from);
      for (int i = from; i < to; i++) {
        write(rows.get(i).get(c), out.at(i - from));
      }
      columns.add(out.column());
    }
    return columns;
  }

  private static void write(@Nullable Object value, Output out) {
    if (value == null) {
      out.setNull();
    } else if (value instanceof Double number) {
      out.setDouble(number);
    } else if (value instanceof BigInteger wide) {
      out.setWide(wide.shiftRight(Long.SIZE).longValue(), wide.longValue());
    } else if (value instanceof byte[] bytes) {
      out.setBytes(bytes, 0, bytes.length);
    } else {
      out.setLong(((Number) value).longValue());
    }
  }

  @SuppressWarnings({"unchecked", "BanSerializableRead"}) // It reads only what it has just written.
  static <T extends Serializable> T copy(T value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
      out.flush();
      return (T) new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new AssertionError(value.getClass().getName() + " cannot be serialized: " + e, e);
    }
  }

  /** For messages: text where a value is bytes. */
  static String describe(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(Trial::describe).toList().toString();
    }
    return value instanceof byte[] bytes
        ? "'" + new String(bytes, UTF_8) + "'"
        : String.valueOf(value);
  }
}
