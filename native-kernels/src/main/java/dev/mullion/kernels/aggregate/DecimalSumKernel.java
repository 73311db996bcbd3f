package dev.mullion.kernels.aggregate;

import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.api.RemovableKernel;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.column.Wide;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.BulkKernel;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The sum or the average of unscaled decimals, in 128 bits. The magnitudes of all values ever added
 * prove that neither the result nor any partial sum exceeds its precision.
 */
public final class DecimalSumKernel implements RemovableKernel<DecimalSumKernel.State>, BulkKernel {
  /** Leaves room for the rounding of the magnitude, which is a double. */
  private static final double MARGIN = 0.999;

  private static final long serialVersionUID = 1L;

  private final double maxMagnitude;
  private final long averageFactor;
  private final BigInteger averageLimit;

  /** The sum so far. */
  public static final class State implements Serializable {
    private static final long serialVersionUID = 1L;
    private long count;
    private long high;
    private long low;
    private double magnitude;

    private void add(long addedHigh, long addedLow) {
      long sum = low + addedLow;
      high += addedHigh + (((low & addedLow) | ((low | addedLow) & ~sum)) >>> 63);
      low = sum;
    }
  }

  private DecimalSumKernel(int sumPrecision, long averageFactor, int averagePrecision) {
    this.maxMagnitude = MARGIN * Math.pow(10, sumPrecision);
    this.averageFactor = averageFactor;
    this.averageLimit = BigInteger.TEN.pow(averagePrecision);
  }

  public static DecimalSumKernel sum(int precision) {
    return new DecimalSumKernel(precision, 0, 0);
  }

  /** An average with {@code extraScale} more decimal places than its input, rounded half up. */
  public static DecimalSumKernel average(int sumPrecision, int precision, int extraScale) {
    return new DecimalSumKernel(
        sumPrecision, BigInteger.TEN.pow(extraScale).longValueExact(), precision);
  }

  @Override
  public @Nullable Column evaluateAll(
      List<Column> arguments, int rows, Bounds bounds, ValueType type) {
    return averageFactor != 0
        ? null
        : FrameTotals.sums(arguments.get(0), rows, bounds, type, Math.min(maxMagnitude, 0x1p62));
  }

  @Override
  public State newState() {
    return new State();
  }

  @Override
  public State reset(State state) {
    state.count = 0;
    state.high = 0;
    state.low = 0;
    state.magnitude = 0;
    return state;
  }

  @Override
  public void add(State state, Input row) {
    long low = row.getLong(0);
    long high = row.getHigh(0);
    state.count++;
    state.add(high, low);
    state.magnitude +=
        high == low >> 63 ? Math.abs((double) low) : (Math.abs((double) high) + 1) * 0x1p64;
  }

  @Override
  public void remove(State state, Input row) {
    long low = row.getLong(0);
    state.count--;
    state.add(~row.getHigh(0) + (low == 0 ? 1 : 0), -low);
  }

  @Override
  public void merge(State state, State later) {
    state.count += later.count;
    state.add(later.high, later.low);
    state.magnitude += later.magnitude;
  }

  @Override
  public void result(State state, Output out) {
    if (state.magnitude > maxMagnitude) {
      throw new NeedsGeneralPath();
    }
    if (state.count == 0) {
      out.setNull();
    } else if (averageFactor == 0) {
      out.setWide(state.high, state.low);
    } else {
      average(state, out);
    }
  }

  private void average(State state, Output out) {
    // An average of values of p digits has at most p + extraScale, which only a cap at 38 can lack.
    if (state.high == state.low >> 63 && Math.abs((double) state.low) * averageFactor < 0x1p61) {
      long rounded = (2 * Math.abs(state.low) * averageFactor + state.count) / (2 * state.count);
      out.setLong(state.low < 0 ? -rounded : rounded);
      return;
    }
    BigInteger scaled =
        Wide.toBigInteger(state.high, state.low).multiply(BigInteger.valueOf(averageFactor));
    BigInteger average =
        new BigDecimal(scaled)
            .divide(BigDecimal.valueOf(state.count), RoundingMode.HALF_UP)
            .toBigInteger();
    if (average.abs().compareTo(averageLimit) >= 0) {
      throw new NeedsGeneralPath();
    }
    out.setWide(average.shiftRight(Long.SIZE).longValue(), average.longValue());
  }
}
