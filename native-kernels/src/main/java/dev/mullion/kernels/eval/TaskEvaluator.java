package dev.mullion.kernels.eval;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.column.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a program on all the rows of a task. A piece that fits in memory is one slice; a larger
 * one is cut into ranges first, and a partition that is still too large becomes a series of slices.
 */
public final class TaskEvaluator implements Source<Batch> {
  private final Program program;
  private final Source<List<Piece>> input;
  private final Deque<Piece> work = new ArrayDeque<>();
  private final int sliceRows;
  private final Host host;
  private final Counters counters;
  private final Workbench bench;
  private List<Piece> current = List.of();
  private @Nullable CutPartition partition;
  private @Nullable TaskEvaluator lastStep;
  private long rowsEmitted;
  private long rowsToSkip;
  private long rowsWanted = Long.MAX_VALUE;
  private @Nullable Exception heldError;

  /**
   * @param pieces which share group keys only where their seams say so. The groups of each leave in
   *     ascending order of their keys
   */
  public TaskEvaluator(
      Program program, List<Piece> pieces, int sliceRows, Host host, Counters counters) {
    this(program, new ArrayDeque<>(List.of(pieces))::poll, sliceRows, host, counters);
  }

  /** For pieces that are read only once those before them have been evaluated. */
  public TaskEvaluator(
      Program program, Source<List<Piece>> input, int sliceRows, Host host, Counters counters) {
    this.program = program;
    this.input = input;
    this.sliceRows = sliceRows;
    this.host = host;
    this.counters = counters;
    this.bench = new Workbench(program, sliceRows, host, counters);
  }

  /** For a reader that stops after so many rows. Some more may still be given. */
  public TaskEvaluator stopAfter(long rows) {
    rowsWanted = rows;
    return this;
  }

  @Override
  public @Nullable Batch next() {
    while (rowsWanted > 0) {
      host.checkCancelled();
      if (heldError != null) {
        RowException.<RuntimeException>rethrow(heldError);
      }
      if (lastStep == null && partition == null && work.isEmpty()) {
        bench.repay();
        List<Piece> more = input.next();
        if (more == null) {
          return null;
        }
        more.stream().filter(piece -> piece.rows() > 0).forEach(work::add);
        continue;
      }
      Batch batch = advance();
      if (batch != null && batch.size() > 0) {
        rowsWanted -= batch.size();
        return batch;
      }
    }
    return null;
  }

  /** Forgets all rows that are held decoded, because their memory has been taken back. */
  public void dropWorkingMemory() {
    bench.dropBuffers();
    if (lastStep != null) {
      lastStep.dropWorkingMemory();
    } else if (partition != null) {
      partition.dropSlices();
    }
  }

  private int rowsRead() {
    return (int) Math.min(Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, rowsWanted) + rowsToSkip);
  }

  /** Does one unit of work, which may give rows. */
  private @Nullable Batch advance() {
    if (lastStep != null) {
      Batch batch = lastStep.next();
      lastStep = batch == null ? null : lastStep;
      return batch;
    }
    try {
      return partition != null ? nextSlice(partition) : startPiece();
    } catch (BytePool.OverflowException overflow) {
      long largest =
          current.stream().filter(Piece::isFetched).mapToLong(Piece::rows).max().orElseThrow();
      if (largest == 1 || current.stream().anyMatch(Piece::isConsumed)) {
        throw overflow;
      }
      bench.allowAtMost(largest / 4);
    } catch (PieceTooLarge e) {
      // Starting again cuts it.
    }
    closePartition();
    rowsToSkip = rowsEmitted;
    pushToFront(current);
    return null;
  }

  private @Nullable Batch startPiece() {
    bench.repay();
    Piece piece = work.remove();
    current = List.of(piece);
    if (continuesPartition()) {
      startPartition(piece);
      return null;
    }
    long capacity = bench.capacity(piece);
    boolean onePartition = piece.oneGroup || program.groupKeys().isEmpty();
    if (piece.rows() <= capacity
        || (bench.losesKernel() && onePartition && bench.borrowFor(piece))) {
      Slice slice = bench.loadGroups(piece);
      Batch rows = emit(bench.evaluator(slice, new Surroundings.None(host)).evaluate(rowsRead()));
      finishCurrent();
      return rows;
    } else if ((piece.oneGroup && program.steps().size() > 1)
        || !program.presentation().isEmpty()) {
      lastStep = evaluateStepByStep(piece);
    } else {
      // A partition that may fit in borrowed memory first gets a piece of its own.
      boolean cutsInside = program.steps().size() == 1 && (onePartition || !bench.losesKernel());
      pushToFront(bench.cut(piece, capacity, cutsInside ? capacity : Long.MAX_VALUE));
    }
    return null;
  }

  private boolean continuesPartition() {
    return !work.isEmpty() && work.element().seam != Piece.Seam.PARTITION;
  }

  private void pushToFront(List<Piece> pieces) {
    for (int p = pieces.size() - 1; p >= 0; p--) {
      work.addFirst(pieces.get(p));
    }
  }

  private void startPartition(Piece first) {
    List<Piece> pieces = new ArrayList<>(List.of(first));
    while (continuesPartition()) {
      pieces.add(work.remove());
    }
    current = bench.fit(pieces);

    partition =
        new CutPartition(program, new SortedPieces(current, this::load), host, counters, bench);
  }

  private Slice load(Piece piece) {
    piece.fetch();
    if (!bench.stillFits(piece)) {
      throw new PieceTooLarge();
    }
    return bench.loadSorted(piece);
  }

  private @Nullable Batch nextSlice(CutPartition slices) {
    SliceEvaluator.Outcome outcome = slices.next(rowsRead());
    if (outcome == null) {
      finishCurrent();
      return null;
    }
    return emit(outcome);
  }

  /** Leaves out the rows that were emitted before the current piece or partition started again. */
  private Batch emit(SliceEvaluator.Outcome outcome) {
    heldError = outcome.error();
    Batch rows = outcome.rows();
    int skipped = (int) Math.min(rowsToSkip, rows.size());
    rowsToSkip -= skipped;
    rowsEmitted += rows.size() - skipped;
    return skipped == 0 ? rows : rows.copyOfRange(skipped, rows.size());
  }

  private void finishCurrent() {
    closePartition();
    current.forEach(Piece::release);
    rowsEmitted = 0;
    bench.allowMore();
  }

  private void closePartition() {
    if (partition != null) {
      partition.close();
      partition = null;
    }
  }

  /**
   * For one group too large for memory, whose steps each need an order of their own, or for rows
   * whose last step orders them across groups.
   */
  private TaskEvaluator evaluateStepByStep(Piece piece) {
    Program stack = piece.oneGroup ? program.ungrouped() : program;
    Piece rows = piece;
    bench.dropBuffers();

    for (int s = 0; ; s++) {
      TaskEvaluator step =
          new TaskEvaluator(stack.stepAlone(s), List.of(rows), sliceRows, host, counters);
      if (s == program.steps().size() - 1) {
        return step.stopAfter(rowsWanted);
      }
      rows = new Piece();
      for (Batch batch; (batch = step.next()) != null; ) {
        rows.store(batch, sliceRows, host);
      }
    }
  }
}
