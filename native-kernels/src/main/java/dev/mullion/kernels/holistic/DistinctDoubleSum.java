package dev.mullion.kernels.holistic;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.function.ColumnOutput;
import dev.mullion.kernels.sort.KeyTable;
import java.util.List;

/**
 * The {@link DistinctTotal} of each frame. The first argument tells values apart, and the second is
 * the same values as doubles.
 */
public record DistinctDoubleSum(boolean average, int foldLimit) implements HolisticFunction {
  @Override
  public Column evaluate(List<Column> arguments, int rows, Bounds bounds) {
    KeyTable table = new KeyTable();
    int[] ids = table.number(arguments.subList(0, 1), rows);
    int[] counts = new int[table.count()];
    long[] bits = arguments.get(1).values();
    DistinctValues values = new DistinctValues(arguments.get(0), ids, table.count(), bounds);
    DistinctTotal total = new DistinctTotal(average, foldLimit);
    Sweep sweep = new Sweep(arguments, rows, bounds);
    // A frame that only grows loses all of its rows at once, at the end of a partition.
    boolean grows = bounds.frame().fromStart();
    ColumnOutput out = new ColumnOutput(ValueType.DOUBLE, bounds.size());
    for (int i = 0; i < bounds.size(); i++) {
      if (!sweep.moveTo(i)) {
        out.repeat(i, i - 1);
        continue;
      }
      for (int row; (row = sweep.leaving()) >= 0; ) {
        if (--counts[ids[row]] == 0) {
          total.remove(Double.longBitsToDouble(bits[row]));
        }
      }
      for (int row; (row = sweep.entering()) >= 0; ) {
        if (counts[ids[row]]++ == 0) {
          total.add(Double.longBitsToDouble(bits[row]));
        }
      }
      if (!grows && total.folds()) {
        values.list(i);
        total.refold(bits, values.rows());
      }
      if (total.isEmpty()) {
        out.at(i).setNull();
      } else {
        out.at(i).setDouble(total.result());
      }
    }
    return out.column();
  }
}
