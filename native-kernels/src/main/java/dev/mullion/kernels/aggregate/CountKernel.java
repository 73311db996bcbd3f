package dev.mullion.kernels.aggregate;

import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.api.RemovableKernel;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.BulkKernel;
import java.io.Serializable;
import java.util.List;

/** The rows in which no argument is null. */
public final class CountKernel implements RemovableKernel<CountKernel.State>, BulkKernel {
  private static final long serialVersionUID = 1L;

  /** The count so far. */
  public static final class State implements Serializable {
    private static final long serialVersionUID = 1L;
    private long count;
  }

  @Override
  public Column evaluateAll(List<Column> arguments, int rows, Bounds bounds, ValueType type) {
    return Column.of(type, FrameTotals.counts(arguments, rows, bounds));
  }

  @Override
  public State newState() {
    return new State();
  }

  @Override
  public State reset(State state) {
    state.count = 0;
    return state;
  }

  @Override
  public void add(State state, Input row) {
    state.count++;
  }

  @Override
  public void remove(State state, Input row) {
    state.count--;
  }

  @Override
  public void merge(State state, State later) {
    state.count += later.count;
  }

  @Override
  public void result(State state, Output out) {
    out.setLong(state.count);
  }
}
