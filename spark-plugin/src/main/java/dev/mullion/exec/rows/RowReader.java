package dev.mullion.exec.rows;

import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.rules.type.StorageType;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;

/** Appends UnsafeRows to columns. */
public final class RowReader {
  private final StorageType[] layouts;

  public RowReader(Schema schema) {
    layouts = schema.layouts();
  }

  /** Spark's rows, a batch at a time. An error of theirs comes after the rows before it. */
  static Source<LazyBatch> batches(scala.collection.Iterator<InternalRow> rows, Schema schema) {
    return new RowSource(rows, schema);
  }

  /** {@code target} must have room for the row. */
  public void append(UnsafeRow row, BatchBuffer target) {
    int at = target.size();
    boolean anyNull = row.anyNull();
    for (int c = 0; c < layouts.length; c++) {
      ColumnBuffer column = target.column(c);
      if (anyNull && row.isNullAt(c)) {
        column.setNull(at);
      } else {
        column.values()[at] =
            switch (layouts[c]) {
              case LONG, DOUBLE, DECIMAL, VOID -> row.getLong(c);
              case INT -> row.getInt(c);
              case SHORT -> row.getShort(c);
              case BYTE -> row.getByte(c);
              case BOOLEAN -> row.getBoolean(c) ? 1 : 0;
              case FLOAT -> Double.doubleToRawLongBits(row.getFloat(c));
              case WIDE_DECIMAL -> readWide(row, c, column, at);
              case STRING, BINARY, OPAQUE -> readBytes(row, c, column.pool());
            };
      }
    }
    target.advance(1);
  }

  private static int readBytes(UnsafeRow row, int c, BytePool pool) {
    long offsetAndSize = row.getLong(c);
    return Values.readBytes(
        row.getBaseObject(),
        row.getBaseOffset() + (offsetAndSize >> 32),
        (int) offsetAndSize,
        pool);
  }

  private static long readWide(UnsafeRow row, int c, ColumnBuffer column, int at) {
    long offsetAndSize = row.getLong(c);
    Values.readWide(
        row.getBaseObject(),
        row.getBaseOffset() + (offsetAndSize >> 32),
        (int) offsetAndSize,
        column,
        at);
    return column.values()[at];
  }
}
