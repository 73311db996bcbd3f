package dev.mullion.kernels.holistic;

/**
 * Defines the floating sum and average of a frame's distinct values, for the kernel and the general
 * path alike. Up to {@code foldLimit} values are added in order of first appearance. The sum of
 * more is exact, and rounded once. So the bits depend on the frame alone.
 */
public final class DistinctTotal {
  /** The {@code foldLimit} unless floats are strict. */
  public static final int FOLD_LIMIT = 64;

  private final boolean average;
  private final int foldLimit;
  private final ExactSum exact = new ExactSum();
  private double folded;
  private int count;

  public DistinctTotal(boolean average, int foldLimit) {
    this.average = average;
    this.foldLimit = foldLimit;
  }

  /** Takes a value that the frame did not hold. */
  public void add(double value) {
    exact.add(value);
    folded += value;
    count++;
  }

  /** Unless the frame is then empty, a total that {@link #folds} needs {@link #refold}. */
  void remove(double value) {
    exact.remove(value);
    folded = 0;
    count--;
  }

  boolean folds() {
    return count <= foldLimit;
  }

  /** {@code firstRows} starts with the row in which each value first appears, ascending. */
  void refold(long[] bits, int[] firstRows) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Double.longBitsToDouble(bits[firstRows[i]]);
    }
    folded = sum;
  }

  public boolean isEmpty() {
    return count == 0;
  }

  public double result() {
    double sum = folds() ? folded : exact.value();
    // Which NaN an addition gives depends on how the JVM compiled it.
    return Double.isNaN(sum) ? Double.NaN : average ? sum / count : sum;
  }
}
