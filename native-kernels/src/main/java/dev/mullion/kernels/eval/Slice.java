package dev.mullion.kernels.eval;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.Rows;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.kernels.topk.RankLimit;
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
final class Slice implements Rows {
  private record Defined(Column column, RowOrder order) {}

  private final RowSorter sorter;
  private final Counters counters;
  private final int inputSize;
  private final Map<Integer, Column> byArrival = new HashMap<>();
  private final Map<Integer, Defined> defined = new HashMap<>();
  private final Map<List<SortKey>, RowOrder> earlierOrders = new HashMap<>();
  private final Map<RowOrder, int[]> inverses = new HashMap<>();
  private final Set<BytePool> pools = new HashSet<>();
  private final @Nullable Column[] gathered;
  private final Rows arrival =
      new Rows() {
        @Override
        public int size() {
          return inputSize;
        }

        @Override
        public Column column(int slot) {
          return byArrival.computeIfAbsent(slot, Slice.this::toArrivalOrder);
        }
      };
  private RowOrder order;
  private long computedBytes;
  private List<SortKey> sortedBy = List.of();

  /**
   * Groups the rows of {@code input} by the program's group keys. The groups ascend, so that their
   * order is the same wherever the input was cut.
   */
  Slice(Batch input, Program program, RowSorter sorter, Counters counters) {
    this.sorter = sorter;
    this.counters = counters;
    this.inputSize = input.size();
    this.gathered = new Column[program.types().size()];
    for (int slot = 0; slot < program.inputs(); slot++) {
      Column column = input.column(slot);
      byArrival.put(slot, column);
      if (column.type() == ValueType.BYTES) {
        pools.add(column.pool());
      }
    }
    long start = System.nanoTime();
    order = sorter.groupAscending(input, program.groupKeys());
    counters.sortNanos += System.nanoTime() - start;
    counters.largestSlice = Math.max(counters.largestSlice, inputSize);
  }

  @Override
  public int size() {
    return order.size();
  }

  @Override
  public Column column(int slot) {
    Column column = gathered[slot];
    if (column == null) {
      Defined own = defined.get(slot);
      column =
          own != null && own.order().rows() == order.rows()
              ? own.column()
              : arrival.column(slot).gather(order.rows(), size());
      gathered[slot] = column;
    }
    return column;
  }

  /** Gives a slot its values, which are in the current order. */
  void define(int slot, Column column) {
    defined.put(slot, new Defined(column, order));
    if (column.type() == ValueType.BYTES && pools.add(column.pool())) {
      computedBytes += column.pool().retainedBytes();
    }
  }

  /** The memory of the strings and arrays that were defined, and are not those of the input. */
  long computedBytes() {
    return computedBytes;
  }

  private Column toArrivalOrder(int slot) {
    Defined own = Objects.requireNonNull(defined.get(slot));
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
  void sort(List<SortKey> keys) {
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
  void sortAcrossGroups(List<SortKey> keys) {
    reorder(sorter.refine(order, 0, arrival, keys));
  }

  /** Drops rows that cannot be within {@code limit} once the groups are sorted by {@code key}. */
  void prune(RankLimit limit, SortKey key) {
    RowOrder pruned = limit.prune(order, arrival, key, size() / 4);
    if (pruned.size() < size()) {
      keep(pruned);
    }
  }

  void keep(int[] positions) {
    keep(order.select(positions, positions.length));
  }

  void keepFirst(int count) {
    keep(order.prefix(count));
  }

  /** Keeps the groups before the one that holds {@code position}. */
  void keepGroupsBefore(int position) {
    keepFirst(order.runStart(position, 1));
  }

  private void keep(RowOrder subset) {
    earlierOrders.clear();
    reorder(subset);
  }

  private void reorder(RowOrder next) {
    if (next.rows() != order.rows()) {
      Arrays.fill(gathered, null);
    }
    order = next;
  }

  /** The step's partitions and peer groups, once the rows are sorted for it. */
  Region region(Program.Step step) {
    RowOrder sorted = order;
    int depth = 1 + step.partitionKeys().size();
    return new Region(
        this, sorted.runStarts(depth), () -> sorted.runStarts(depth + step.orderKeys().size()));
  }

  Batch project(List<Integer> slots) {
    return new Batch(size(), slots.stream().map(this::column).toList());
  }
}
