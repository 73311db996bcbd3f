package dev.mullion.kernels.holistic;

import dev.mullion.kernels.api.RemovableKernel;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.function.ColumnInput;
import dev.mullion.kernels.function.ColumnOutput;
import dev.mullion.kernels.sort.KeyTable;
import java.io.Serializable;
import java.util.List;

/**
 * An exact sum or average of the distinct values.
 *
 * @param kernel must be able to remove any value, not only the earliest
 */
public record DistinctSum<S extends Serializable>(RemovableKernel<S> kernel, ValueType resultType)
    implements HolisticFunction {
  @Override
  public Column evaluate(List<Column> arguments, int rows, Bounds bounds) {
    KeyTable table = new KeyTable();
    int[] ids = table.number(arguments, rows);
    int[] counts = new int[table.count()];
    ColumnInput in = new ColumnInput(arguments, rows, false);
    ColumnOutput out = new ColumnOutput(resultType, bounds.size());
    Sweep sweep = new Sweep(arguments, rows, bounds);
    S state = kernel.newState();
    for (int i = 0; i < bounds.size(); i++) {
      if (!sweep.moveTo(i)) {
        out.repeat(i, i - 1);
        continue;
      }
      for (int row; (row = sweep.leaving()) >= 0; ) {
        if (--counts[ids[row]] == 0 && in.moveTo(row)) {
          kernel.remove(state, in);
        }
      }
      if (i > 0 && bounds.starts()[i] >= bounds.ends()[i - 1]) {
        // A kernel's proof that it cannot overflow may count values that have left.
        state = kernel.reset(state);
      }
      for (int row; (row = sweep.entering()) >= 0; ) {
        if (counts[ids[row]]++ == 0 && in.moveTo(row)) {
          kernel.add(state, in);
        }
      }
      kernel.result(state, out.at(i));
    }
    return out.column();
  }
}
