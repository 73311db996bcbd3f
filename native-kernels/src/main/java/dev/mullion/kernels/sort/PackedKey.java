package dev.mullion.kernels.sort;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Several integer keys as one word, so that they are hashed or sorted in one pass. The words ascend
 * as the keys do, with nulls first.
 *
 * @param span one more than the greatest word; none is negative
 */
record PackedKey(Column column, long span) {
  /** Null unless the columns are integers whose ranges, multiplied, fit a word. */
  static @Nullable PackedKey of(List<Column> key, int size) {
    if (size == 0 || !key.stream().allMatch(column -> column.type() == ValueType.LONG)) {
      return null;
    }
    long[] words = new long[size];
    long span = 1;
    for (Column column : key) {
      long[] values = column.values();
      boolean[] nulls = column.nulls();
      if (nulls != null) {
        values = withoutNulls(values, nulls, size);
      }
      long min = values[0];
      long max = min;
      for (int i = 0; i < size; i++) {
        min = Math.min(min, values[i]);
        max = Math.max(max, values[i]);
      }
      // Zero stands for null.
      long range = max - min + 2;
      if ((double) max - (double) min > 0x1p61 || (double) range * (double) span > 0x1p62) {
        return null;
      }
      span *= range;
      for (int i = 0; i < size; i++) {
        words[i] = words[i] * range + (values[i] - min + 1);
      }
      for (int i = 0; nulls != null && i < size; i++) {
        words[i] -= nulls[i] ? values[i] - min + 1 : 0;
      }
    }
    return new PackedKey(Column.of(ValueType.LONG, words), span);
  }

  /** A null holds zero, which may be far from the values. Here it holds one of them. */
  private static long[] withoutNulls(long[] values, boolean[] nulls, int size) {
    int present = 0;
    while (present < size - 1 && nulls[present]) {
      present++;
    }
    long[] filled = new long[size];
    for (int i = 0; i < size; i++) {
      filled[i] = values[i] | (nulls[i] ? values[present] : 0);
    }
    return filled;
  }

  /** Whether a table with a place for every possible word is small beside the rows. */
  boolean isDense() {
    return span <= 4L * column.values().length;
  }

  /**
   * Numbers the keys from 0 into {@code ids}, in order of first appearance. Returns how many there
   * are.
   */
  int numberDensely(int[] ids) {
    long[] words = column.values();
    int[] numbers = new int[(int) span];
    int count = 0;
    for (int i = 0; i < ids.length; i++) {
      int word = (int) words[i];
      int known = numbers[word];
      count += (known - 1) >>> 31;
      known |= count & ((known - 1) >> 31);
      numbers[word] = known;
      ids[i] = known - 1;
    }
    return count;
  }
}
