package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides unscaled decimals of up to 18 digits, rounding half up, by long division in 128 bits.
 *
 * @param digits the power of ten by which the dividend is multiplied first
 */
public record DecimalDivision(int digits, int precision, ValueType type) implements Operation {
  /** A double estimates a quotient of this many digits to within one. */
  private static final int DIGITS_PER_STEP = 14;

  /** Twice this still fits a long, as the remainder of an estimate must. */
  private static final long MAX_OPERAND = 1L << 61;

  @Override
  public Column apply(List<Column> operands, int count) {
    Column left = operands.get(0);
    Column right = operands.get(1);
    if (left.excess() != null || right.excess() != null) {
      throw new NeedsGeneralPath();
    }
    long[] steps =
        IntStream.iterate(digits, d -> d > 0, d -> d - DIGITS_PER_STEP)
            .mapToLong(d -> (long) Math.pow(10, Math.min(d, DIGITS_PER_STEP)))
            .toArray();
    double maxRatio = 0.999 * Math.pow(10, (double) precision - digits);
    ColumnBuffer out = new ColumnBuffer(type, count);
    for (int i = 0; i < count; i++) {
      if (left.isNull(i) || right.isNull(i)) {
        out.setNull(i);
        continue;
      }
      long x = left.values()[i];
      long y = right.values()[i];
      double size = Math.abs((double) y);
      if (size > MAX_OPERAND
          || x == Long.MIN_VALUE
          || Math.abs((double) x) + 1 >= maxRatio * size) {
        throw new NeedsGeneralPath();
      }
      divide(Math.abs(x), Math.abs(y), steps, (x ^ y) < 0, out, i);
    }
    return out.column();
  }

  private static void divide(
      long x, long y, long[] steps, boolean negative, ColumnBuffer out, int row) {
    long high = 0;
    long low = x < y ? 0 : x / y;
    long remainder = x - low * y;
    double reciprocal = 1.0 / y;
    for (long factor : steps) {
      long part = (long) (remainder * reciprocal * factor);
      // Both products may wrap, but their difference is small.
      remainder = remainder * factor - part * y;
      if (remainder < 0) {
        part--;
        remainder += y;
      } else if (remainder >= y) {
        part++;
        remainder -= y;
      }
      high = high * factor + Math.multiplyHigh(low, factor) + ((low >> 63) & factor);
      long product = low * factor;
      low = product + part;
      high += (product & ~low) >>> 63;
    }
    long rounded = low + ((y - 1 - 2 * remainder) >>> 63);
    high += (low & ~rounded) >>> 63;
    if (negative) {
      out.setWide(row, rounded == 0 ? -high : ~high, -rounded);
    } else {
      out.setWide(row, high, rounded);
    }
  }
}
