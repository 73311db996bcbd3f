package dev.mullion.kernels.holistic;

/**
 * A sum of doubles that is rounded only when it is read. It depends on no order, and a value that
 * is removed leaves no trace.
 */
final class ExactSum {
  private static final int DIGIT_BITS = 32;
  private static final long DIGIT = (1L << DIGIT_BITS) - 1;
  private static final int FRACTION_BITS = 52;
  // Two digits beneath the least double, so that rounding can always read three.
  private static final int LEAST_EXPONENT = Double.MIN_EXPONENT - FRACTION_BITS - 2 * DIGIT_BITS;
  private static final int DIGITS = (Double.MAX_EXPONENT - LEAST_EXPONENT) / DIGIT_BITS + 4;

  // A fixed-point number whose carries wait in the upper half of each word.
  private final long[] words = new long[DIGITS];
  private final long[] digits = new long[DIGITS];
  private int lowest = DIGITS;
  private int highest;
  // A NaN counts as one of each.
  private int positiveInfinities;
  private int negativeInfinities;

  void add(double value) {
    change(value, 1);
  }

  void remove(double value) {
    change(value, -1);
  }

  private void change(double value, int times) {
    if (!Double.isFinite(value)) {
      positiveInfinities += value < 0 ? 0 : times;
      negativeInfinities += value > 0 ? 0 : times;
    } else if (value != 0) {
      int exponent = Math.getExponent(value);
      long fraction = Double.doubleToRawLongBits(value) & ((1L << FRACTION_BITS) - 1);
      long mantissa = exponent < Double.MIN_EXPONENT ? fraction : fraction | (1L << FRACTION_BITS);
      int position = Math.max(exponent, Double.MIN_EXPONENT) - FRACTION_BITS - LEAST_EXPONENT;
      int word = position / DIGIT_BITS;
      int shift = position % DIGIT_BITS;
      long sign = value < 0 ? -times : times;
      long upper = mantissa >>> (DIGIT_BITS - shift);
      words[word] += sign * ((mantissa << shift) & DIGIT);
      words[word + 1] += sign * (upper & DIGIT);
      words[word + 2] += sign * (upper >>> DIGIT_BITS);
      lowest = Math.min(lowest, word);
      highest = Math.max(highest, word + 3);
    }
  }

  /** The nearest double, and the even one of two. */
  double value() {
    if (positiveInfinities > 0) {
      return negativeInfinities > 0 ? Double.NaN : Double.POSITIVE_INFINITY;
    } else if (negativeInfinities > 0) {
      return Double.NEGATIVE_INFINITY;
    } else if (carry(1) == 0) {
      return roundDigits();
    }
    carry(-1);
    return -roundDigits();
  }

  /** Writes the digits of the sum times {@code sign}. Returns -1 if that is negative, else 0. */
  private long carry(int sign) {
    long carry = 0;
    for (int i = lowest; i <= highest; i++) {
      carry += sign * words[i];
      digits[i] = carry & DIGIT;
      carry >>= DIGIT_BITS;
    }
    return carry;
  }

  private double roundDigits() {
    int top = highest;
    while (top >= lowest && digits[top] == 0) {
      top--;
    }
    if (top < lowest) {
      return 0;
    }
    long upper = (digits[top] << DIGIT_BITS) | digits[top - 1];
    int shift = Long.numberOfLeadingZeros(upper);
    long third = digits[top - 2] << shift;
    long leading = (upper << shift) | (third >>> DIGIT_BITS);
    long rest = (leading & 1) | (third & DIGIT);
    for (int i = lowest; i < top - 2; i++) {
      rest |= digits[i];
    }
    // The last bit stands for all that were dropped, so that the conversion sees no false tie.
    long kept = (leading >>> 1) | Long.signum(rest);
    return Math.scalb((double) kept, LEAST_EXPONENT + DIGIT_BITS * (top - 1) - shift + 1);
  }
}
