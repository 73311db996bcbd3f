package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** IF, CASE and coalesce. As in Spark, a branch is computed only for the rows that reach it. */
public record Branches(boolean isCoalesce, List<ColumnFunction> children, ValueType type)
    implements ColumnFunction {
  /** Each condition is followed by its value, and a last value may stand alone. */
  public static boolean isCondition(int child, int children) {
    return child % 2 == 0 && child + 1 < children;
  }

  @Override
  public Column apply(LazyBatch rows) {
    ColumnBuffer results = new ColumnBuffer(type, rows.size());
    int[] places = new int[rows.size()];
    Arrays.fill(places, -1);
    int[] open = IntStream.range(0, rows.size()).toArray();
    int[] taken = new int[rows.size()];
    int left = rows.size();
    for (int c = 0; c < children.size() && left > 0; c++) {
      Column column = children.get(c).apply(c == 0 ? rows : new Subset(rows, open, left));
      boolean isCondition = !isCoalesce && isCondition(c, children.size());
      int count = 0;
      int at = rows.size() - left;
      int[] positions = new int[left];
      for (int i = 0; i < left; i++) {
        int takes = isCondition ? (int) column.values()[i] : column.isNull(i) ? 0 : 1;
        int row = open[i];
        taken[count] = row;
        positions[count] = i;
        open[i - count] = row;
        count += takes;
      }
      left -= count;
      c += isCondition ? 1 : 0;
      results.put(
          at,
          isCondition
              ? children.get(c).apply(new Subset(rows, taken, count))
              : column.gather(positions, count),
          0,
          count);
      for (int i = 0; i < count; i++) {
        places[taken[i]] = at + i;
      }
    }
    return results.column().gatherOrNull(places, rows.size());
  }
}
