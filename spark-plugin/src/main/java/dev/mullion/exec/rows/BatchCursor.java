package dev.mullion.exec.rows;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.rules.type.StorageType;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.jspecify.annotations.Nullable;

/** Generated code's view of an operator's batches. */
public final class BatchCursor {
  private final Source<? extends LazyBatch> batches;
  private final @Nullable RowWriter[] opaque;
  private LazyBatch batch = Batch.EMPTY;

  public BatchCursor(scala.collection.Iterator<InternalRow> rows, Schema schema) {
    batches = BatchIterator.batches(rows, schema);
    opaque =
        schema.types().stream()
            .map(type ->
                StorageType.of(type) == StorageType.OPAQUE
                    ? new RowWriter(new Schema(List.of(type)))
                    : null)
            .toArray(RowWriter[]::new);
  }

  /** Moves to the next batch, and returns its size: 0 at the end. */
  public int next() {
    LazyBatch next = batches.next();
    if (next == null) {
      return 0;
    }
    batch = next;
    for (int c = 0; c < opaque.length; c++) {
      RowWriter writer = opaque[c];
      if (writer != null) {
        Column column = next.column(c);
        writer.bind(only -> column, next.size());
      }
    }
    return next.size();
  }

  public Column column(int index) {
    return batch.column(index);
  }

  /** A row with one field: the value of a type that only Spark can read. */
  public UnsafeRow field(int index, int row) {
    return Objects.requireNonNull(opaque[index]).row(row);
  }
}
