package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.NeedsGeneralPath;

/** Adds a constant, as long as the sum is within {@code limit} either way. */
public record Shift(ColumnFunction operand, long amount, long limit) implements ColumnFunction {
  @Override
  public Column apply(LazyBatch rows) {
    return apply(operand.apply(rows), rows.size());
  }

  Column apply(Column column, int size) {
    long[] values = column.values();
    long[] shifted = new long[size];
    long min = -limit - Math.min(amount, 0);
    long max = limit - Math.max(amount, 0);
    boolean outside = false;
    for (int i = 0; i < size; i++) {
      long value = values[i];
      outside |= value < min || value > max;
      shifted[i] = column.isNull(i) ? 0 : value + amount;
    }
    if (outside) {
      throw new NeedsGeneralPath();
    }
    return column.withValues(ValueType.LONG, shifted);
  }
}
