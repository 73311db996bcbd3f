package dev.mullion.kernels.sort;

import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One key of a partitioning or an order.
 *
 * @param opaqueOrder null if the column's own words or bytes give the order and the equality
 */
public record SortKey(
    ColumnFunction value,
    boolean descending,
    boolean nullsFirst,
    @Nullable OpaqueOrder opaqueOrder) {

  /** The order of values that only the engine understands: collated strings, nested types. */
  public interface OpaqueOrder {
    int compare(BytePool pool, int leftCode, int rightCode);
  }

  public static SortKey ascending(int channel) {
    return new SortKey(new ColumnFunction.Channel(channel), false, true, null);
  }

  /** Whether equal keys can be found by hashing. */
  public static boolean allHashable(List<SortKey> keys) {
    return keys.stream().allMatch(key -> key.opaqueOrder == null);
  }

  public static List<Column> columns(List<SortKey> keys, LazyBatch rows) {
    return keys.stream().map(key -> key.value.apply(rows)).toList();
  }

  /** The same order, on a column that holds this key's values. */
  public SortKey on(int channel) {
    return new SortKey(new ColumnFunction.Channel(channel), descending, nullsFirst, opaqueOrder);
  }

  /** What to XOR a word with so that it ascends in this order. */
  public long flip() {
    return descending ? -1L : 0L;
  }

  /**
   * A word for each row that never decreases along this order. Rows with equal words may still
   * differ, unless the column is of longs or doubles.
   */
  public long[] prefixes(Column column, int size) {
    long[] words = new long[size];
    long[] values = column.values();
    long flip = flip();
    switch (column.type()) {
      case LONG, WIDE -> {
        for (int i = 0; i < size; i++) {
          words[i] = values[i] ^ flip;
        }
        long[] excess = column.excess();
        for (int i = 0; excess != null && i < size; i++) {
          if (excess[i] != 0) {
            words[i] = (column.high(i) < 0 ? Long.MIN_VALUE : Long.MAX_VALUE) ^ flip;
          }
        }
      }
      case DOUBLE -> {
        for (int i = 0; i < size; i++) {
          words[i] = Column.orderedDouble(values[i]) ^ flip;
        }
      }
      case BYTES -> {
        for (int i = 0; opaqueOrder == null && i < size; i++) {
          words[i] = RowSorter.bytesWord(column.pool(), (int) values[i], 0) ^ flip;
        }
      }
    }
    boolean[] nulls = column.nulls();
    long nullWord = nullsFirst ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (int i = 0; nulls != null && i < size; i++) {
      words[i] = nulls[i] ? nullWord : words[i];
    }
    return words;
  }
}
