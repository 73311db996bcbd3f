package dev.mullion.exec.rows;

import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.Wide;
import java.math.BigDecimal;
import java.util.Arrays;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Single values, between columns and Spark's forms of them. Generated code calls these too. */
public final class Values {
  private static final long MAX_COMPACT = 999_999_999_999_999_999L;

  private Values() {}

  /** Copies bytes from Spark's memory into a new entry, and returns its code. */
  public static int readBytes(@Nullable Object base, long offset, int length, BytePool pool) {
    if (base instanceof byte[] bytes) {
      return pool.add(bytes, (int) (offset - Platform.BYTE_ARRAY_OFFSET), length);
    }
    int code = pool.allocate(length);
    Platform.copyMemory(
        base, offset, pool.data(), (long) Platform.BYTE_ARRAY_OFFSET + pool.offset(code), length);
    return code;
  }

  /** Reads an unscaled decimal in two's complement, its highest byte first. */
  public static void readWide(
      @Nullable Object base, long offset, int length, ColumnBuffer column, int row) {
    long low = Platform.getByte(base, offset);
    long high = low >> 63;
    for (int i = 1; i < length; i++) {
      high = high << 8 | low >>> 56;
      low = low << 8 | (Platform.getByte(base, offset + i) & 0xFF);
    }
    column.setWide(row, high, low);
  }

  public static UTF8String string(Column column, int row) {
    BytePool pool = column.pool();
    int code = (int) column.values()[row];
    return UTF8String.fromBytes(pool.data(), pool.offset(code), pool.length(code));
  }

  public static byte[] binary(Column column, int row) {
    BytePool pool = column.pool();
    int code = (int) column.values()[row];
    return Arrays.copyOfRange(
        pool.data(), pool.offset(code), pool.offset(code) + pool.length(code));
  }

  public static Decimal wideDecimal(Column column, int row, int precision, int scale) {
    long low = column.values()[row];
    long high = column.high(row);
    // Decimal's arithmetic on a long assumes at most 18 digits, on either side of the point.
    if (high == low >> 63
        && low <= MAX_COMPACT
        && low >= -MAX_COMPACT
        && scale >= 0
        && scale <= Decimal.MAX_LONG_DIGITS()) {
      return Decimal.createUnsafe(low, precision, scale);
    }
    return Decimal.apply(new BigDecimal(Wide.toBigInteger(high, low), scale), precision, scale);
  }
}
