package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;

/** The first {@code size} of the given rows of {@code all}. */
final class Subset implements LazyBatch {
  private final LazyBatch all;
  private final int[] rows;
  private final int size;

  Subset(LazyBatch all, int[] rows, int size) {
    this.all = all;
    this.rows = rows;
    this.size = size;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Column column(int index) {
    return all.column(index).gather(rows, size);
  }
}
