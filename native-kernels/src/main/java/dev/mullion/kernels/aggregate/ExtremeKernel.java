package dev.mullion.kernels.aggregate;

import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.BulkKernel;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The least or the greatest long or double. Of equal values, such as the zeros, the first wins. */
public record ExtremeKernel(boolean greatest, boolean doubles)
    implements FrameKernel<ExtremeKernel.State>, BulkKernel {
  /** The extreme so far. */
  public static final class State implements Serializable {
    private static final long serialVersionUID = 1L;
    private boolean any;
    // Least is best, whichever extreme is wanted.
    private long rank = Long.MAX_VALUE;
    private long value;

    private void offer(long offeredRank, long offeredValue) {
      boolean better = offeredRank < rank || !any;
      value = better ? offeredValue : value;
      rank = Math.min(offeredRank, rank);
      any = true;
    }
  }

  @Override
  public @Nullable Column evaluateAll(
      List<Column> arguments, int rows, Bounds bounds, ValueType type) {
    Column argument = arguments.get(0);
    long[] values = argument.values();
    long flip = greatest ? -1L : 0L;
    long[] ranks = new long[rows + 1];
    for (int i = 0; i < rows; i++) {
      ranks[i] = signed(values[i]) ^ flip;
    }
    if (doubles && hasNanOrNegativeZero(values, rows)) {
      return null;
    }
    boolean[] nulls = argument.nulls();
    for (int i = 0; nulls != null && i < rows; i++) {
      ranks[i] = nulls[i] ? Long.MAX_VALUE : ranks[i];
    }
    long[] results = least(ranks, bounds);
    for (int i = 0; i < results.length; i++) {
      results[i] = signed(results[i] ^ flip);
    }
    return FrameTotals.nullWhereEmpty(results, type, argument, rows, bounds);
  }

  /** Turns a value into a word in signed order, and back. */
  private long signed(long word) {
    return doubles ? word ^ ((word >> 63) >>> 1) : word;
  }

  /** These equal other values that have other bits. */
  private static boolean hasNanOrNegativeZero(long[] bits, int rows) {
    long infinity = Double.doubleToRawLongBits(Double.POSITIVE_INFINITY);
    long found = 0;
    for (int i = 0; i < rows; i++) {
      long magnitude = bits[i] & Long.MAX_VALUE;
      found |= (infinity - magnitude) | (bits[i] & (magnitude - 1));
    }
    return found < 0;
  }

  /** Each frame is a suffix of the rows before {@code middle}, and the rows from there on. */
  private static long[] least(long[] ranks, Bounds bounds) {
    int[] starts = bounds.starts();
    int[] ends = bounds.ends();
    long[] results = new long[starts.length];
    long later = Long.MAX_VALUE;
    for (int i = 0, middle = 0, end = 0; i < results.length; i++) {
      if (starts[i] >= middle) {
        middle = ends[i];
        end = middle;
        later = Long.MAX_VALUE;
        for (int row = middle - 2; row >= starts[i]; row--) {
          ranks[row] = Math.min(ranks[row], ranks[row + 1]);
        }
      }
      for (; end < ends[i]; end++) {
        later = Math.min(later, ranks[end]);
      }
      results[i] = Math.min(ranks[starts[i]], later);
    }
    return results;
  }

  @Override
  public State newState() {
    return new State();
  }

  @Override
  public State reset(State state) {
    state.any = false;
    state.rank = Long.MAX_VALUE;
    return state;
  }

  @Override
  public void add(State state, Input row) {
    long value = doubles ? Double.doubleToRawLongBits(row.getDouble(0)) : row.getLong(0);
    long word = doubles ? Column.orderedDouble(value) : value;
    state.offer(greatest ? ~word : word, value);
  }

  @Override
  public void merge(State state, State later) {
    if (later.any) {
      state.offer(later.rank, later.value);
    }
  }

  @Override
  public void result(State state, Output out) {
    if (!state.any) {
      out.setNull();
    } else if (doubles) {
      out.setDouble(Double.longBitsToDouble(state.value));
    } else {
      out.setLong(state.value);
    }
  }
}
