package dev.mullion.kernels.topk;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Capacity;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.sort.KeyTable;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Keeps the best rows of each key from a stream. Each key has a threshold, a word of the first
 * order key: rows beyond it are dropped before their payload is read. The others are buffered, and
 * a compaction now and then drops the ones that have been overtaken and raises the thresholds.
 */
public final class TopKFilter {
  /** A compaction that would leave a larger share of the rows leaves all. */
  private static final double WORTH_COPYING = 0.75;

  /** From here on, the rows of all keys take enough memory to be worth saving. */
  private static final int MANY_KEYS = 1 << 17;

  /** The row ids and words that a compaction, or the last sort, makes for each kept row. */
  private static final int SORT_BYTES_PER_ROW = 24;

  private final List<SortKey> groupKeys;
  private final List<SortKey> orderKeys;
  private final RankLimit limit;
  private final int minCompaction;
  private final KeyTable keys = new KeyTable();
  private final RowSorter sorter = new RowSorter();
  private final ThresholdFinder finder;

  private final BatchBuffer kept;
  private long[] thresholds = new long[0];
  private int[] groups = new int[0];
  private long[] words = new long[0];
  private int compactedSize;
  // Of the last batch, which stands for the next.
  private List<ValueType> keyTypes = List.of();
  private long keyBytes;

  /** The group keys must be hashable. */
  public TopKFilter(
      List<ValueType> types,
      List<SortKey> groupKeys,
      List<SortKey> orderKeys,
      RankLimit limit,
      int minCompaction) {
    this.groupKeys = groupKeys;
    this.orderKeys = orderKeys;
    this.limit = limit;
    this.finder = new ThresholdFinder(limit);
    this.minCompaction = minCompaction;
    this.kept = new BatchBuffer(types);
  }

  public int keyCount() {
    return keys.count();
  }

  /** The rows that the last compaction left. */
  public int compactedSize() {
    return compactedSize;
  }

  /** The memory to reserve before adding a batch of so many rows, and finishing. */
  public long bytesAfter(int rows) {
    long size = (long) kept.size() + rows;
    return kept.bytesAfter(rows)
        + keys.bytesAfter(keyTypes, rows, keyBytes)
        + 8 * Capacity.after(thresholds.length, (long) keys.count() + rows)
        + 12 * Capacity.after(words.length, size)
        + SORT_BYTES_PER_ROW * size;
  }

  public void add(LazyBatch batch) {
    int size = batch.size();
    List<Column> key = SortKey.columns(groupKeys, batch);
    keyTypes = key.stream().map(Column::type).toList();
    keyBytes = new Batch(size, key).maxStringBytes(size);
    int[] ids = keys.number(key, size);
    SortKey first = orderKeys.get(0);
    long[] offered = first.prefixes(first.value().apply(batch), size);
    if (thresholds.length < keys.count()) {
      int known = thresholds.length;
      thresholds = Arrays.copyOf(thresholds, 2 * keys.count());
      Arrays.fill(thresholds, known, thresholds.length, Long.MAX_VALUE);
    }
    long[] threshold = thresholds;
    if (limit.k() == 1) {
      for (int i = 0; i < size; i++) {
        threshold[ids[i]] = Math.min(threshold[ids[i]], offered[i]);
      }
    }
    int[] selected = new int[size];
    int count = 0;
    for (int i = 0; i < size; i++) {
      selected[count] = i;
      count += offered[i] <= threshold[ids[i]] ? 1 : 0;
    }
    int at = kept.size();
    if (groups.length < at + count) {
      groups = Arrays.copyOf(groups, 2 * (at + count));
      words = Arrays.copyOf(words, groups.length);
    }
    for (int i = 0; i < count; i++) {
      groups[at + i] = ids[selected[i]];
      words[at + i] = offered[selected[i]];
    }
    kept.appendSelected(batch, selected, count);
    // With k = 1 the thresholds are always exact, so compacting only saves memory.
    int growth = limit.k() == 1 && keys.count() < MANY_KEYS ? 4 : 2;
    if (kept.size()
        > Math.max(minCompaction, (long) growth * Math.max(compactedSize, keys.count()))) {
      compact();
    }
  }

  /** The best rows so far, in arrival order. Nothing may be added afterwards. */
  public Batch finish() {
    retain(ascending(withinLimit(raiseThresholds(withinThresholds()))));
    return kept.batch();
  }

  private void compact() {
    int[] live = withinThresholds();
    long roomy = 2L * limit.k() * keys.count();
    if (limit.k() > 1 || live.length > roomy) {
      RowOrder best = raiseThresholds(live);
      live = ascending(best.size() > roomy ? withinLimit(best) : best);
    }
    if (live.length < kept.size() * WORTH_COPYING) {
      retain(live);
    }
    compactedSize = kept.size();
  }

  private void retain(int[] rows) {
    kept.retain(rows);
    for (int i = 0; i < rows.length; i++) {
      groups[i] = groups[rows[i]];
      words[i] = words[rows[i]];
    }
  }

  private int[] withinThresholds() {
    int[] live = new int[kept.size()];
    int count = 0;
    for (int i = 0; i < live.length; i++) {
      live[count] = i;
      count += words[i] <= thresholds[groups[i]] ? 1 : 0;
    }
    return Arrays.copyOf(live, count);
  }

  /** Groups the rows, and leaves out those that are beyond the new thresholds. */
  private RowOrder raiseThresholds(int[] live) {
    int[] liveGroups = new int[live.length];
    Arrays.setAll(liveGroups, i -> groups[live[i]]);
    RowOrder grouped = RowOrder.grouped(liveGroups, live.length, keys.count());
    int[] ids = grouped.rows();
    Arrays.setAll(ids, i -> live[ids[i]]);
    return limit.k() == 1
        ? grouped
        : finder.keepWithinThresholds(
            grouped,
            grouped.runStarts(1),
            words,
            (row, threshold) -> thresholds[groups[row]] = threshold);
  }

  private int[] ascending(RowOrder order) {
    BitSet present = new BitSet(kept.size());
    for (int i = 0; i < order.size(); i++) {
      present.set(order.rows()[i]);
    }
    return present.stream().toArray();
  }

  /** Sorts the groups, for when rows tie on their first word. */
  private RowOrder withinLimit(RowOrder grouped) {
    RowOrder order = sorter.refine(grouped, 1, kept.batch(), orderKeys);
    Batch sized = new Batch(order.size(), List.of());
    int[] wanted =
        limit.wanted(
            new Region(sized, order.runStarts(1), () -> order.runStarts(RowOrder.TIED)), null);
    return order.select(wanted, wanted.length);
  }
}
