package dev.mullion.kernels.sort;

import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.EntryMemo;
import dev.mullion.kernels.column.Hashes;
import dev.mullion.kernels.column.Interner;
import dev.mullion.kernels.column.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct keys of one or more batches from 0, in order of first appearance; a number
 * may go unused. A key of several words is numbered a word at a time, each step pairing the number
 * so far with one word.
 */
public final class KeyTable {
  /** The arrays that {@link #number} makes for one call. */
  private static final int SCRATCH_BYTES_PER_ROW = 16;

  private final List<PairTable> steps = new ArrayList<>();
  private final BytePool stringPool = new BytePool();
  private final Interner strings = new Interner(stringPool);
  private final List<EntryMemo> internedByColumn = new ArrayList<>();
  private final int expectedKeys;
  private int count = 1;

  public KeyTable() {
    this(0);
  }

  /** Knowing about how many keys there are saves growing in steps. */
  public KeyTable(int expectedKeys) {
    this.expectedKeys = expectedKeys;
  }

  /** One more than the highest number so far. */
  public int count() {
    return count;
  }

  public long retainedBytes() {
    return strings.retainedBytes()
        + internedByColumn.stream().mapToLong(EntryMemo::retainedBytes).sum()
        + steps.stream().mapToLong(step -> 8L * step.slots.length).sum();
  }

  /**
   * The most that the table and the arrays of one call take once it has numbered so many more rows,
   * which may all have new keys. A new table allocates next to nothing, so it can be asked too.
   *
   * @param key the types of the key's columns
   * @param stringBytes the bytes of the rows' strings in those columns
   */
  public long bytesAfter(List<ValueType> key, int rows, long stringBytes) {
    int stringColumns = Collections.frequency(key, ValueType.BYTES);
    int newStrings = (int) Math.min(Integer.MAX_VALUE, (long) stringColumns * rows);
    long bytes =
        (long) SCRATCH_BYTES_PER_ROW * rows
            // Entries come one at a time, so the pool may end at twice their size.
            + stringPool.bytesAfter(
                (int) Math.min(Integer.MAX_VALUE, 2L * newStrings), 2 * stringBytes)
            + 2 * strings.tableBytesAfter(newStrings)
            + internedByColumn.stream().mapToLong(EntryMemo::retainedBytes).sum()
            + 6L * newStrings;
    int words =
        key.size() == 1 && stringColumns == 1
            ? 0
            : key.size() + Collections.frequency(key, ValueType.WIDE);
    for (int step = 0; step < words; step++) {
      PairTable table = step < steps.size() ? steps.get(step) : null;
      long length = table == null ? PairTable.firstLength(expectedKeys) : table.slots.length;
      while ((table == null ? 0L : table.count) + rows >= length / 4) {
        length = PairTable.nextLength(length);
      }
      bytes += 8 * length;
    }
    return bytes;
  }

  /** The number of each row's key. */
  public int[] number(List<Column> key, int size) {
    int[] ids = new int[size];
    int step = 0;
    for (int c = 0; c < key.size(); c++) {
      if (c == internedByColumn.size()) {
        internedByColumn.add(new EntryMemo());
      }
      Column column = key.get(c);
      long[] values = column.values();
      switch (column.type()) {
        case LONG -> pair(step++, ids, values, column.nulls());
        case WIDE -> {
          long[] excess = column.excess();
          pair(step++, ids, values, column.nulls());
          pair(step++, ids, excess == null ? new long[size] : excess, null);
        }
        case DOUBLE -> {
          long[] words = new long[size];
          Arrays.setAll(words, i -> Column.orderedDouble(values[i]));
          pair(step++, ids, words, column.nulls());
        }
        case BYTES -> {
          int[] codes = intern(column, size, internedByColumn.get(c));
          if (key.size() == 1) {
            count = stringPool.count();
            return codes;
          }
          pair(step++, ids, Arrays.stream(codes).asLongStream().toArray(), null);
        }
      }
    }
    return ids;
  }

  /** Null is 0, which no string gets. */
  private int[] intern(Column column, int size, EntryMemo memo) {
    BytePool pool = column.pool();
    long[] codes = column.values();
    strings.expect(Math.min(size, pool.count()));
    int[] interned = memo.of(pool);
    int[] words = new int[size];
    for (int i = 0; i < size; i++) {
      int code = (int) codes[i];
      if (interned[code] == 0 && !column.isNull(i)) {
        interned[code] = strings.intern(pool, code);
      }
      words[i] = column.isNull(i) ? 0 : interned[code];
    }
    return words;
  }

  private void pair(int step, int[] ids, long[] words, boolean @Nullable [] nulls) {
    if (step == steps.size()) {
      steps.add(new PairTable(expectedKeys));
    }
    for (int i = 0; nulls != null && i < ids.length; i++) {
      ids[i] = nulls[i] ? ~ids[i] : ids[i];
    }
    PairTable table = steps.get(step);
    for (int done = 0; done < ids.length; ) {
      done = table.number(ids, words, done);
    }
    count = table.count;
  }

  /** Open addressing over pairs of longs: the word, then (earlier number << 32 | number + 1). */
  private static final class PairTable {
    private long[] slots;
    private int count;

    PairTable(int expectedKeys) {
      slots = new long[firstLength(expectedKeys)];
    }

    static int firstLength(int expectedKeys) {
      return 8 * Integer.highestOneBit(Math.max(64, expectedKeys + expectedKeys / 8));
    }

    static long nextLength(long length) {
      return length * (length < 1 << 18 ? 8 : 2);
    }

    /** Numbers rows until the table has to grow, and returns where it stopped. */
    int number(int[] ids, long[] words, int from) {
      if (count >= slots.length / 4) {
        grow();
      }
      long[] table = slots;
      int mask = table.length - 2;
      for (int i = from; i < ids.length; i++) {
        long word = words[i];
        int earlier = ids[i];
        int index = home(earlier, word) & mask;
        long tag;
        while ((tag = table[index + 1]) != 0
            && (table[index] != word || (int) (tag >> 32) != earlier)) {
          index = (index + 2) & mask;
        }
        if (tag != 0) {
          ids[i] = (int) tag - 1;
        } else {
          ids[i] = count++;
          table[index] = word;
          table[index + 1] = (long) earlier << 32 | count;
          if (count >= table.length / 4) {
            return i + 1;
          }
        }
      }
      return ids.length;
    }

    private static int home(int earlier, long word) {
      return (int) (Hashes.combine(earlier * 0xD6E8FEB86659FD93L, word) >>> 32);
    }

    private void grow() {
      long[] old = slots;
      slots = new long[Math.toIntExact(nextLength(old.length))];
      int mask = slots.length - 2;
      for (int i = 0; i < old.length; i += 2) {
        if (old[i + 1] != 0) {
          int index = home((int) (old[i + 1] >> 32), old[i]) & mask;
          while (slots[index + 1] != 0) {
            index = (index + 2) & mask;
          }
          slots[index] = old[i];
          slots[index + 1] = old[i + 1];
        }
      }
    }
  }
}
