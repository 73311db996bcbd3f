package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.Edge;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.sort.RowOrder;
import java.util.Arrays;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Rows in arrival order, and the order that brings each group's rows together. */
public final class Groups {
  private final LazyBatch rows;
  private final RowOrder order;
  private final int[] starts;
  private @Nullable Bounds bounds;

  Groups(LazyBatch rows, RowOrder order) {
    this.rows = rows;
    this.order = order;
    this.starts = order.runStarts(1);
  }

  static Groups one(Batch rows) {
    return new Groups(rows, RowOrder.arrival(rows.size()));
  }

  /** The same groups, with other columns. */
  Groups on(LazyBatch other) {
    return new Groups(other, order, starts, bounds());
  }

  private Groups(LazyBatch rows, RowOrder order, int[] starts, Bounds bounds) {
    this.rows = rows;
    this.order = order;
    this.starts = starts;
    this.bounds = bounds;
  }

  int count() {
    return starts.length - 1;
  }

  int size(int group) {
    return starts[group + 1] - starts[group];
  }

  int largest() {
    int largest = 0;
    for (int g = 0; g < count(); g++) {
      largest = Math.max(largest, size(g));
    }
    return largest;
  }

  /** The groups whose number of rows passes a test. */
  Groups whoseSize(IntPredicate test) {
    int[] positions = new int[order.size()];
    int count = 0;
    for (int g = 0; g < count(); g++) {
      for (int i = starts[g], end = test.test(size(g)) ? starts[g + 1] : i; i < end; i++) {
        positions[count++] = i;
      }
    }
    return new Groups(rows, order.select(positions, count));
  }

  LazyBatch rows() {
    return rows;
  }

  RowOrder order() {
    return order;
  }

  /** Where each group starts in {@link #order}, and then the number of rows. */
  int[] starts() {
    return starts;
  }

  /** A column with each group's rows together. */
  Column grouped(int channel) {
    return rows.column(channel).gather(order.rows(), order.size());
  }

  /** Each group as a frame, so that a window's kernel can evaluate it. */
  Bounds bounds() {
    if (bounds == null) {
      bounds = between(starts);
    }
    return bounds;
  }

  /** A frame from each start to the next. */
  static Bounds between(int[] starts) {
    return new Bounds(
        new Frame(new Edge.Unbounded(), new Edge.Unbounded()),
        Arrays.copyOf(starts, starts.length - 1),
        Arrays.copyOfRange(starts, 1, starts.length));
  }

  int[] firstRows() {
    int[] ids = order.rows();
    int[] first = new int[count()];
    for (int g = 0; g < first.length; g++) {
      first[g] = ids[starts[g]];
    }
    return first;
  }
}
