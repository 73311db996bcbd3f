package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.ValueType;

/** Computes a few rows at a time, so that the columns in between stay small. */
public record InChunks(ColumnFunction function, ValueType type) implements ColumnFunction {
  private static final int CHUNK_ROWS = 4096;

  @Override
  public Column apply(LazyBatch rows) {
    if (rows.size() <= CHUNK_ROWS) {
      return function.apply(rows);
    }
    ColumnBuffer out = new ColumnBuffer(type, rows.size());
    int[] chunk = new int[CHUNK_ROWS];
    for (int from = 0; from < rows.size(); from += CHUNK_ROWS) {
      int count = Math.min(CHUNK_ROWS, rows.size() - from);
      for (int i = 0; i < count; i++) {
        chunk[i] = from + i;
      }
      out.put(from, function.apply(new Subset(rows, chunk, count)), 0, count);
    }
    return out.column();
  }
}
