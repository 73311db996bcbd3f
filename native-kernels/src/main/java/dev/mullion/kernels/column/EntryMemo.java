package dev.mullion.kernels.column;

import java.util.Arrays;

/**
 * A number for each entry of the pool that was seen last. A dictionary stays one pool for many
 * batches, so what derives from an entry is computed once.
 */
public final class EntryMemo {
  private long identity;
  private int[] numbers = new int[0];
  private int used;

  /** Whether {@code pool} is the one that was seen last, with the entries that it had. */
  boolean knows(BytePool pool) {
    return identity == pool.identity();
  }

  /** By code, for the caller to fill in. Zero where it has not. */
  public int[] of(BytePool pool) {
    if (!knows(pool)) {
      forget();
      identity = pool.identity();
    }
    used = pool.count();
    if (numbers.length < used) {
      numbers = Arrays.copyOf(numbers, used + used / 2);
    }
    return numbers;
  }

  void forget() {
    Arrays.fill(numbers, 0, used, 0);
    used = 0;
    identity = 0;
  }

  public long retainedBytes() {
    return 4L * numbers.length;
  }
}
