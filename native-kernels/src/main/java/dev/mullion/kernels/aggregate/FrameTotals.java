package dev.mullion.kernels.aggregate;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Exact totals of frames, each as the difference of two running totals. */
final class FrameTotals {
  private FrameTotals() {}

  /** The rows of each frame in which no argument is null. */
  static long[] counts(List<Column> arguments, int rows, Bounds bounds) {
    int[] starts = bounds.starts();
    int[] ends = bounds.ends();
    long[] present = null;
    for (Column argument : arguments) {
      boolean[] nulls = argument.nulls();
      if (nulls != null && present == null) {
        present = new long[rows];
        Arrays.fill(present, 1);
      }
      for (int i = 0; nulls != null && present != null && i < rows; i++) {
        present[i] &= nulls[i] ? 0 : 1;
      }
    }
    if (present != null) {
      return totals(present, rows, bounds);
    }
    long[] counts = new long[starts.length];
    for (int i = 0; i < counts.length; i++) {
      counts[i] = (long) ends[i] - starts[i];
    }
    return counts;
  }

  /** The sums, or null unless all values together have a magnitude below {@code limit}. */
  static @Nullable Column sums(
      Column argument, int rows, Bounds bounds, ValueType type, double limit) {
    long[] values = argument.values();
    long bits = 0;
    for (int i = 0; i < rows; i++) {
      bits |= values[i] ^ (values[i] >> 63);
    }
    return argument.excess() == null && (bits + 1.0) * rows < limit
        ? nullWhereEmpty(totals(values, rows, bounds), type, argument, rows, bounds)
        : null;
  }

  /** The results, with null for each frame that has no value of the argument. */
  static Column nullWhereEmpty(
      long[] results, ValueType type, Column argument, int rows, Bounds bounds) {
    long[] counts = counts(List.of(argument), rows, bounds);
    long empty = 0;
    for (long count : counts) {
      empty |= count - 1;
    }
    if (empty >= 0) {
      return Column.of(type, results);
    }
    ColumnBuffer column = new ColumnBuffer(type, results.length);
    long[] values = column.values();
    boolean[] nulls = column.nulls();
    for (int i = 0; i < results.length; i++) {
      nulls[i] = counts[i] == 0;
      values[i] = results[i] & (-counts[i] >> 63);
    }
    return column.column();
  }

  private static long[] totals(long[] values, int rows, Bounds bounds) {
    long[] before = new long[rows + 1];
    long total = 0;
    for (int i = 0; i < rows; i++) {
      total += values[i];
      before[i + 1] = total;
    }
    int[] starts = bounds.starts();
    int[] ends = bounds.ends();
    long[] totals = new long[starts.length];
    for (int i = 0; i < totals.length; i++) {
      totals[i] = before[ends[i]] - before[starts[i]];
    }
    return totals;
  }
}
