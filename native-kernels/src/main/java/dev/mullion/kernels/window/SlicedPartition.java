package dev.mullion.kernels.window;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.partition.SliceBudget;
import dev.mullion.kernels.partition.SortedBatch;
import dev.mullion.kernels.partition.SortedRuns;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a partition that is too large for memory, or a task's share of one, a slice at a time.
 * If a slice's results turn out too large, it starts again with smaller slices.
 */
final class SlicedPartition {
  private final WindowProgram program;
  private final SortedRuns runs;
  private final Share share;
  private final SliceBudget budget;
  private final WindowEnvironment environment;
  private SliceContext context;

  /** The first row of the next slice. */
  private long position;

  /** The first row that has not been given, which is further on after a new start. */
  private long emitted;

  /** {@code program} has one stage. */
  SlicedPartition(
      WindowProgram program,
      SortedRuns runs,
      Share share,
      SliceBudget budget,
      WindowEnvironment environment) {
    this.program = program;
    this.runs = runs;
    this.share = share;
    this.budget = budget;
    this.environment = environment;
    this.context = new SliceContext(program, runs, share, environment);
    this.position = share.start();
    this.emitted = share.start();
  }

  /** The next rows, which may be none. Null at the end, when all has been released. */
  SliceEvaluator.@Nullable Outcome next(long rowsWanted) {
    if (position == share.end()) {
      context.close();
      runs.release();
      return null;
    }
    SortedBatch slice = runs.moveTo(position);
    int size = slice.size();
    context.moveTo(runs.extentAt(position), slice);
    long given = emitted - position;
    SliceEvaluator.Outcome outcome =
        new SliceEvaluator(program, slice, context, budget, environment.counters())
            .evaluate(Math.min(Integer.MAX_VALUE, rowsWanted) + given);
    if (outcome == null) {
      startAgain(size);
      return new SliceEvaluator.Outcome(Batch.EMPTY, null);
    }
    environment.counters().slices++;
    Batch rows = outcome.rows();
    emitted = Math.max(emitted, position + rows.size());
    // A slice that is cut short has met a rank limit, the reader's limit or an error.
    position = rows.size() < size ? share.end() : position + size;
    return given == 0
        ? outcome
        : new SliceEvaluator.Outcome(
            rows.copyOfRange((int) Math.min(given, rows.size()), rows.size()), outcome.error());
  }

  /** The calls carry state from slice to slice, which the failed slice has advanced. */
  private void startAgain(int sliceRows) {
    if (!budget.allowFewerThan(sliceRows > 1 ? sliceRows : Long.MAX_VALUE)) {
      throw new BytePool.OverflowException();
    }
    context.close();
    runs.dropBatches();
    context = new SliceContext(program, runs, share, environment);
    position = share.start();
  }

  void dropBatches() {
    runs.dropBatches();
  }
}
