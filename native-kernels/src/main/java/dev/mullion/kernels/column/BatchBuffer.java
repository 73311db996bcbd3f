package dev.mullion.kernels.column;

import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** Builds a {@link Batch} by appending, and can be filled again without allocating. */
public final class BatchBuffer {
  private final ColumnBuffer[] columns;
  private long[] spare = new long[0];
  private int size;

  public BatchBuffer(List<ValueType> types) {
    columns = types.stream().map(type -> new ColumnBuffer(type, 0)).toArray(ColumnBuffer[]::new);
    int stringColumns = Collections.frequency(types, ValueType.BYTES);
    Arrays.stream(columns).forEach(column -> column.shareInterning(stringColumns));
  }

  /** See {@link ColumnBuffer#limitBytes()}. The limit is for all columns together. */
  public BatchBuffer limitBytes() {
    Arrays.stream(columns).forEach(column -> column.limitBytes(columns.length));
    return this;
  }

  public int size() {
    return size;
  }

  public int width() {
    return columns.length;
  }

  public ColumnBuffer column(int index) {
    return columns[index];
  }

  /** Makes room for {@code count} more rows. */
  public void ensure(int count) {
    for (ColumnBuffer column : columns) {
      column.ensure(size + count);
    }
  }

  /** Counts in rows that the caller has written to every column. */
  public void advance(int count) {
    size += count;
  }

  public void append(LazyBatch rows) {
    append(rows, 0, rows.size());
  }

  public void append(LazyBatch rows, int from, int count) {
    for (int c = 0; c < columns.length; c++) {
      columns[c].put(size, rows.column(c), from, count);
    }
    size += count;
  }

  public void appendSelected(LazyBatch rows, int[] selected, int count) {
    for (int c = 0; c < columns.length; c++) {
      columns[c].put(size, rows.select(c, selected, count), 0, count);
    }
    size += count;
  }

  /** Keeps only the given rows, which ascend, and reuses the room of the others. */
  public void retain(int[] rows) {
    for (ColumnBuffer column : columns) {
      column.retain(rows, size);
    }
    size = rows.length;
  }

  /** Moves row {@code i} to row {@code places[i]}. */
  public void permute(int[] places) {
    for (ColumnBuffer column : columns) {
      spare = column.permute(places, size, spare);
    }
  }

  /** A view of the rows so far, valid until the buffer changes. */
  public Batch batch() {
    return new Batch(size, Arrays.stream(columns).map(ColumnBuffer::column).toList());
  }

  public void clear() {
    size = 0;
    for (ColumnBuffer column : columns) {
      column.clear();
    }
  }

  /** The bytes that the rows so far need. */
  public long usedBytes() {
    long bytes = 0;
    for (ColumnBuffer column : columns) {
      bytes += 8L * size + column.pool().usedBytes();
    }
    return bytes;
  }

  /**
   * What {@link #retainedBytes} will be after so many more rows like those so far. Arrays double,
   * so a few rows can take as much as all before them.
   */
  public long bytesAfter(int rows) {
    long bytes = 8 * Capacity.after(spare.length, (long) size + rows);
    for (ColumnBuffer column : columns) {
      bytes += column.bytesAfter(size, rows);
    }
    return bytes;
  }

  public long retainedBytes() {
    long bytes = 8L * spare.length;
    for (ColumnBuffer column : columns) {
      bytes += column.retainedBytes();
    }
    return bytes;
  }
}
