package dev.mullion.kernels.eval;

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
import dev.mullion.kernels.topk.RankLimit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a program on one slice: whole partitions, or part of one with its surroundings. An
 * error of the query cuts the slice short, so that it surfaces only if its row is read.
 */
final class SliceEvaluator {
  /** Output rows, and the error that follows them, if any. */
  record Outcome(Batch rows, @Nullable Exception error) {}

  private final Program program;
  private final Slice slice;
  private final Surroundings surroundings;
  private final Counters counters;
  private final LongPredicate canCompute;
  private final Map<Integer, PartlyDecided> partlyDecided = new HashMap<>();
  private @Nullable Exception error;

  /** {@code canCompute} says whether so many bytes of strings and arrays fit in memory. */
  SliceEvaluator(
      Program program,
      Slice slice,
      Surroundings surroundings,
      Counters counters,
      LongPredicate canCompute) {
    this.program = program;
    this.slice = slice;
    this.surroundings = surroundings;
    this.counters = counters;
    this.canCompute = canCompute;
  }

  /** May leave out the rows after the first {@code rowsRead}. */
  Outcome evaluate(int rowsRead) {
    boolean presents = !program.presentation().isEmpty();
    int slot = program.inputs();
    for (int s = 0; s < program.steps().size(); s++) {
      Program.Step step = program.steps().get(s);
      boolean last = s == program.steps().size() - 1;
      evaluateStep(step, slot, last, last && !presents ? rowsRead : Integer.MAX_VALUE);
      if (slice.size() == 0) {
        return new Outcome(Batch.EMPTY, error);
      }
      slot += step.slotCount();
    }
    if (presents) {
      slice.sortAcrossGroups(program.presentation());
    }
    return new Outcome(slice.project(program.outputs()), error);
  }

  private void evaluateStep(Program.Step step, int firstSlot, boolean last, int rowsRead) {
    RankLimit limit = step.limit();
    Position position = surroundings.position();
    if (limit != null && position == null && step.partitionKeys().isEmpty()) {
      slice.prune(limit, step.orderKeys().get(0));
    }
    slice.sort(step.sortKeys());
    Region region = slice.region(step);
    int wanted = slice.size();
    if (limit != null) {
      int[] positions = limit.wanted(region, position);
      wanted = positions.length;
      // Part of a partition stays whole until its calls are done, as its surroundings assume.
      if (position == null && wanted < slice.size()) {
        slice.keep(positions);
        region = slice.region(step);
      }
    }
    wanted = Math.min(wanted, rowsRead);
    long start = System.nanoTime();
    List<Integer> general = new ArrayList<>();
    for (Program.Call call : step.calls()) {
      if (!tryKernel(call, region)) {
        general.add(call.slot());
      }
      checkRoom();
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
    checkRoom();
    if (wanted < slice.size()) {
      slice.keepFirst(wanted);
    }
    int slot = firstSlot + step.calls().size();
    for (ColumnFunction projection : step.projections()) {
      try {
        slice.define(slot, projection.apply(slice));
      } catch (RowException e) {
        fail(e, List.of(slot), last);
      }
      checkRoom();
      slot++;
    }
    counters.kernelNanos += System.nanoTime() - start;
  }

  private void checkRoom() {
    if (slice.size() > 1 && !canCompute.test(slice.computedBytes())) {
      throw new BytePool.OverflowException();
    }
  }

  private boolean tryKernel(Program.Call call, Region region) {
    WindowFunction function = call.function();
    if (function == null || !surroundings.usesKernel(call)) {
      return false;
    }
    try {
      if (function instanceof Ranking ranking) {
        slice.define(call.slot(), ranking.evaluate(region, surroundings.position()));
      } else if (function instanceof Recurrence recurrence) {
        slice.define(
            call.slot(),
            surroundings
                .run(call, recurrence)
                .evaluate(call.arguments(slice, slice), region.partitionStarts()));
      } else {
        slice.define(call.slot(), surroundings.evaluate(call, (FrameFunction<?>) function, region));
      }
      return true;
    } catch (PartlyDecided e) {
      partlyDecided.put(call.slot(), e);
      return false;
    } catch (NeedsGeneralPath | RowException e) {
      // Whether an argument's error counts depends on whether the engine would have read it.
      return false;
    }
  }

  private void evaluateGenerally(List<Integer> slots, Region region, int rows) {
    if (slots.isEmpty()) {
      return;
    }
    counters.generalRows += rows;
    BatchBuffer results =
        new BatchBuffer(slots.stream().map(program.types()::get).toList()).limitBytes();
    results.ensure(region.size());
    try {
      surroundings.evaluateGenerally(slots, region, rows, results);
    } catch (BytePool.OverflowException | PieceTooLarge e) {
      throw e;
    } catch (Exception e) {
      throw new RowException(results.batch(), e);
    }
    define(slots, results.batch());
  }

  /** A later step reads whole groups, so the failing row takes its group with it. */
  private void fail(RowException failure, List<Integer> slots, boolean last) {
    error = failure.error();
    if (last) {
      slice.keepFirst(failure.rowsBefore().size());
    } else {
      slice.keepGroupsBefore(failure.rowsBefore().size());
    }
    define(slots, failure.rowsBefore());
  }

  private void define(List<Integer> slots, Batch columns) {
    for (int i = 0; i < slots.size(); i++) {
      PartlyDecided kernel = partlyDecided.get(slots.get(i));
      Column column = columns.column(i);
      slice.define(
          slots.get(i), kernel == null ? column : kernel.completeWith(column, columns.size()));
    }
  }
}
