package dev.mullion.kernels.aggregate;

import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.api.RemovableKernel;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.BulkKernel;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sum of integers, or their average rounded half up. Where overflow is an error or a null, the
 * sum of the magnitudes proves that no order of adding overflows.
 *
 * @param limit the greatest sum that does not overflow, or {@link #WRAPS}
 */
public record LongSumKernel(long limit, boolean average)
    implements RemovableKernel<LongSumKernel.State>, BulkKernel {
  public static final long WRAPS = 0;

  /** The sum so far. */
  public static final class State implements Serializable {
    private static final long serialVersionUID = 1L;
    private long count;
    private long sum;
    private long magnitude;
    // Negative once the magnitude has wrapped.
    private long wrapped;
  }

  @Override
  public @Nullable Column evaluateAll(
      List<Column> arguments, int rows, Bounds bounds, ValueType type) {
    return average
        ? null
        : FrameTotals.sums(
            arguments.get(0),
            rows,
            bounds,
            type,
            limit == WRAPS ? Double.POSITIVE_INFINITY : limit / 2.0);
  }

  @Override
  public State newState() {
    return new State();
  }

  @Override
  public State reset(State state) {
    state.count = 0;
    state.sum = 0;
    state.magnitude = 0;
    state.wrapped = 0;
    return state;
  }

  @Override
  public void add(State state, Input row) {
    long value = row.getLong(0);
    state.count++;
    state.sum += value;
    state.magnitude += Math.abs(value);
    state.wrapped |= state.magnitude;
  }

  @Override
  public void remove(State state, Input row) {
    long value = row.getLong(0);
    state.count--;
    state.sum -= value;
    state.magnitude -= Math.abs(value);
  }

  @Override
  public void merge(State state, State later) {
    state.count += later.count;
    state.sum += later.sum;
    state.magnitude += later.magnitude;
    state.wrapped |= state.magnitude | later.wrapped;
  }

  @Override
  public void result(State state, Output out) {
    if (limit != WRAPS && (state.wrapped < 0 || state.magnitude > limit)) {
      throw new NeedsGeneralPath();
    }
    if (state.count == 0) {
      out.setNull();
    } else if (average) {
      boolean up = 2 * Math.abs(state.sum % state.count) >= state.count;
      out.setLong(state.sum / state.count + (up ? Long.signum(state.sum) : 0));
    } else {
      out.setLong(state.sum);
    }
  }
}
