package dev.mullion.exec.scan;

import dev.mullion.exec.rows.Schema;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import java.util.Arrays;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Some rows of one of Spark's column batches. A vector is read only when it is asked for. */
final class VectorRows implements LazyBatch {

  private final VectorReader[] whole;
  private final VectorReader[] partial;
  private final @Nullable Column[] read;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
  private int @Nullable [] selected;
  private int size;

  VectorRows(Schema schema) {
    whole = schema.types().stream().map(VectorReader::new).toArray(VectorReader[]::new);
    partial = schema.types().stream().map(VectorReader::new).toArray(VectorReader[]::new);
    read = new Column[schema.width()];
  }

  long retainedBytes() {
    long bytes = 0;
    for (int c = 0; c < whole.length; c++) {
      bytes += whole[c].retainedBytes() + partial[c].retainedBytes();
    }
    return bytes;
  }

  /** Becomes the given rows of {@code vectors}, or with null the first {@code count}. */
  void point(ColumnarBatch vectors, int @Nullable [] rows, int count) {
    batch = vectors;
    selected = rows;
    size = count;
    Arrays.fill(read, null);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Column column(int index) {
    Column column = read[index];
    if (column == null) {
      column = whole[index].read(batch.column(index), selected, size);
      read[index] = column;
    }
    return column;
  }

  @Override
  public Column select(int index, int[] rows, int count) {
    Column column = read[index];
    if (column != null) {
      return column.gather(rows, count);
    }
    int[] inBatch = rows;
    if (selected != null) {
      inBatch = new int[count];
      for (int i = 0; i < count; i++) {
        inBatch[i] = selected[rows[i]];
      }
    }
    return partial[index].read(batch.column(index), inBatch, count);
  }
}
