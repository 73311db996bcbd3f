package dev.mullion.kernels.partition;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Rows in memory, seen in their current order. The rows never move: a sort changes a permutation,
 * and a column is gathered when it is first read in that order.
 */
@SuppressWarnings("ReferenceEquality") // Orders that are the same share their array of row ids.
public final class SortedBatch implements LazyBatch {
  private record Defined(Column column, RowOrder order) {}

  private final RowSorter sorter;
  private final SliceCounters counters;
  private final int inputSize;
  private final Map<Integer, Column> byArrival = new HashMap<>();
  private final Map<Integer, Defined> defined = new HashMap<>();
  private final Map<List<SortKey>, RowOrder> earlierOrders = new HashMap<>();
  private final Map<RowOrder, int[]> inverses = new HashMap<>();
  private final Set<BytePool> pools = new HashSet<>();
  private final @Nullable Column[] gathered;
  private final LazyBatch arrival =
      new LazyBatch() {
        @Override
        public int size() {
          return inputSize;
        }

        @Override
        public Column column(int channel) {
          return byArrival.computeIfAbsent(channel, SortedBatch.this::toArrivalOrder);
        }
      };
  private RowOrder order;
  private long computedBytes;
  private List<SortKey> sortedBy = List.of();

  /**
   * Groups the rows of {@code input}. The groups ascend, so that their order is the same wherever
   * the input was cut.
   */
  SortedBatch(
      Batch input,
      int computedChannels,
      List<SortKey> groupKeys,
      RowSorter sorter,
      SliceCounters counters) {
    this.sorter = sorter;
    this.counters = counters;
    this.inputSize = input.size();
    this.gathered = new Column[input.columns().size() + computedChannels];
    for (int channel = 0; channel < input.columns().size(); channel++) {
      Column column = input.column(channel);
      byArrival.put(channel, column);
      if (column.type() == ValueType.BYTES) {
        pools.add(column.pool());
      }
    }
    long start = System.nanoTime();
    order = sorter.groupAscending(input, groupKeys);
    counters.sortNanos += System.nanoTime() - start;
  }

  @Override
  public int size() {
    return order.size();
  }

  @Override
  public Column column(int channel) {
    Column column = gathered[channel];
    if (column == null) {
      Defined own = defined.get(channel);
      column =
          own != null && own.order().rows() == order.rows()
              ? own.column()
              : arrival.column(channel).gather(order.rows(), size());
      gathered[channel] = column;
    }
    return column;
  }

  /** Gives a channel its values, which are in the current order. */
  public void define(int channel, Column column) {
    defined.put(channel, new Defined(column, order));
    if (column.type() == ValueType.BYTES && pools.add(column.pool())) {
      computedBytes += column.pool().retainedBytes();
    }
  }

  /** The memory of the strings and arrays that were defined, and are not those of the input. */
  public long computedBytes() {
    return computedBytes;
  }

  private Column toArrivalOrder(int channel) {
    Defined own = Objects.requireNonNull(defined.get(channel));
    return own.column().gather(inverses.computeIfAbsent(own.order(), this::invert), inputSize);
  }

  private int[] invert(RowOrder permutation) {
    int[] positions = new int[inputSize];
    int[] rows = permutation.rows();
    for (int i = 0; i < permutation.size(); i++) {
      positions[rows[i]] = i;
    }
    return positions;
  }

  /** Sorts each group, stably. Keys that the current order starts with are not sorted again. */
  public void sort(List<SortKey> keys) {
    int shared = 0;
    while (shared < Math.min(keys.size(), sortedBy.size())
        && keys.get(shared).equals(sortedBy.get(shared))) {
      shared++;
    }
    if (shared == keys.size()) {
      return;
    }
    RowOrder earlier = earlierOrders.get(keys);
    if (earlier != null && !earlier.hasTies(1 + keys.size())) {
      reorder(earlier);
    } else if (shared < sortedBy.size() || order.hasTies(1 + shared)) {
      long start = System.nanoTime();
      // Breaking the ties of the current order goes on with its sort.
      counters.sorts += shared == 0 || shared < sortedBy.size() ? 1 : 0;
      reorder(sorter.refine(order, 1 + shared, arrival, keys.subList(shared, keys.size())));
      counters.sortNanos += System.nanoTime() - start;
    }
    sortedBy = keys;
    earlierOrders.put(keys, order);
  }

  /** Sorts all rows, across groups. Nothing may be evaluated afterwards. */
  public void sortAcrossGroups(List<SortKey> keys) {
    reorder(sorter.refine(order, 0, arrival, keys));
  }

  /** The current order: level 0 is the group, and each key of the last sort is one further. */
  public RowOrder order() {
    return order;
  }

  /** The rows by the ids that {@link #order} holds. */
  public LazyBatch inArrivalOrder() {
    return arrival;
  }

  public void keep(int[] positions) {
    keep(order.select(positions, positions.length));
  }

  public void keepFirst(int count) {
    keep(order.prefix(count));
  }

  /** Keeps the groups before the one that holds {@code position}. */
  public void keepGroupsBefore(int position) {
    keepFirst(order.runStart(position, 1));
  }

  /** Keeps a subset of the current order. */
  public void keep(RowOrder subset) {
    earlierOrders.clear();
    reorder(subset);
  }

  private void reorder(RowOrder next) {
    if (next.rows() != order.rows()) {
      Arrays.fill(gathered, null);
    }
    order = next;
  }

  public Batch project(List<Integer> channels) {
    return new Batch(size(), channels.stream().map(this::column).toList());
  }
}
