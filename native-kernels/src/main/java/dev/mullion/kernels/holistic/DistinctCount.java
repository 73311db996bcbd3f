package dev.mullion.kernels.holistic;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.sort.KeyTable;
import java.util.List;

/** The number of distinct combinations of the arguments, among rows in which none is null. */
public record DistinctCount() implements HolisticFunction {
  @Override
  public Column evaluate(List<Column> arguments, int rows, Bounds bounds) {
    KeyTable table = new KeyTable();
    int[] ids = table.number(arguments, rows);
    int[] counts = new int[table.count()];
    long[] results = new long[bounds.size()];
    Sweep sweep = new Sweep(arguments, rows, bounds);
    for (int i = 0, distinct = 0; i < results.length; i++) {
      sweep.moveTo(i);
      for (int row; (row = sweep.leaving()) >= 0; ) {
        distinct -= --counts[ids[row]] == 0 ? 1 : 0;
      }
      for (int row; (row = sweep.entering()) >= 0; ) {
        distinct += counts[ids[row]]++ == 0 ? 1 : 0;
      }
      results[i] = distinct;
    }
    return Column.of(ValueType.LONG, results);
  }
}
