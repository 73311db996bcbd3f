package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.ValueType;

/** Comparisons and SQL's three-valued logic. True is 1; false and null are both 0. */
public final class LogicLoops {
  // The outcomes of comparing two values, as bits, so that an operator is a set of them.
  public static final int LESS = 1;
  public static final int EQUAL = 2;
  public static final int GREATER = 4;

  private LogicLoops() {}

  /** One of two values, which are never null. A null condition holds zero, as a false one does. */
  public static Column choose(Column condition, Column ifTrue, Column otherwise, int size) {
    long[] flags = condition.values();
    long[] x = ifTrue.values();
    long[] y = otherwise.values();
    long[] chosen = new long[size];
    for (int i = 0; i < size; i++) {
      chosen[i] = y[i] ^ ((x[i] ^ y[i]) & -flags[i]);
    }
    return Column.of(ifTrue.type(), chosen);
  }

  public static Column compare(int wanted, Column left, Column right, int size) {
    long[] signs = signs(left, right, size);
    for (int i = 0; i < size; i++) {
      signs[i] = wanted >> (signs[i] + 1) & 1;
    }
    return left.withValuesUnlessNull(right, ValueType.LONG, signs);
  }

  /** For each row -1, 0 or 1. */
  private static long[] signs(Column left, Column right, int size) {
    long[] x = left.values();
    long[] y = right.values();
    long[] signs = new long[size];
    switch (left.type()) {
      case LONG -> {
        for (int i = 0; i < size; i++) {
          signs[i] = sign(x[i], y[i]);
        }
      }
      case DOUBLE -> {
        for (int i = 0; i < size; i++) {
          signs[i] = sign(Column.orderedDouble(x[i]), Column.orderedDouble(y[i]));
        }
      }
      case WIDE -> {
        for (int i = 0; i < size; i++) {
          signs[i] = Integer.signum(left.compareWide(i, right, i));
        }
      }
      case BYTES -> compareBytes(left, right, signs);
    }
    return signs;
  }

  private static int sign(long x, long y) {
    return (x > y ? 1 : 0) - (x < y ? 1 : 0);
  }

  /** A small dictionary's entry is compared with a constant once. */
  private static void compareBytes(Column left, Column right, long[] signs) {
    BytePool pool = left.pool();
    long[] x = left.values();
    long[] y = right.values();
    int mask = 1023;
    long[] pairs = new long[mask + 1];
    // All slots start as the pair of empty entries, which are equal.
    byte[] known = new byte[mask + 1];
    for (int i = 0; i < signs.length; i++) {
      long pair = x[i] << 32 | y[i];
      int slot = (int) x[i] & mask;
      if (pairs[slot] != pair) {
        pairs[slot] = pair;
        known[slot] = (byte) Integer.signum(pool.compare((int) x[i], right.pool(), (int) y[i]));
      }
      signs[i] = known[slot];
    }
  }

  public static Column same(Column left, Column right, int size) {
    long[] results = compare(EQUAL, left, right, size).values();
    for (int i = 0; i < size; i++) {
      results[i] |= left.isNull(i) && right.isNull(i) ? 1 : 0;
    }
    return Column.of(ValueType.LONG, results);
  }

  public static Column isNull(Column operand, int size) {
    long[] results = new long[size];
    for (int i = 0; i < size; i++) {
      results[i] = operand.isNull(i) ? 1 : 0;
    }
    return Column.of(ValueType.LONG, results);
  }

  public static Column not(Column operand, int size) {
    long[] values = operand.values();
    long[] results = new long[size];
    for (int i = 0; i < size; i++) {
      results[i] = operand.isNull(i) ? 0 : values[i] ^ 1;
    }
    return operand.withValues(ValueType.LONG, results);
  }

  public static Column connect(boolean isOr, Column left, Column right, int size) {
    long[] x = left.values();
    long[] y = right.values();
    ColumnBuffer out = new ColumnBuffer(ValueType.LONG, size);
    long[] results = out.values();
    for (int i = 0; i < size; i++) {
      results[i] = isOr ? x[i] | y[i] : x[i] & y[i];
    }
    if (left.nulls() != null || right.nulls() != null) {
      boolean[] nulls = out.nulls();
      for (int i = 0; i < size; i++) {
        // The result if each null were true.
        long mayX = left.isNull(i) ? 1 : x[i];
        long mayY = right.isNull(i) ? 1 : y[i];
        nulls[i] = (isOr ? mayX | mayY : mayX & mayY) != results[i];
      }
    }
    return out.column();
  }
}
