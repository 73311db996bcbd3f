package dev.mullion.kernels.eval;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.column.Rows;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows whose group keys ascend, and gives them as pieces of whole groups. An error of the
 * input is thrown only after the groups that are known to be whole, as Spark's operator would have
 * read no further for them.
 */
public final class GroupStream implements Source<List<Piece>> {
  private final Source<? extends Rows> input;
  private final Program program;
  private final int pieceRows;
  private final Lender host;
  private final List<SortKey> keys;
  private final RowSorter sorter = new RowSorter();
  private @Nullable Batch lastKey;
  private Piece lastGroup = new Piece();
  private @Nullable Exception error;
  private boolean ended;

  /**
   * {@code program} has group keys. A piece has {@code pieceRows} at least, unless it is the last.
   */
  public GroupStream(Source<? extends Rows> input, Program program, int pieceRows, Lender host) {
    this.input = input;
    this.program = program;
    this.pieceRows = pieceRows;
    this.host = host;
    this.keys =
        IntStream.range(0, program.groupKeys().size())
            .mapToObj(k -> program.groupKeys().get(k).on(k))
            .toList();
  }

  @Override
  public @Nullable List<Piece> next() {
    if (error != null) {
      RowException.<RuntimeException>rethrow(error);
    } else if (ended) {
      return null;
    }
    Piece whole = new Piece();
    while (whole.rows() < pieceRows && !ended) {
      host.checkCancelled();
      Rows rows = read();
      if (rows != null) {
        add(Batch.of(rows, program.inputs()), whole);
      } else if (error == null) {
        lastGroup.blocks().forEach(whole::add);
      }
    }
    return List.of(whole);
  }

  private @Nullable Rows read() {
    Rows rows = null;
    try {
      rows = input.next();
    } catch (Exception e) {
      error = e;
    }
    ended = rows == null;
    return rows;
  }

  private void add(Batch batch, Piece whole) {
    int lastStart = startOfLastGroup(batch);
    if (lastStart >= 0) {
      lastGroup.blocks().forEach(whole::add);
      whole.store(batch, 0, lastStart, pieceRows, host);
      lastGroup = new Piece();
    }
    lastGroup.store(batch, Math.max(0, lastStart), batch.size(), pieceRows, host);
  }

  /** Negative if the group started in an earlier batch. */
  private int startOfLastGroup(Batch batch) {
    Batch own = new Batch(batch.size(), SortKey.columns(program.groupKeys(), batch));
    Batch before = lastKey;
    Batch last = rowOf(own, own.size() - 1);
    lastKey = last;
    if (before != null && areEqual(before, last)) {
      return -1;
    }
    int low = 0;
    for (int high = own.size() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (areEqual(rowOf(own, middle), last)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** A copy, since the input reuses its batches. */
  private static Batch rowOf(Batch batch, int row) {
    BatchBuffer copy = new BatchBuffer(batch.types());
    copy.append(batch.copyOfRange(row, row + 1));
    return copy.batch();
  }

  private boolean areEqual(Batch first, Batch second) {
    BatchBuffer both = new BatchBuffer(first.types());
    both.append(first);
    both.append(second);
    return sorter.refine(RowOrder.arrival(2), 1, both.batch(), keys).hasTies(RowOrder.TIED);
  }
}
