package dev.mullion.kernels.group;

import dev.mullion.kernels.aggregate.LongSumKernel;
import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.ColumnOutput;
import dev.mullion.kernels.function.Fold;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A sum of longs that finds an overflow where Spark does. Spark adds each map task's values in
 * order and then the tasks' sums, and any of those additions may overflow although the total would
 * not.
 *
 * <p>The state is the value and, {@code byTask}, the number of its map task. The result is the sum
 * and 0, or after an overflow {@code Long.MAX_VALUE} and 1, so that adding the two overflows again.
 *
 * @param byTask false for values so small that only the total can overflow
 */
public record CheckedSum(boolean byTask) implements GroupFunction, FrameKernel<CheckedSum.State> {
  private static final Folded WRAPPING =
      new Folded("long-sum", new LongSumKernel(LongSumKernel.WRAPS, false), ValueType.LONG);

  /** The sums so far. */
  public static final class State implements Serializable {
    private static final long serialVersionUID = 1L;

    private boolean any;
    private long task;
    private long ofTask;
    private long ofEarlierTasks;
    // Negative after an overflow.
    private long overflow;

    private long add(long x, long y) {
      long sum = x + y;
      overflow |= (x ^ sum) & (y ^ sum);
      return sum;
    }
  }

  @Override
  public String name() {
    return "checked-sum";
  }

  @Override
  public int width() {
    return byTask ? 2 : 1;
  }

  @Override
  public boolean followsOrder() {
    return false;
  }

  /** Only while the magnitudes of all the task's values prove that no sum of them overflows. */
  @Override
  public List<Column> combine(Groups groups) {
    Column sums = WRAPPING.finish(groups).get(0);
    return byTask
        ? List.of(sums, groups.rows().column(1).gather(groups.firstRows(), groups.count()))
        : List.of(sums);
  }

  private Fold<State> fold() {
    return new Fold<>(this, ValueType.WIDE, Fold.ANY_GROUPING);
  }

  @Override
  public List<Column> finish(Groups groups) {
    List<Column> arguments = IntStream.range(0, width()).mapToObj(groups::grouped).toList();
    return halves(
        fold().evaluate(arguments, groups.order().size(), groups.bounds()), groups.count());
  }

  private static List<Column> halves(Column wide, int count) {
    long[] flags = wide.excess();
    return List.of(
        wide.withValues(ValueType.LONG, wide.values()),
        Column.of(ValueType.LONG, flags == null ? new long[count] : flags));
  }

  @Override
  public Accumulator start(List<ValueType> types) {
    Fold<State> fold = fold();
    State state = newState();
    return new Accumulator() {
      @Override
      public void add(Batch rows) {
        fold.absorb(state, rows.columns(), rows.size());
      }

      @Override
      public List<Column> finish() {
        ColumnOutput out = new ColumnOutput(ValueType.WIDE, 1);
        result(state, out);
        return halves(out.column(), 1);
      }
    };
  }

  @Override
  public State newState() {
    return new State();
  }

  @Override
  public State reset(State state) {
    state.any = false;
    state.ofTask = 0;
    state.ofEarlierTasks = 0;
    state.overflow = 0;
    return state;
  }

  @Override
  public void add(State state, Input row) {
    if (byTask && row.getLong(1) != state.task) {
      state.task = row.getLong(1);
      state.ofEarlierTasks = state.add(state.ofEarlierTasks, state.ofTask);
      state.ofTask = 0;
    }
    state.any = true;
    state.ofTask = state.add(state.ofTask, row.getLong(0));
  }

  @Override
  public void merge(State state, State later) {
    throw new UnsupportedOperationException("A group is added in order");
  }

  @Override
  public void result(State state, Output out) {
    long sum = state.add(state.ofEarlierTasks, state.ofTask);
    if (!state.any) {
      out.setNull();
    } else if (state.overflow < 0) {
      out.setWide(1, Long.MAX_VALUE);
    } else {
      out.setLong(sum);
    }
  }
}
