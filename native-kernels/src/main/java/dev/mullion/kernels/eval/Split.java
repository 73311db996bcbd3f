package dev.mullion.kernels.eval;

import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.block.BlockEncoder;
import dev.mullion.kernels.block.BlockRouter;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.Recurrence;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Spreads one step over many tasks, as sample sort does. Tasks sample their rows; all build the
 * same split from the samples, and route their rows to its ranges; each range is summarized; and
 * each is evaluated with the summaries of the others standing in for their rows.
 */
public final class Split {
  /** One task's sample of its keys, encoded. */
  public record Sample(List<ValueType> types, List<Block> blocks) implements Serializable {}

  /**
   * One of the tasks whose rows are divided, in arrival order.
   *
   * @param repeatsOrder whether a retry gives the task its rows in the same order; if not, tied
   *     rows are only divided between tasks, so that a row's range never depends on that order
   */
  public record Origin(int task, boolean repeatsOrder) {
    private static final int ROW_BITS = 40;

    Cutter.Arrivals arrivals() {
      return new Cutter.Arrivals((long) task << ROW_BITS, repeatsOrder ? 1 : 0);
    }
  }

  private final Program program;
  private final Splitters splitters;

  /** {@code program} has one step, and there is at least one sample. */
  public Split(Program program, List<Sample> samples, int wantedRanges) {
    this.program = program;
    BatchBuffer rows = new BatchBuffer(samples.get(0).types());
    BlockDecoder decoder = new BlockDecoder();
    samples.forEach(sample -> sample.blocks().forEach(block -> decoder.decode(block, rows)));
    int stride = Math.max(1, rows.size() / wantedRanges);
    splitters = new Splitters(rows.batch(), program, stride, stride);
  }

  /** Why the step must run with each partition on one task, or null. */
  public static @Nullable String obstacle(Program step) {
    for (Program.Call call : step.steps().get(0).calls()) {
      Frame frame = call.frame();
      if (call.function() == null) {
        return "a function without a kernel must see the whole partition";
      } else if (call.function() instanceof Recurrence) {
        return "a recurrence reads its own previous result";
      } else if (!call.slices()) {
        return "a function keeps every value of an unbounded frame";
      } else if (call.function() instanceof FrameFunction<?> framed
          && framed.exactWidth() == Integer.MAX_VALUE
          && (frame.fromStart() || frame.toEnd())) {
        return "spark.mullion.strictFloat requires floating values to be added in order";
      }
    }
    return null;
  }

  /**
   * Samples one of {@code tasks} tasks, or gives null if it has no rows. The samples of all tasks
   * stay within 16 MB, or one row a task.
   *
   * @param rowsPerRange the size that a range should have
   */
  public static @Nullable Sample sample(
      Program program, Host host, Piece piece, Origin origin, long rowsPerRange, int tasks) {
    if (piece.rows() == 0) {
      return null;
    }
    long wanted = Math.min(piece.rows(), piece.rows() * Cutter.SAMPLES_PER_PIECE / rowsPerRange);
    long affordable = Cutter.MAX_SAMPLE_BYTES / tasks / piece.bytesPerRow();
    Batch rows =
        new Cutter(program, host)
            .sample(piece, (int) Math.max(1, Math.min(wanted, affordable)), origin.arrivals());
    return new Sample(
        rows.types(), new BlockEncoder().encode(rows, 0, rows.size(), BlockEncoder.MAX_ROWS));
  }

  public boolean sampleHasTies() {
    return splitters.sampleHasTies();
  }

  public int rangeCount() {
    return splitters.rangeCount();
  }

  /** Consumes a task's rows, and gives them as blocks of one range each. */
  public Source<BlockRouter.Routed> route(
      Piece piece, Origin origin, int sliceRows, Host host, Counters counters) {
    if (piece.rows() == 0) {
      return () -> null;
    }
    Workbench bench = new Workbench(program, sliceRows, host, counters);
    int blockRows = bench.pieceRows(bench.capacity(piece));
    return new Cutter(program, host)
        .route(piece, splitters, blockRows, 2L * blockRows, origin.arrivals());
  }

  /** Consumes the rows of one range. */
  public RangeSummary summarize(
      int range, Piece rows, int sliceRows, Host host, Counters counters) {
    List<Piece> ranges = splitters.newPieces();
    boolean shared =
        ranges.subList(range, Math.min(range + 2, ranges.size())).stream()
            .anyMatch(piece -> piece.seam != Piece.Seam.PARTITION);
    return new RangeSummarizer(program)
        .summarize(rows, shared, new Workbench(program, sliceRows, host, counters));
  }

  /** The ranges that have rows, for each partition that is shared and each range that is not. */
  private List<List<Piece>> partitions(
      List<RangeSummary> summaries, int own, IntFunction<Piece> fetch) {
    List<Piece> seams = splitters.newPieces();
    List<Piece> pieces = new ArrayList<>();
    for (int r = 0; r < seams.size(); r++) {
      int range = r;
      RangeSummary summary = summaries.get(r);
      Piece piece = Piece.remote(summary.rows(), () -> verified(fetch.apply(range), summary));
      piece.seam = seams.get(r).seam;
      piece.range = new Piece.Range(summary, 0, r == own);
      pieces.add(piece);
    }
    List<List<Piece>> partitions = new ArrayList<>();
    long peerGroups = 0;
    for (Piece piece : Cutter.withoutEmpty(pieces, Piece.Seam.PARTITION)) {
      if (piece.seam == Piece.Seam.PARTITION) {
        partitions.add(new ArrayList<>());
        peerGroups = 0;
      }
      Piece.Range range = Objects.requireNonNull(piece.range);
      peerGroups -= piece.seam == Piece.Seam.TIE ? 1 : 0;
      piece.range = new Piece.Range(range.summary(), peerGroups, range.own());
      peerGroups += range.summary().peerGroups();
      partitions.get(partitions.size() - 1).add(piece);
    }
    return partitions;
  }

  private Piece verified(Piece rows, RangeSummary summary) {
    if (rows.rows() != summary.rows()
        || RangeSummarizer.checksum(rows, program) != summary.checksum()) {
      throw new IllegalStateException(
          "The files beneath a window changed while the query ran: a lost task gave different rows when it was computed again.");
    }
    return rows;
  }

  /** The summaries of the ranges of each partition that several ranges share. */
  public List<List<RangeSummary>> sharedPartitions(List<RangeSummary> summaries) {
    return partitions(summaries, -1, range -> new Piece()).stream()
        .filter(ranges -> ranges.size() > 1)
        .map(
            ranges ->
                ranges.stream()
                    .map(piece -> Objects.requireNonNull(piece.range).summary())
                    .toList())
        .toList();
  }

  /**
   * Whether no task will need the general path, for which each would fetch the whole partition.
   * This consumes the summaries.
   */
  public boolean keepsKernels(List<RangeSummary> partition) {
    return partition.stream().mapToLong(RangeSummary::rows).sum() <= Integer.MAX_VALUE
        && program.steps().get(0).calls().stream()
            .allMatch(
                call ->
                    !(call.function() instanceof FrameFunction<?> function)
                        || vouches(function, call.slot(), partition));
  }

  @SuppressWarnings("unchecked")
  private static <S extends Serializable> boolean vouches(
      FrameFunction<S> function, int slot, List<RangeSummary> partition) {
    return partition.stream()
        .map(range -> (S) range.summaries().get(slot))
        .filter(Objects::nonNull)
        .reduce(function::merge)
        .map(function::vouchesFor)
        .orElse(true);
  }

  /** Whether a slice can find its RANGE frames without having seen those of the rows before it. */
  public static boolean boundsAscend(List<RangeSummary> partition) {
    return partition.stream()
        .map(RangeSummary::bounds)
        .reduce(List.of(), RangeSummary::then)
        .stream()
        .allMatch(RangeSummary.Span::ascends);
  }

  /** What {@link TaskEvaluator} takes to evaluate one range, with its keys ascending. */
  public List<Piece> pieces(int range, List<RangeSummary> summaries, IntFunction<Piece> fetch) {
    for (List<Piece> partition : partitions(summaries, range, fetch)) {
      for (Piece piece : partition) {
        if (piece.isOwn()) {
          piece.fetch();
          piece.range = partition.size() > 1 ? piece.range : null;
          return partition;
        }
      }
    }
    return List.of();
  }
}
