package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import java.time.ZoneId;
import java.util.function.LongUnaryOperator;

/**
 * Adds a day-time interval to timestamps. Days follow the local clock, so the sum is plain addition
 * only if the zone has the same offset that many days later; other rows get Spark's calculation.
 */
public final class ZonedShift implements ColumnFunction {
  private final Shift shift;
  private final ZoneId zone;
  private final LocalClock clock;
  private final LongUnaryOperator bySpark;

  /** {@code bySpark} adds the interval to one timestamp. */
  public ZonedShift(Shift shift, ZoneId zone, LongUnaryOperator bySpark) {
    this.bySpark = bySpark;
    this.shift = shift;
    this.zone = zone;
    this.clock = LocalClock.of(zone);
  }

  @Override
  public Column apply(LazyBatch rows) {
    long micros = shift.amount();
    long wholeDays = micros - micros % LocalClock.MICROS_PER_DAY;
    Column column = shift.operand().apply(rows);
    Column shifted = shift.apply(column, rows.size());
    if (wholeDays == 0 || zone.getRules().isFixedOffset()) {
      return shifted;
    }
    long[] from = column.values();
    long[] to = shifted.values();
    for (int i = 0; i < rows.size(); i++) {
      if (!column.isNull(i) && clock.offsetAt(from[i]) != clock.offsetAt(from[i] + wholeDays)) {
        to[i] = bySpark.applyAsLong(from[i]);
      }
    }
    return shifted;
  }
}
