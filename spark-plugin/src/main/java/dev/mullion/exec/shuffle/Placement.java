package dev.mullion.exec.shuffle;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.rows.Schema;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.EntryMemo;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;

/** The reducer of each row, exactly as Spark's hash partitioning places it. */
final class Placement {
  private static final int SEED = 42;

  private Placement() {}

  static Function<LazyBatch, int[]> of(Partitioning partitioning, ExpressionBinder binder) {
    if (!(partitioning instanceof HashPartitioning hash)) {
      return rows -> new int[rows.size()];
    }
    List<Expression> keys = Scala.list(hash.expressions());
    if (!keys.stream()
        .map(Expression::dataType)
        .allMatch(type ->
            StorageType.isPlainKey(type) && StorageType.of(type) != StorageType.WIDE_DECIMAL)) {
      ColumnFunction id =
          binder.partitionKeys(List.of(hash.partitionIdExpression())).get(0).value();
      return rows ->
          Arrays.stream(id.apply(rows).values(), 0, rows.size())
              .mapToInt(value -> (int) value)
              .toArray();
    }
    List<SortKey> bound = binder.partitionKeys(keys);
    StorageType[] layouts = Schema.of(keys).layouts();
    EntryMemo firstHashes = new EntryMemo();
    return rows -> {
      int[] hashes = new int[rows.size()];
      Arrays.fill(hashes, SEED);
      for (int k = 0; k < layouts.length; k++) {
        Column column = bound.get(k).value().apply(rows);
        boolean[] nulls = column.nulls();
        int[] before = nulls == null ? hashes : hashes.clone();
        mix(layouts[k], column, k == 0 ? firstHashes : null, hashes);
        for (int i = 0; nulls != null && i < hashes.length; i++) {
          hashes[i] = nulls[i] ? before[i] : hashes[i];
        }
      }
      floorMod(hashes, hash.numPartitions());
      return hashes;
    };
  }

  /** Only the first key has a {@code memo}, since a later one's hash depends on those before. */
  private static void mix(
      StorageType layout, Column column, @Nullable EntryMemo memo, int[] hashes) {
    long[] values = column.values();
    switch (layout) {
      case BOOLEAN, BYTE, SHORT, INT -> {
        for (int i = 0; i < hashes.length; i++) {
          hashes[i] = Murmur3_x86_32.hashInt((int) values[i], hashes[i]);
        }
      }
      case LONG, DECIMAL -> {
        for (int i = 0; i < hashes.length; i++) {
          hashes[i] = Murmur3_x86_32.hashLong(values[i], hashes[i]);
        }
      }
      case FLOAT -> {
        for (int i = 0; i < hashes.length; i++) {
          hashes[i] =
              Murmur3_x86_32.hashInt(
                  Float.floatToIntBits((float) Double.longBitsToDouble(values[i]) + 0.0f),
                  hashes[i]);
        }
      }
      case DOUBLE -> {
        for (int i = 0; i < hashes.length; i++) {
          hashes[i] =
              Murmur3_x86_32.hashLong(
                  Double.doubleToLongBits(Double.longBitsToDouble(values[i]) + 0.0), hashes[i]);
        }
      }
      case STRING, BINARY -> mixBytes(values, column.pool(), memo, hashes);
      case VOID, WIDE_DECIMAL, OPAQUE -> {}
    }
  }

  private static void mixBytes(
      long[] codes, BytePool pool, @Nullable EntryMemo memo, int[] hashes) {
    if (memo != null) {
      int[] byEntry = memo.of(pool);
      for (int i = 0; i < hashes.length; i++) {
        int code = (int) codes[i];
        if (byEntry[code] == 0) {
          byEntry[code] = hash(pool, code, SEED);
        }
        hashes[i] = byEntry[code];
      }
    } else {
      for (int i = 0; i < hashes.length; i++) {
        hashes[i] = hash(pool, (int) codes[i], hashes[i]);
      }
    }
  }

  private static int hash(BytePool pool, int code, int seed) {
    return Murmur3_x86_32.hashUnsafeBytes(
        pool.data(),
        (long) Platform.BYTE_ARRAY_OFFSET + pool.offset(code),
        pool.length(code),
        seed);
  }

  /** Without a division or an unpredictable branch per row. */
  private static void floorMod(int[] hashes, int divisor) {
    // The quotient is at most one too small or too large.
    long reciprocal = (1L << 32) / divisor;
    for (int i = 0; i < hashes.length; i++) {
      long remainder = hashes[i] - ((hashes[i] * reciprocal) >> 32) * divisor;
      remainder += (remainder >> 63) & divisor;
      remainder -= divisor;
      hashes[i] = (int) (remainder + ((remainder >> 63) & divisor));
    }
  }
}
