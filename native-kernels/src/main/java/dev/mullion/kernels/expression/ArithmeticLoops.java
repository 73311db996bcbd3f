package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.NeedsGeneralPath;

/** Arithmetic on two columns. */
public final class ArithmeticLoops {
  /** Computes every row, the null ones too. */
  private interface Loop {
    long[] run(Column left, Column right, int size);
  }

  /** An operator of doubles. */
  public enum Operator {
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE
  }

  private ArithmeticLoops() {}

  public static Operation doubles(Operator operator) {
    return binary(ValueType.DOUBLE, (x, y, size) -> compute(operator, x, y, size));
  }

  /**
   * Multiplies integers or unscaled decimals.
   *
   * @param limit each product must be within it either way
   */
  public static Operation product(ValueType type, long limit) {
    return binary(type, (x, y, size) -> multiply(x, y, size, limit));
  }

  private static long[] multiply(Column left, Column right, int size, long limit) {
    long[] x = left.values();
    long[] y = right.values();
    long[] products = new long[size];
    long leftBits = 0;
    long rightBits = 0;
    boolean outside = left.excess() != null || right.excess() != null;
    for (int i = 0; i < size; i++) {
      products[i] = x[i] * y[i];
      leftBits |= Math.abs(x[i]);
      rightBits |= Math.abs(y[i]);
      outside |= Math.abs(products[i]) > limit;
    }
    // Factors of up to 63 bits in all cannot wrap.
    if (outside
        || Long.numberOfLeadingZeros(leftBits) + Long.numberOfLeadingZeros(rightBits) < 65) {
      throw new NeedsGeneralPath();
    }
    return products;
  }

  /** The quotient of integers or its remainder, rounded towards zero. */
  public static Operation division(boolean remainder) {
    return binary(ValueType.LONG, (x, y, size) -> divide(x, y, size, remainder));
  }

  private static long[] divide(Column left, Column right, int size, boolean remainder) {
    long[] x = left.values();
    long[] y = right.values();
    long[] results = new long[size];
    for (int i = 0; i < size; i++) {
      long divisor = right.isNull(i) ? 1 : y[i];
      if (divisor == 0 || x[i] == Long.MIN_VALUE) {
        throw new NeedsGeneralPath();
      }
      long quotient = x[i] / divisor;
      results[i] = remainder ? x[i] - quotient * divisor : quotient;
    }
    return results;
  }

  /** Subtracts what the local clock shows, not the instants. */
  public static Operation timestampDifference(LocalClock clock) {
    return binary(
        ValueType.LONG,
        (x, y, size) -> add(clock.read(x, size), clock.read(y, size), size, -1, Long.MAX_VALUE));
  }

  /**
   * Adds or, with a {@code sign} of -1, subtracts. Each result must be within {@code limit} either
   * way.
   */
  public static Operation integers(int sign, long limit) {
    return binary(ValueType.LONG, (x, y, size) -> add(x, y, size, sign, limit));
  }

  private static Operation binary(ValueType type, Loop loop) {
    return (operands, size) -> {
      Column x = operands.get(0);
      Column y = operands.get(1);
      return x.withValuesUnlessNull(y, type, loop.run(x, y, size));
    };
  }

  private static long[] add(Column left, Column right, int size, int sign, long limit) {
    long[] x = left.values();
    long[] y = right.values();
    long[] sums = new long[size];
    // Operands of up to 62 bits cannot wrap.
    long magnitudes = 0;
    boolean outside = false;
    for (int i = 0; i < size; i++) {
      long sum = x[i] + sign * y[i];
      sums[i] = sum;
      magnitudes |= Math.abs(x[i]) | Math.abs(y[i]);
      outside |= Math.abs(sum) > limit;
    }
    if (outside || magnitudes >>> 62 != 0) {
      throw new NeedsGeneralPath();
    }
    return sums;
  }

  private static long[] compute(Operator operator, Column left, Column right, int size) {
    long[] lefts = left.values();
    long[] rights = right.values();
    long[] results = new long[size];
    for (int i = 0; i < size; i++) {
      double x = Double.longBitsToDouble(lefts[i]);
      double y = Double.longBitsToDouble(rights[i]);
      if (operator == Operator.DIVIDE && y == 0 && !right.isNull(i)) {
        throw new NeedsGeneralPath();
      }
      results[i] =
          Double.doubleToRawLongBits(
              switch (operator) {
                case ADD -> x + y;
                case SUBTRACT -> x - y;
                case MULTIPLY -> x * y;
                case DIVIDE -> x / y;
              });
    }
    return results;
  }
}
