package dev.mullion.kernels.column;

import java.util.Arrays;
import java.util.List;

/** Row hashes for routing keys and for checksums. Equal keys hash equally; none is stored. */
public final class Hashes {
  private static final long MULTIPLIER = 0x9E3779B97F4A7C15L;
  private static final long NULL_WORD = 0x2545F4914F6CDD1DL;

  private Hashes() {}

  /** Mixes a word into a hash. Both halves of the result depend on every bit of the word. */
  public static long combine(long hash, long word) {
    long mixed = hash ^ word;
    return mixed * MULTIPLIER + Math.multiplyHigh(mixed, MULTIPLIER);
  }

  /** Mixes the first {@code size} values of {@code column} into {@code hashes}. */
  public static void combine(Column column, int size, long[] hashes) {
    long[] values = column.values();
    switch (column.type()) {
      case LONG -> {
        for (int i = 0; i < size; i++) {
          hashes[i] = combine(hashes[i], values[i]);
        }
      }
      case WIDE -> {
        for (int i = 0; i < size; i++) {
          hashes[i] = combine(combine(hashes[i], values[i]), column.high(i));
        }
      }
      case DOUBLE -> {
        for (int i = 0; i < size; i++) {
          hashes[i] = combine(hashes[i], Column.orderedDouble(values[i]));
        }
      }
      case BYTES -> combineBytes(values, column.pool(), size, hashes);
    }
    markNulls(column, size, hashes);
  }

  private static void markNulls(Column column, int size, long[] hashes) {
    boolean[] nulls = column.nulls();
    if (nulls != null) {
      for (int i = 0; i < size; i++) {
        hashes[i] ^= nulls[i] ? NULL_WORD : 0;
      }
    }
  }

  private static void combineBytes(long[] codes, BytePool pool, int size, long[] hashes) {
    pool.rememberHashes(size);
    for (int i = 0; i < size; i++) {
      hashes[i] = combine(hashes[i], pool.hash((int) codes[i]));
    }
  }

  /** A sum of row hashes, which depends neither on the order of rows nor on their batching. */
  public static long checksum(List<Column> columns, int size) {
    long[] hashes = new long[size];
    Arrays.fill(hashes, MULTIPLIER);
    for (Column column : columns) {
      if (column.type() == ValueType.LONG) {
        mixIntegers(column, size, hashes);
      } else {
        combine(column, size, hashes);
      }
    }
    long sum = 0;
    for (long hash : hashes) {
      sum += mix(mix(hash, hash >>> 32), 0);
    }
    return sum;
  }

  /** Weaker than {@link #combine}, and in a shape that the JIT vectorises. */
  private static long mix(long hash, long word) {
    long mixed = (hash ^ word) * MULTIPLIER;
    return mixed ^ (mixed >>> 32);
  }

  private static void mixIntegers(Column column, int size, long[] hashes) {
    long[] values = column.values();
    for (int i = 0; i < size; i++) {
      hashes[i] = mix(hashes[i], values[i]);
    }
    markNulls(column, size, hashes);
  }
}
