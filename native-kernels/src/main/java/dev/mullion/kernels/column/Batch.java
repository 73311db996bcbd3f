package dev.mullion.kernels.column;

import java.util.List;
import java.util.stream.IntStream;

/** Rows whose columns all exist. */
public record Batch(int size, List<Column> columns) implements LazyBatch {
  public static final Batch EMPTY = new Batch(0, List.of());

  /**
   * The most bytes that are copied in one step, unless a single row has more. Every slot of an
   * executor may hold a few such copies that Spark's memory manager does not know of.
   */
  public static final int MAX_BYTES = 1 << 20;

  /** Buffers that are kept for the next batch may take this much when no memory is granted. */
  public static final int MAX_IDLE_BYTES = 4 * MAX_BYTES;

  /** The most rows of so many columns whose words fit {@link #MAX_BYTES}. At least one. */
  public static int maxRows(int width) {
    return Math.max(1, MAX_BYTES / Long.BYTES / Math.max(1, width));
  }

  @Override
  public Column column(int index) {
    return columns.get(index);
  }

  public List<ValueType> types() {
    return columns.stream().map(Column::type).toList();
  }

  public Batch gather(int[] rows, int count) {
    return new Batch(count, columns.stream().map(column -> column.gather(rows, count)).toList());
  }

  /** About how much memory the rows take. Bytes that columns share count once for each. */
  public long bytes() {
    long bytes = (long) Long.BYTES * size * columns.size();
    for (Column column : columns) {
      bytes += column.type() == ValueType.BYTES ? column.pool().usedBytes() : 0;
    }
    return bytes;
  }

  public Batch copyOfRange(int from, int to) {
    return gather(IntStream.range(from, to).toArray(), to - from);
  }

  /**
   * Where to end a copy of rows {@code [from, to)} so that neither its words, nor the strings that
   * follow its first row, exceed {@link #MAX_BYTES}. Columns may share their bytes, and a copy has
   * them once for each.
   */
  public int copyEnd(int from, int to) {
    int end = from + Math.min(to - from, maxRows(columns.size()));
    if (maxStringBytes(end - from) <= MAX_BYTES) {
      return end;
    }
    Column[] texts =
        columns.stream().filter(column -> column.type() == ValueType.BYTES).toArray(Column[]::new);
    long bytes = 0;
    for (int row = from + 1; row < end; row++) {
      for (Column text : texts) {
        long[] codes = text.values();
        bytes += codes[row] == codes[row - 1] ? 0 : text.pool().length((int) codes[row]);
      }
      if (bytes > MAX_BYTES) {
        return row;
      }
    }
    return end;
  }

  /** No copy of so many of the rows has more bytes of strings. It reads no row. */
  public long maxStringBytes(int rows) {
    long bytes = 0;
    for (Column column : columns) {
      bytes += column.type() == ValueType.BYTES ? column.pool().maxBytesOf(rows) : 0;
    }
    return bytes;
  }

  /** The first {@code count} columns of {@code rows}. */
  public static Batch of(LazyBatch rows, int count) {
    return new Batch(rows.size(), IntStream.range(0, count).mapToObj(rows::column).toList());
  }
}
