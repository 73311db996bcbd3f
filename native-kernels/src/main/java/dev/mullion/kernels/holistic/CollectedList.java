package dev.mullion.kernels.holistic;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.function.ColumnOutput;
import java.io.Serializable;
import java.util.List;

/**
 * The values of the frame as an array.
 *
 * @param slotBytes the width of an element's type, or 8 for one of variable length
 */
public record CollectedList(int slotBytes, boolean skipsNulls)
    implements HolisticFunction, Serializable {
  @Override
  public Column evaluate(List<Column> arguments, int rows, Bounds bounds) {
    Column values = arguments.get(0);
    int[] kept = new int[rows + 1];
    int[] keptBefore = new int[rows + 1];
    for (int row = 0, count = 0; row < rows; row++) {
      kept[count] = row;
      count += skipsNulls && values.isNull(row) ? 0 : 1;
      keptBefore[row + 1] = count;
    }
    ArrayWriter array = new ArrayWriter(values, slotBytes);
    ColumnOutput out = new ColumnOutput(ValueType.BYTES, bounds.size());
    for (int i = 0; i < bounds.size(); i++) {
      if (bounds.repeats(i)) {
        out.repeat(i, i - 1);
      } else {
        array.write(kept, keptBefore[bounds.starts()[i]], keptBefore[bounds.ends()[i]], out.at(i));
      }
    }
    return out.column();
  }
}
