package dev.mullion.exec.rows;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.column.Source;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Collects Spark's rows into batches that are bounded by rows and by bytes. */
final class RowSource implements Source<LazyBatch> {
  private static final int BATCH_ROWS = 2048;
  private static final int ROWS_PER_GROWTH = 64;

  private final scala.collection.Iterator<InternalRow> rows;
  private final Schema schema;
  private final RowReader reader;
  private BatchBuffer buffer;
  private @Nullable UnsafeProjection toUnsafe;
  private @Nullable Exception heldBack;

  RowSource(scala.collection.Iterator<InternalRow> rows, Schema schema) {
    this.rows = rows;
    this.schema = schema;
    this.reader = new RowReader(schema);
    this.buffer = new BatchBuffer(schema.valueTypes());
  }

  @Override
  public @Nullable LazyBatch next() {
    // Each column keeps the room of its largest batch, and these may add up to far more than one.
    if (buffer.retainedBytes() > Batch.MAX_IDLE_BYTES) {
      buffer = new BatchBuffer(schema.valueTypes());
    }
    buffer.clear();
    if (heldBack == null) {
      fill();
    }
    if (buffer.size() > 0) {
      return buffer.batch();
    } else if (heldBack != null) {
      RowException.<RuntimeException>rethrow(heldBack);
    }
    return null;
  }

  private void fill() {
    try {
      for (long bytes = 0;
          buffer.size() < BATCH_ROWS && bytes < Batch.MAX_BYTES && rows.hasNext(); ) {
        if (buffer.size() % ROWS_PER_GROWTH == 0) {
          buffer.ensure(ROWS_PER_GROWTH);
        }
        UnsafeRow row = unsafe(rows.next());
        bytes += row.getSizeInBytes();
        reader.append(row, buffer);
      }
    } catch (Exception e) {
      // A LIMIT may stop before the row that failed, and Spark would then never have read it.
      heldBack = e;
    }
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
}
