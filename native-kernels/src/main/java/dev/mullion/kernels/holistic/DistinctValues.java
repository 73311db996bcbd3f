package dev.mullion.kernels.holistic;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.sort.KeyTable;
import java.util.List;

/** The distinct values of a moving frame, each as the row in which it first appears. */
final class DistinctValues {
  private final Sweep sweep;
  private final int[] ids;
  private final int[] counts;
  private final int[] nextEqual;
  private final IntSet firstRows;
  private final int[] listed;
  private int lastRow = -1;

  /** {@code ids} numbers each row's value, below {@code idCount}. */
  DistinctValues(Column values, int[] ids, int idCount, Bounds bounds) {
    this.sweep = new Sweep(List.of(values), ids.length, bounds);
    this.ids = ids;
    counts = new int[idCount];
    nextEqual = new int[ids.length];
    firstRows = new IntSet(ids.length);
    listed = new int[idCount];
    int[] next = new int[idCount];
    for (int row = ids.length - 1; row >= 0; row--) {
      nextEqual[row] = next[ids[row]];
      next[ids[row]] = row;
    }
  }

  static DistinctValues of(Column values, int rows, Bounds bounds) {
    KeyTable table = new KeyTable();
    int[] ids = table.number(List.of(values), rows);
    return new DistinctValues(values, ids, table.count(), bounds);
  }

  /** Moves on to frame {@code i}, which need not be the next, and returns its number of values. */
  int list(int i) {
    sweep.moveTo(i);
    for (int row; (row = sweep.leaving()) >= 0; ) {
      firstRows.remove(row);
      if (--counts[ids[row]] > 0) {
        firstRows.add(nextEqual[row]);
      }
    }
    for (int row; (row = sweep.entering()) >= 0; lastRow = row) {
      if (counts[ids[row]]++ == 0) {
        firstRows.add(row);
      }
    }
    int count = 0;
    for (int row = firstRows.ceiling(0); row >= 0; row = firstRows.ceiling(row + 1)) {
      listed[count++] = row;
    }
    return count;
  }

  /** What {@link #list} found, ascending. */
  int[] rows() {
    return listed;
  }

  /** The last row with a value in a frame that has any. */
  int lastRow() {
    return lastRow;
  }
}
