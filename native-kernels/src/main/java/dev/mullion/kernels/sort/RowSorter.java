package dev.mullion.kernels.sort;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of row ids. Each key is one or more words in signed order; the rows are sorted by
 * the first word, and only runs that are still tied go on to the next, so a tie-breaking key costs
 * nothing where there are no ties.
 */
public final class RowSorter {
  /** A string's word is this many bytes, then a byte with the length that is left, up to 8. */
  private static final int BYTES_PER_WORD = 7;

  /** With fewer rows than this in a group, hashing them first saves nothing. */
  private static final int ROWS_PER_GROUP = 2;

  /** As the number of pivots: every row is one. */
  private static final int ALL_ROWS = Integer.MAX_VALUE;

  private enum Word {
    NULL_FLAG,
    HIGH_HALF,
    LOW_HALF,
    SIGNED,
    DOUBLE,
    BYTES
  }

  private final WordSorter wordSorter = new WordSorter();
  private long[] words = new long[0];
  private IntPairs tied = new IntPairs();
  private IntPairs stillTied = new IntPairs();
  private IntPairs longerStrings = new IntPairs();
  private int[] rows = new int[0];
  private char[] levels = new char[0];
  private int pivots;
  private int lastGroupCount;

  /** Brings equal keys together, in arrival order. The groups come in no particular order. */
  public RowOrder group(LazyBatch source, List<SortKey> keys) {
    if (keys.isEmpty() || !SortKey.allHashable(keys)) {
      return sortGroups(source, keys);
    }
    int[] groups = number(SortKey.columns(keys, source), source.size());
    return RowOrder.grouped(groups, source.size(), lastGroupCount);
  }

  /** As {@link #group}, with the groups in ascending order of their keys. */
  public RowOrder groupAscending(LazyBatch source, List<SortKey> keys) {
    int size = source.size();
    if (keys.isEmpty() || !SortKey.allHashable(keys) || lastGroupCount > size / ROWS_PER_GROUP) {
      RowOrder sorted = sortGroups(source, keys);
      lastGroupCount = keys.isEmpty() ? lastGroupCount : sorted.runCount(1);
      return sorted;
    }
    // Hashing all rows and sorting one of each group is faster than sorting all.
    List<Column> columns = SortKey.columns(keys, source);
    int[] groups = number(columns, size);
    int[] oneOfEach = new int[lastGroupCount];
    for (int i = 0; i < size; i++) {
      oneOfEach[groups[i]] = i;
    }
    int[] ascending =
        sortGroups(
                new Batch(size, columns).gather(oneOfEach, oneOfEach.length),
                IntStream.range(0, keys.size()).mapToObj(k -> keys.get(k).on(k)).toList())
            .rows();
    return RowOrder.grouped(groups, size, ascending);
  }

  private RowOrder sortGroups(LazyBatch source, List<SortKey> keys) {
    RowOrder arrival = RowOrder.arrival(source.size());
    PackedKey packed =
        keys.size() > 1 && keys.stream().allMatch(key -> !key.descending() && key.nullsFirst())
            ? PackedKey.of(SortKey.columns(keys, source), source.size())
            : null;
    if (packed != null) {
      return sort(
          arrival,
          0,
          new Batch(source.size(), List.of(packed.column())),
          List.of(SortKey.ascending(0)),
          0,
          ALL_ROWS);
    }
    return keys.isEmpty() ? arrival : sort(arrival, 0, source, keys, 0, ALL_ROWS);
  }

  private int[] number(List<Column> keys, int size) {
    List<Column> numbers =
        keys.size() == 1 ? keys : keys.stream().map(key -> asNumbers(key, size)).toList();
    PackedKey packed = PackedKey.of(numbers, size);
    if (packed != null && packed.isDense()) {
      int[] groups = new int[size];
      lastGroupCount = packed.numberDensely(groups);
      return groups;
    }
    KeyTable table = new KeyTable(Math.min(lastGroupCount, size));
    int[] groups = table.number(packed == null ? numbers : List.of(packed.column()), size);
    lastGroupCount = table.count();
    return groups;
  }

  /** Strings as numbers that are equal where they are. */
  private static Column asNumbers(Column key, int size) {
    if (key.type() != ValueType.BYTES) {
      return key;
    }
    int[] codes = new KeyTable().number(List.of(key), size);
    long[] numbers = new long[size];
    for (int i = 0; i < size; i++) {
      numbers[i] = codes[i];
    }
    return Column.of(ValueType.LONG, numbers);
  }

  /**
   * Sorts each run of {@code order} that agrees on {@code depth} levels. The keys become the levels
   * from {@code depth} on, and rows that tie on all of them keep their order.
   */
  public RowOrder refine(RowOrder order, int depth, LazyBatch source, List<SortKey> keys) {
    return sort(order, depth, source, keys, 1, ALL_ROWS);
  }

  /**
   * Places every row among the first {@code pivots} rows, by searching. The keys are the levels
   * from 1 on. Rows that no pivot separates are not sorted, and count as tied.
   */
  public RowOrder placeAmong(int pivots, LazyBatch source, List<SortKey> keys) {
    return sort(RowOrder.arrival(source.size()), 1, source, keys, 1, pivots);
  }

  private RowOrder sort(
      RowOrder order,
      int depth,
      LazyBatch source,
      List<SortKey> keys,
      int levelStep,
      int pivotRows) {
    pivots = pivotRows;
    RowOrder sorted = order.copy(depth);
    rows = sorted.rows();
    levels = sorted.levels();
    int size = sorted.size();
    if (words.length < size) {
      words = new long[size + size / 4];
    }
    tied.clear();
    for (int from = 0, to; from < size; from = to) {
      to = sorted.runEnd(from, RowOrder.TIED);
      if (to - from > 1) {
        tied.add(from, to);
      }
    }
    for (int k = 0; k < keys.size() && tied.size() > 0; k++) {
      SortKey key = keys.get(k);
      sortBy(key, key.value().apply(source), (char) (depth + k * levelStep));
    }
    return sorted;
  }

  private void sortBy(SortKey key, Column column, char level) {
    if (column.nulls() != null) {
      pass(Word.NULL_FLAG, column, key.nullsFirst() ? -1L : 0L, level);
    }
    SortKey.OpaqueOrder opaqueOrder = key.opaqueOrder();
    if (opaqueOrder != null) {
      sortOpaque(opaqueOrder, column, key.descending() ? -1 : 1, level);
    } else if (column.excess() != null) {
      pass(Word.HIGH_HALF, column, key.flip(), level);
      pass(Word.LOW_HALF, column, key.flip(), level);
    } else {
      Word word =
          switch (column.type()) {
            case LONG, WIDE -> Word.SIGNED;
            case DOUBLE -> Word.DOUBLE;
            case BYTES -> Word.BYTES;
          };
      pass(word, column, key.flip(), level);
    }
  }

  /** Sorts the tied runs by one word, or by all the words of a string. */
  private void pass(Word word, Column column, long flip, char level) {
    stillTied.clear();
    Column strings = word == Word.BYTES ? column : null;
    // One byte of a common prefix stays, to tell the prefix itself from an empty string.
    int common = strings == null ? 0 : Math.max(0, column.pool().commonPrefix() - 1);
    for (int skipped = common; tied.size() > 0; skipped += BYTES_PER_WORD) {
      longerStrings.clear();
      for (int run = 0; run < tied.size(); run++) {
        load(word, column, flip, skipped, tied.from(run), tied.to(run));
      }
      for (int run = 0; run < tied.size(); run++) {
        if (pivots != ALL_ROWS) {
          searchPivots(tied.from(run), tied.to(run));
        }
        wordSorter.sort(words, rows, tied.from(run), tied.to(run));
        split(tied.from(run), tied.to(run), level, strings, skipped + BYTES_PER_WORD);
      }
      IntPairs done = tied;
      tied = longerStrings;
      longerStrings = done;
    }
    keepStillTied();
  }

  /** Replaces each word of a run with its place: odd at a pivot's word, even between two. */
  private void searchPivots(int from, int to) {
    long[] places = words;
    // The sort is stable, so a run starts with its pivots.
    int end = from;
    while (end < to && rows[end] < pivots) {
      end++;
    }
    long[] sorted = Arrays.stream(places, from, end).sorted().distinct().toArray();
    for (int i = from; i < to; i++) {
      long word = places[i];
      int low = 0;
      for (int span = sorted.length; span > 1; span -= span >>> 1) {
        int middle = low + (span >>> 1);
        low = sorted[middle] <= word ? middle : low;
      }
      places[i] = 2L * low + 1 + (word > sorted[low] ? 1 : 0) - (word < sorted[low] ? 1 : 0);
    }
  }

  private void keepStillTied() {
    IntPairs done = tied;
    tied = stillTied;
    stillTied = done;
  }

  private void load(Word word, Column column, long flip, int skipped, int from, int to) {
    long[] out = words;
    int[] ids = rows;
    long[] values = column.values();
    switch (word) {
      case SIGNED, LOW_HALF -> {
        long mask = word == Word.SIGNED ? flip : flip ^ Long.MIN_VALUE;
        for (int i = from; i < to; i++) {
          out[i] = values[ids[i]] ^ mask;
        }
      }
      case DOUBLE -> {
        for (int i = from; i < to; i++) {
          out[i] = Column.orderedDouble(values[ids[i]]) ^ flip;
        }
      }
      case BYTES -> {
        BytePool pool = column.pool();
        for (int i = from; i < to; i++) {
          out[i] = bytesWord(pool, (int) values[ids[i]], skipped) ^ flip;
        }
      }
      case NULL_FLAG -> {
        for (int i = from; i < to; i++) {
          out[i] = (column.isNull(ids[i]) ? 1 : 0) ^ flip;
        }
      }
      case HIGH_HALF -> {
        for (int i = from; i < to; i++) {
          out[i] = column.high(ids[i]) ^ flip;
        }
      }
    }
  }

  static long bytesWord(BytePool pool, int code, int skipped) {
    int left = Math.max(0, pool.length(code) - skipped);
    long bytes = pool.word(pool.offset(code + 1) - left, Math.min(left, BYTES_PER_WORD));
    return (Long.reverseBytes(bytes) | Math.min(left, BYTES_PER_WORD + 1)) ^ Long.MIN_VALUE;
  }

  /**
   * Marks where the words of a sorted run change, and queues the runs of equal words.
   *
   * @param strings the column if it is of strings, of which {@code compared} bytes are done
   */
  private void split(int from, int to, char level, @Nullable Column strings, int compared) {
    long[] sorted = words;
    char[] marks = levels;
    int start = from;
    for (int i = from + 1; i <= to; i++) {
      if (i == to || sorted[i] != sorted[i - 1]) {
        if (i - start > 1 && rows[start] < pivots) {
          boolean goesOn =
              strings != null
                  && strings.pool().length((int) strings.values()[rows[start]]) > compared;
          (goesOn ? longerStrings : stillTied).add(start, i);
        }
        if (i < to) {
          marks[i] = level;
        }
        start = i;
      }
    }
  }

  private void sortOpaque(SortKey.OpaqueOrder order, Column column, int sign, char level) {
    long[] codes = column.values();
    BytePool pool = column.pool();
    // Nulls are in runs of their own by now, and share a code, so the order never sees one.
    IntBinaryOperator comparator =
        (a, b) ->
            codes[a] == codes[b]
                ? 0
                : sign * Integer.signum(order.compare(pool, (int) codes[a], (int) codes[b]));
    int[] spare = new int[rows.length];
    stillTied.clear();
    for (int run = 0; run < tied.size(); run++) {
      int from = tied.from(run);
      int to = tied.to(run);
      mergeSort(comparator, spare, from, to);
      words[from] = 0;
      for (int i = from + 1; i < to; i++) {
        words[i] = words[i - 1] - comparator.applyAsInt(rows[i - 1], rows[i]);
      }
      split(from, to, level, null, 0);
    }
    keepStillTied();
  }

  private void mergeSort(IntBinaryOperator comparator, int[] spare, int from, int to) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    mergeSort(comparator, spare, from, middle);
    mergeSort(comparator, spare, middle, to);
    if (comparator.applyAsInt(rows[middle - 1], rows[middle]) <= 0) {
      return;
    }
    System.arraycopy(rows, from, spare, from, middle - from);
    for (int left = from, right = middle, out = from; left < middle; out++) {
      boolean takeLeft = right == to || comparator.applyAsInt(spare[left], rows[right]) <= 0;
      rows[out] = takeLeft ? spare[left++] : rows[right++];
    }
  }
}
