package dev.mullion.compare;

import java.io.Serializable;

/**
 * Sums of one fractional column that let two results be compared within a rounding error, without
 * pairing their rows.
 *
 * <p>The hash of a row's other columns picks a bucket and a sign for its value. If no value is off
 * by more than {@code e} times its size, no bucket's signed sum is off by more than {@code e} times
 * the bucket's magnitude. A wrong value, or a right one on the wrong row, moves a sum. Squares are
 * summed as well, since rows whose other columns are equal share a bucket and a sign.
 */
final class FractionSketch implements Serializable {
  private static final long serialVersionUID = 1;
  private static final int BUCKETS = 1024;

  /** Keeps a sum of squares finite. */
  private static final double MAX_SQUARE = 1e290;

  // The buckets of the values, then those of their squares.
  private final double[] signedSums = new double[2 * BUCKETS];
  private final double[] magnitudes = new double[2 * BUCKETS];
  private long exactHash;
  // Nulls, NaN and infinities, which no rounding excuses.
  private long specialHash;

  /** Adds a row's value, which is NaN for a null. */
  void add(long keyHash, long valueHash, double value) {
    long hash = ValueHash.combine(keyHash, valueHash);
    exactHash += hash;
    if (Double.isFinite(value)) {
      int bucket = (int) keyHash & (BUCKETS - 1);
      signedSums[bucket] += keyHash < 0 ? -value : value;
      magnitudes[bucket] += Math.abs(value);
      double square = Math.min(value * value, MAX_SQUARE);
      signedSums[BUCKETS + bucket] += keyHash < 0 ? -square : square;
      // Squaring doubles a relative error.
      magnitudes[BUCKETS + bucket] += 2 * square;
    } else {
      specialHash += hash;
    }
  }

  void merge(FractionSketch other) {
    exactHash += other.exactHash;
    specialHash += other.specialHash;
    for (int bucket = 0; bucket < signedSums.length; bucket++) {
      signedSums[bucket] += other.signedSums[bucket];
      magnitudes[bucket] += other.magnitudes[bucket];
    }
  }

  boolean isIdenticalTo(FractionSketch other) {
    return exactHash == other.exactHash;
  }

  boolean isWithin(double relativeError, FractionSketch other) {
    for (int bucket = 0; bucket < signedSums.length; bucket++) {
      double allowed = relativeError * magnitudes[bucket];
      double error = Math.abs(signedSums[bucket] - other.signedSums[bucket]);
      if (!(error <= allowed && Double.isFinite(allowed))) {
        return false;
      }
    }
    return specialHash == other.specialHash;
  }
}
