package dev.mullion.kernels.aggregate;

import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.api.RecurrenceKernel;
import dev.mullion.kernels.api.Signature;
import dev.mullion.kernels.api.SqlType;
import java.io.Serializable;

/**
 * Numbers sessions from 1. A new one starts at a time more than {@code gap} after the previous
 * time, or more than {@code maxLength} after the session's first. A null time is in no session.
 *
 * @param descending whether time runs backwards, so that "after" means less
 */
@Signature(arguments = SqlType.BIGINT, result = SqlType.BIGINT)
public record SessionKernel(long gap, long maxLength, boolean descending)
    implements RecurrenceKernel<SessionKernel.State> {
  /** As a {@code maxLength}: the greatest unsigned distance. */
  public static final long UNLIMITED = -1;

  public SessionKernel(long gap, long maxLength) {
    this(gap, maxLength, false);
  }

  /** The current session. */
  public static final class State implements Serializable {
    private static final long serialVersionUID = 1L;
    private long number;
    private long first;
    private long previous;
  }

  @Override
  public State newState() {
    return new State();
  }

  @Override
  public State reset(State state) {
    state.number = 0;
    return state;
  }

  @Override
  public void next(State state, Input row, Output out) {
    if (row.isNull(0)) {
      out.setNull();
      return;
    }
    // The complement reverses the order and keeps distances. Unlike negation, it cannot overflow.
    long time = descending ? ~row.getLong(0) : row.getLong(0);
    if (state.number == 0
        || isBeyond(time, state.previous, gap)
        || isBeyond(time, state.first, maxLength)) {
      state.number++;
      state.first = time;
    }
    state.previous = time;
    out.setLong(state.number);
  }

  private static boolean isBeyond(long time, long origin, long distance) {
    return time > origin && Long.compareUnsigned(time - origin, distance) > 0;
  }
}
