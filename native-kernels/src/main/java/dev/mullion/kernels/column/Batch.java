package dev.mullion.kernels.column;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Rows whose columns all exist. */
public record Batch(int size, List<Column> columns) implements Rows {
  public static final Batch EMPTY = new Batch(0, List.of());

  private static final long MAX_COPY_BYTES = 16 << 20;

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
   * Where to end a copy of rows {@code [from, to)} so that it stays small. Columns may share their
   * bytes, and a copy has them once for each.
   */
  public int copyEnd(int from, int to) {
    long affordable = MAX_COPY_BYTES / Long.BYTES / Math.max(1, columns.size());
    int end = (int) Math.min(to, from + Math.max(1, affordable));
    Column[] texts =
        columns.stream().filter(column -> column.type() == ValueType.BYTES).toArray(Column[]::new);
    if (Arrays.stream(texts).mapToLong(text -> text.pool().usedBytes()).sum() <= MAX_COPY_BYTES) {
      return end;
    }
    long bytes = 0;
    for (int row = from + 1; row < end; row++) {
      for (Column text : texts) {
        long[] codes = text.values();
        bytes += codes[row] == codes[row - 1] ? 0 : text.pool().length((int) codes[row]);
      }
      if (bytes > MAX_COPY_BYTES) {
        return row;
      }
    }
    return end;
  }

  /** The first {@code count} columns of {@code rows}. */
  public static Batch of(Rows rows, int count) {
    return new Batch(rows.size(), IntStream.range(0, count).mapToObj(rows::column).toList());
  }
}
