package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.NeedsGeneralPath;

/** Conversions between numbers, times and dates. */
public final class CastLoops {
  private CastLoops() {}

  /** Spark's functions differ in how they round a time before 1970. */
  public static ColumnFunction toSeconds(ColumnFunction timestamps) {
    return rows -> {
      Column column = timestamps.apply(rows);
      long[] micros = column.values();
      long[] seconds = new long[rows.size()];
      long signs = 0;
      for (int i = 0; i < seconds.length; i++) {
        seconds[i] = micros[i] / 1_000_000;
        signs |= micros[i];
      }
      if (signs < 0) {
        throw new NeedsGeneralPath();
      }
      return column.withValues(ValueType.LONG, seconds);
    };
  }

  public static Column toDoubles(Column integers, int size, double unit) {
    long[] values = integers.values();
    long[] bits = new long[size];
    for (int i = 0; i < size; i++) {
      bits[i] = Double.doubleToRawLongBits(values[i] / unit);
    }
    return integers.withValues(ValueType.DOUBLE, bits);
  }

  public static Column toDays(Column localMicros, int size) {
    long[] values = localMicros.values();
    long[] days = new long[size];
    for (int i = 0; i < size; i++) {
      days[i] = Math.floorDiv(values[i], LocalClock.MICROS_PER_DAY);
    }
    return localMicros.withValues(ValueType.LONG, days);
  }
}
