package dev.mullion.exec.rows;

import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.Rows;
import dev.mullion.kernels.column.Source;
import dev.mullion.rules.kernel.Layout;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Appends UnsafeRows to columns. */
public final class RowReader {
  private static final int BATCH_ROWS = 2048;
  static final int BATCH_BYTES = 4 << 20;

  private final Layout[] layouts;

  public RowReader(Schema schema) {
    layouts = schema.layouts();
  }

  /** Spark's rows, a batch at a time. */
  static Source<Rows> batches(scala.collection.Iterator<InternalRow> rows, Schema schema) {
    RowReader reader = new RowReader(schema);
    BatchBuffer buffer = new BatchBuffer(schema.valueTypes());
    return new Source<>() {
      private @Nullable UnsafeProjection toUnsafe;

      @Override
      public @Nullable Rows next() {
        buffer.clear();
        for (long bytes = 0;
            buffer.size() < BATCH_ROWS && bytes < BATCH_BYTES && rows.hasNext(); ) {
          if (buffer.size() % 64 == 0) {
            buffer.ensure(64);
          }
          UnsafeRow row = unsafe(rows.next());
          bytes += row.getSizeInBytes();
          reader.append(row, buffer);
        }
        return buffer.size() == 0 ? null : buffer.batch();
      }

      private UnsafeRow unsafe(InternalRow row) {
        if (row instanceof UnsafeRow unsafe) {
          return unsafe;
        }
        if (toUnsafe == null) {
          toUnsafe = UnsafeProjection.create(schema.types().toArray(new DataType[0]));
        }
        return toUnsafe.apply(row);
      }
    };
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
