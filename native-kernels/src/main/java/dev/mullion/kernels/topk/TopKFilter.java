package dev.mullion.kernels.topk;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Rows;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.sort.KeyTable;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.util.Arrays;
import java.util.List;

/**
 * Keeps the best rows of each key from a stream. Each key has a bar, a word of the first order key:
 * rows beyond it are dropped before their payload is read. The others are buffered, and a
 * compaction now and then drops the ones that have been overtaken and raises the bars.
 */
public final class TopKFilter {
  /** A compaction that would leave a larger share of the rows leaves all. */
  private static final double WORTH_COPYING = 0.75;

  /** From here on, the rows of all keys take enough memory to be worth saving. */
  private static final int MANY_KEYS = 1 << 17;

  private final List<SortKey> groupKeys;
  private final List<SortKey> orderKeys;
  private final RankLimit limit;
  private final int minCompaction;
  private final KeyTable keys = new KeyTable(0);
  private final RowSorter sorter = new RowSorter();
  private final BarFinder finder;

  private BatchBuffer kept;
  private long[] bars = new long[0];
  private int[] groups = new int[0];
  private long[] words = new long[0];
  private int compactedSize;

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
    this.finder = new BarFinder(limit);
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

  public long retainedBytes() {
    return kept.retainedBytes() + keys.retainedBytes() + 8L * bars.length + 12L * words.length;
  }

  public void add(Rows batch) {
    int size = batch.size();
    int[] ids = keys.number(SortKey.columns(groupKeys, batch), size);
    SortKey first = orderKeys.get(0);
    long[] offered = first.prefixes(first.value().apply(batch), size);
    if (bars.length < keys.count()) {
      int known = bars.length;
      bars = Arrays.copyOf(bars, 2 * keys.count());
      Arrays.fill(bars, known, bars.length, Long.MAX_VALUE);
    }
    long[] bar = bars;
    if (limit.k() == 1) {
      for (int i = 0; i < size; i++) {
        bar[ids[i]] = Math.min(bar[ids[i]], offered[i]);
      }
    }
    int[] selected = new int[size];
    int count = 0;
    for (int i = 0; i < size; i++) {
      selected[count] = i;
      count += offered[i] <= bar[ids[i]] ? 1 : 0;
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
    // With k = 1 the bars are always exact, so compacting only saves memory.
    int growth = limit.k() == 1 && keys.count() < MANY_KEYS ? 4 : 2;
    if (kept.size()
        > Math.max(minCompaction, (long) growth * Math.max(compactedSize, keys.count()))) {
      compact();
    }
  }

  /** The best rows so far, each key's in order. Nothing may be added afterwards. */
  public Batch finish() {
    RowOrder best = withinLimit(withinBars());
    return kept.batch().gather(best.rows(), best.size());
  }

  private void compact() {
    RowOrder best = withinBars();
    if (best.size() > 2L * limit.k() * keys.count()) {
      best = withinLimit(best);
    }
    if (best.size() < kept.size() * WORTH_COPYING) {
      Batch all = kept.batch();
      kept = new BatchBuffer(all.types());
      kept.appendSelected(all, best.rows(), best.size());
      int[] bestGroups = new int[groups.length];
      long[] bestWords = new long[words.length];
      for (int i = 0; i < best.size(); i++) {
        bestGroups[i] = groups[best.rows()[i]];
        bestWords[i] = words[best.rows()[i]];
      }
      groups = bestGroups;
      words = bestWords;
    }
    compactedSize = kept.size();
  }

  /** Raises the bars, and groups the rows that are within them. */
  private RowOrder withinBars() {
    int[] live = new int[kept.size()];
    int[] liveGroups = new int[kept.size()];
    int count = 0;
    for (int i = 0; i < live.length; i++) {
      live[count] = i;
      liveGroups[count] = groups[i];
      count += words[i] <= bars[groups[i]] ? 1 : 0;
    }
    RowOrder grouped = RowOrder.grouped(liveGroups, count, keys.count());
    int[] ids = grouped.rows();
    for (int i = 0; i < count; i++) {
      ids[i] = live[ids[i]];
    }
    return finder.keepWithinBars(
        grouped, grouped.runStarts(1), words, (row, bar) -> bars[groups[row]] = bar);
  }

  /** Sorts the groups, for when rows tie on their first word. */
  private RowOrder withinLimit(RowOrder grouped) {
    RowOrder order = sorter.refine(grouped, 1, kept.batch(), orderKeys);
    Batch sized = new Batch(order.size(), List.of());
    int[] wanted =
        limit.wanted(
            new Region(sized, sized, 0, order.runStarts(1), () -> order.runStarts(RowOrder.TIED)),
            null);
    return order.select(wanted, wanted.length);
  }
}
