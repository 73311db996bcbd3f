package dev.mullion.kernels.holistic;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.util.List;

/** Sorts the values of one column. */
final class ValueOrder {
  private ValueOrder() {}

  /** The rows by value, with nulls last. Equal values are runs at depth 2. */
  static RowOrder sort(Column values, int rows, boolean descending) {
    SortKey key = new SortKey(new ColumnFunction.Channel(0), descending, false, null);
    return new RowSorter()
        .refine(RowOrder.arrival(rows), 1, new Batch(rows, List.of(values)), List.of(key));
  }
}
