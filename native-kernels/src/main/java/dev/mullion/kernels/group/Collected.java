package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.kernels.holistic.CollectedList;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Each group's values as an array. The state is the sort keys, if any, and the value.
 *
 * @param keys the direction of each column that orders the array; with none it is in arrival order
 * @param value the column of the values, which may be one of the keys
 */
public record Collected(CollectedList list, List<Direction> keys, int value)
    implements GroupFunction {
  /** How one key sorts. */
  public record Direction(boolean descending, boolean nullsFirst) implements Serializable {}

  @Override
  public String name() {
    return keys.isEmpty() ? "collect-list" : "sorted-list";
  }

  @Override
  public int width() {
    return Math.max(keys.size(), value + 1);
  }

  @Override
  public boolean combines() {
    return false;
  }

  @Override
  public boolean followsOrder() {
    return true;
  }

  @Override
  public List<Column> finish(Groups groups) {
    RowOrder sorted = sort(groups.order(), groups.rows());
    return lists(
        groups.rows().column(value).gather(sorted.rows(), sorted.size()),
        sorted.size(),
        groups.bounds());
  }

  /** Sorts the rows of each group. */
  RowOrder sort(RowOrder groups, LazyBatch rows) {
    List<SortKey> order =
        IntStream.range(0, keys.size())
            .mapToObj(k ->
                new SortKey(
                    new ColumnFunction.Channel(k),
                    keys.get(k).descending(),
                    keys.get(k).nullsFirst(),
                    null))
            .toList();
    return keys.isEmpty() ? groups : new RowSorter().refine(groups, 1, rows, order);
  }

  List<Column> lists(Column values, int rows, Bounds groups) {
    try {
      return List.of(list.evaluate(List.of(values), rows, groups));
    } catch (NeedsGeneralPath e) {
      throw new IllegalStateException(
          "The list of one group exceeds 2 GB, which is Spark's limit for a value", e);
    }
  }
}
