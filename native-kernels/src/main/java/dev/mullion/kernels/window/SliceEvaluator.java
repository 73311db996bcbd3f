package dev.mullion.kernels.window;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.PartlyDecided;
import dev.mullion.kernels.function.Position;
import dev.mullion.kernels.function.Ranking;
import dev.mullion.kernels.function.Recurrence;
import dev.mullion.kernels.function.WindowFunction;
import dev.mullion.kernels.partition.SliceBudget;
import dev.mullion.kernels.partition.SortedBatch;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.topk.RankLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a program on one slice: whole partitions, or part of one with its context. An error of
 * the query cuts the slice short, so that it surfaces only if its row is read.
 */
final class SliceEvaluator {
  /** Output rows, and the error that follows them, if any. */
  record Outcome(Batch rows, @Nullable Exception error) {}

  private final WindowProgram program;
  private final SortedBatch slice;
  private final PartitionContext context;
  private final SliceBudget budget;
  private final WindowCounters counters;
  private final Map<Integer, PartlyDecided> partlyDecided = new HashMap<>();
  private @Nullable Exception error;

  SliceEvaluator(
      WindowProgram program,
      SortedBatch slice,
      PartitionContext context,
      SliceBudget budget,
      WindowCounters counters) {
    this.program = program;
    this.slice = slice;
    this.context = context;
    this.budget = budget;
    this.counters = counters;
  }

  /**
   * May leave out the rows after the first {@code rowsRead}.
   *
   * @return null if the computed strings and arrays are too large, so that the slice must be
   *     smaller
   */
  @Nullable Outcome evaluate(long rowsRead) {
    try {
      return evaluateStages((int) Math.min(Integer.MAX_VALUE, rowsRead));
    } catch (BytePool.OverflowException e) {
      return null;
    }
  }

  private @Nullable Outcome evaluateStages(int rowsRead) {
    boolean reorders = !program.outputOrder().isEmpty();
    int channel = program.inputs();
    for (int s = 0; s < program.stages().size(); s++) {
      BoundStage stage = program.stages().get(s);
      boolean last = s == program.stages().size() - 1;
      if (!evaluateStage(stage, channel, last, last && !reorders ? rowsRead : Integer.MAX_VALUE)) {
        return null;
      } else if (slice.size() == 0) {
        return new Outcome(Batch.EMPTY, error);
      }
      channel += stage.channelCount();
    }
    if (reorders) {
      slice.sortAcrossGroups(program.outputOrder());
    }
    return new Outcome(slice.project(program.outputs()), error);
  }

  /** Returns whether the results fit in memory. */
  private boolean evaluateStage(BoundStage stage, int firstChannel, boolean last, int rowsRead) {
    RankLimit limit = stage.limit();
    Position position = context.position();
    if (limit != null && position == null && stage.partitionKeys().isEmpty()) {
      RowOrder pruned =
          limit.prune(
              slice.order(), slice.inArrivalOrder(), stage.orderKeys().get(0), slice.size() / 4);
      if (pruned.size() < slice.size()) {
        slice.keep(pruned);
      }
    }
    slice.sort(stage.sortKeys());
    Region region = stage.region(slice);
    int wanted = slice.size();
    if (limit != null) {
      int[] positions = limit.wanted(region, position);
      wanted = positions.length;
      // Part of a partition stays whole until its calls are done, as its context assumes.
      if (position == null && wanted < slice.size()) {
        slice.keep(positions);
        region = stage.region(slice);
      }
    }
    wanted = Math.min(wanted, rowsRead);
    long start = System.nanoTime();
    List<Integer> general = new ArrayList<>();
    for (WindowCall call : stage.calls()) {
      if (!tryKernel(call, region)) {
        general.add(call.channel());
      }
      if (!fits()) {
        return false;
      }
    }
    try {
      evaluateGenerally(general, region, wanted);
    } catch (RowException e) {
      if (e.rowsBefore().size() < wanted) {
        fail(e, general, last);
      } else {
        define(general, e.rowsBefore());
      }
    }
    if (!fits()) {
      return false;
    }
    if (wanted < slice.size()) {
      slice.keepFirst(wanted);
    }
    int channel = firstChannel + stage.calls().size();
    for (ColumnFunction projection : stage.projections()) {
      try {
        slice.define(channel, projection.apply(slice));
      } catch (RowException e) {
        fail(e, List.of(channel), last);
      }
      if (!fits()) {
        return false;
      }
      channel++;
    }
    counters.kernelNanos += System.nanoTime() - start;
    return true;
  }

  /** Whole partitions may borrow memory, if a call would lose its kernel on smaller slices. */
  private boolean fits() {
    boolean mayBorrow = context.position() == null && program.losesKernelInSlices();
    return slice.size() <= 1 || budget.canCompute(slice.computedBytes(), mayBorrow);
  }

  private boolean tryKernel(WindowCall call, Region region) {
    WindowFunction function = call.function();
    if (function == null || !context.usesKernel(call)) {
      return false;
    }
    try {
      if (function instanceof Ranking ranking) {
        slice.define(call.channel(), ranking.evaluate(region, context.position()));
      } else if (function instanceof Recurrence recurrence) {
        slice.define(
            call.channel(),
            context
                .run(call, recurrence)
                .evaluate(call.arguments(slice, slice), region.partitionStarts()));
      } else {
        slice.define(call.channel(), context.evaluate(call, (FrameFunction<?>) function, region));
      }
      return true;
    } catch (PartlyDecided e) {
      partlyDecided.put(call.channel(), e);
      return false;
    } catch (NeedsGeneralPath | RowException e) {
      // Whether an argument's error counts depends on whether the engine would have read it.
      return false;
    }
  }

  private void evaluateGenerally(List<Integer> channels, Region region, int rows) {
    if (channels.isEmpty()) {
      return;
    }
    counters.generalRows += rows;
    BatchBuffer results =
        new BatchBuffer(channels.stream().map(program.types()::get).toList()).limitBytes();
    results.ensure(region.size());
    try {
      context.evaluateGenerally(channels, region, rows, results);
    } catch (BytePool.OverflowException e) {
      throw e;
    } catch (Exception e) {
      throw new RowException(results.batch(), e);
    }
    define(channels, results.batch());
  }

  /** A later stage reads whole groups, so the failing row takes its group with it. */
  private void fail(RowException failure, List<Integer> channels, boolean last) {
    error = failure.error();
    if (last) {
      slice.keepFirst(failure.rowsBefore().size());
    } else {
      slice.keepGroupsBefore(failure.rowsBefore().size());
    }
    define(channels, failure.rowsBefore());
  }

  private void define(List<Integer> channels, Batch columns) {
    for (int i = 0; i < channels.size(); i++) {
      PartlyDecided kernel = partlyDecided.get(channels.get(i));
      Column column = columns.column(i);
      slice.define(
          channels.get(i), kernel == null ? column : kernel.completeWith(column, columns.size()));
    }
  }
}
