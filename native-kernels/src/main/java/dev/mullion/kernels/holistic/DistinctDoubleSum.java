package dev.mullion.kernels.holistic;

import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.function.ColumnOutput;
import dev.mullion.kernels.sort.KeyTable;
import java.util.List;

/**
 * The floating sum or average of the distinct values. The first argument tells values apart, and
 * the second is the same values as doubles.
 *
 * <p>Frames that only grow, and those of up to {@code exactWidth} rows, add values in order of
 * first appearance. Others read a tree of partial sums, so that nothing is ever subtracted.
 */
public record DistinctDoubleSum(boolean average, int exactWidth) implements HolisticFunction {
  @Override
  public Column evaluate(List<Column> arguments, int rows, Bounds bounds) {
    KeyTable table = new KeyTable();
    int[] ids = table.number(arguments.subList(0, 1), rows);
    long[] bits = arguments.get(1).values();
    DistinctValues values = new DistinctValues(arguments.get(0), ids, table.count(), bounds);
    Total total = new Total(new Sweep(arguments, rows, bounds), ids, table.count(), bits);
    boolean grows = bounds.frame().fromStart();
    ColumnOutput out = new ColumnOutput(ValueType.DOUBLE, bounds.size());
    for (int i = 0; i < bounds.size(); i++) {
      if (bounds.repeats(i)) {
        out.repeat(i, i - 1);
      } else if (grows || bounds.ends()[i] - bounds.starts()[i] > exactWidth) {
        double sum = total.moveTo(i, grows);
        write(sum, total.distinct, out.at(i));
      } else {
        int count = values.list(i);
        double sum = 0;
        for (int j = 0; j < count; j++) {
          sum += Double.longBitsToDouble(bits[values.rows()[j]]);
        }
        write(sum, count, out.at(i));
      }
    }
    return out.column();
  }

  private void write(double sum, int count, Output out) {
    if (count == 0) {
      out.setNull();
    } else {
      out.setDouble(average ? sum / count : sum);
    }
  }

  /** The sum of one frame after another. */
  private static final class Total {
    private final Sweep sweep;
    private final int[] ids;
    private final long[] bits;
    private final int[] counts;
    // Rooted at 1, with a leaf for each value: zero if the frame lacks it.
    private final double[] tree;
    private double running;
    private int distinct;

    Total(Sweep sweep, int[] ids, int idCount, long[] bits) {
      this.sweep = sweep;
      this.ids = ids;
      this.bits = bits;
      counts = new int[idCount];
      tree = new double[2 * idCount];
    }

    double moveTo(int i, boolean grows) {
      sweep.moveTo(i);
      for (int row; (row = sweep.leaving()) >= 0; ) {
        // A frame that only grows loses all of its rows at once, at the end of a partition.
        running = 0;
        if (--counts[ids[row]] == 0) {
          distinct--;
          if (!grows) {
            setLeaf(ids[row], 0);
          }
        }
      }
      for (int row; (row = sweep.entering()) >= 0; ) {
        if (counts[ids[row]]++ == 0) {
          double value = Double.longBitsToDouble(bits[row]);
          distinct++;
          running += value;
          if (!grows) {
            setLeaf(ids[row], 0.0 + value);
          }
        }
      }
      return grows ? running : tree[1];
    }

    private void setLeaf(int id, double value) {
      double sum = value;
      for (int node = counts.length + id; node > 0; node >>>= 1) {
        tree[node] = sum;
        sum += tree[node ^ 1];
      }
    }
  }
}
