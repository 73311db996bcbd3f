package dev.mullion.kernels.group;

import dev.mullion.kernels.aggregate.MomentKernel;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import java.util.Arrays;
import java.util.List;

/**
 * What a variance is computed from: the count, the mean, and the sum of the squared distances from
 * it. They are the state and the result.
 */
public record Variance() implements GroupFunction {
  private static final MomentKernel KERNEL =
      new MomentKernel(MomentKernel.Statistic.SUM_OF_SQUARES, true);

  @Override
  public String name() {
    return "moments";
  }

  @Override
  public int width() {
    return 3;
  }

  @Override
  public boolean followsOrder() {
    return true;
  }

  @Override
  public boolean isCommutative() {
    return true;
  }

  @Override
  public boolean rounds() {
    return true;
  }

  @Override
  public List<Column> finish(Groups groups) {
    long[] counts = groups.grouped(0).values();
    long[] means = groups.grouped(1).values();
    long[] squares = groups.grouped(2).values();
    long[][] results = new long[width()][groups.count()];
    int[] starts = groups.starts();
    MomentKernel.State group = KERNEL.newState();
    MomentKernel.State row = KERNEL.newState();
    for (int g = 0; g < groups.count(); g++) {
      KERNEL.reset(group);
      for (int i = starts[g]; i < starts[g + 1]; i++) {
        double mean = Double.longBitsToDouble(means[i]);
        // An infinite value is NaN away from itself.
        double distance = Double.longBitsToDouble(squares[i]) + 0 * mean;
        KERNEL.merge(group, row.set(Double.longBitsToDouble(counts[i]), mean, distance, 0, 0));
      }
      results[0][g] = Double.doubleToRawLongBits(group.count());
      results[1][g] = Double.doubleToRawLongBits(group.mean());
      results[2][g] = Double.doubleToRawLongBits(group.sumOfSquares());
    }
    return Arrays.stream(results).map(words -> Column.of(ValueType.DOUBLE, words)).toList();
  }
}
