package dev.mullion.exec.rows;

import dev.mullion.exec.task.SourceIterator;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * What our operators return to Spark: an iterator of rows for any parent, from which a parent of
 * our own takes the column batches instead.
 */
public class BatchIterator extends SourceIterator<InternalRow> {
  private final Source<? extends LazyBatch> batches;

  public BatchIterator(Source<? extends LazyBatch> batches, Schema schema) {
    super(rows(batches, schema));
    this.batches = batches;
  }

  /** The batches of any operator's output, none of them empty. */
  public static Source<? extends LazyBatch> batches(
      scala.collection.Iterator<InternalRow> rows, Schema schema) {
    return rows instanceof BatchIterator own && own.isUnread()
        ? own.batches
        : RowReader.batches(rows, schema);
  }

  private static Source<InternalRow> rows(Source<? extends LazyBatch> batches, Schema schema) {
    RowWriter writer = new RowWriter(schema);
    return new Source<>() {
      private int position;
      private int size;

      @Override
      public @Nullable InternalRow next() {
        while (position == size) {
          LazyBatch batch = batches.next();
          if (batch == null) {
            return null;
          }
          writer.bind(batch::column, batch.size());
          position = 0;
          size = batch.size();
        }
        return writer.row(position++);
      }
    };
  }
}
