package dev.mullion.rules.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.expression.CastLoops;
import dev.mullion.kernels.expression.LocalClock;
import dev.mullion.kernels.expression.Shift;
import dev.mullion.rules.type.StorageType;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DecimalType$;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** The casts that have a loop. */
final class Casts {
  /** Up to here a double holds an integer exactly, so one division rounds as a decimal does. */
  private static final long MAX_EXACT = (1L << 52) - 1;

  private Casts() {}

  /** Turns the cast's operand into its result. */
  static @Nullable UnaryOperator<ColumnFunction> of(Cast cast) {
    DataType from = cast.child().dataType();
    DataType to = cast.dataType();
    if (to instanceof DoubleType && from instanceof IntegralType) {
      return operand -> rows -> CastLoops.toDoubles(operand.apply(rows), rows.size(), 1);
    } else if (to instanceof DoubleType && from instanceof DecimalType decimal) {
      double unit = Math.pow(10, decimal.scale());
      return StorageType.of(from) != StorageType.DECIMAL || decimal.scale() < 0
          ? null
          : operand ->
              rows ->
                  CastLoops.toDoubles(
                      new Shift(operand, 0, MAX_EXACT).apply(rows), rows.size(), unit);
    } else if (to instanceof DateType && Arithmetic.isTimestamp(from)) {
      LocalClock clock = LocalClock.of(cast.zoneIdForType(from));
      return operand ->
          rows -> CastLoops.toDays(clock.read(operand.apply(rows), rows.size()), rows.size());
    } else if (to instanceof LongType && from instanceof TimestampType) {
      return CastLoops::toSeconds;
    } else if (to instanceof DecimalType wider
        && from instanceof DecimalType narrow
        && wider.scale() == narrow.scale()
        && wider.precision() >= narrow.precision()) {
      return StorageType.of(from) == StorageType.DECIMAL ? asDecimal(to) : operand -> operand;
    } else if (to instanceof DecimalType whole
        && from instanceof IntegralType
        && whole.scale() == 0
        && whole.precision() >= DecimalType$.MODULE$.forType(from).precision()) {
      return asDecimal(to);
    }
    boolean sameWords =
        from instanceof IntegralType
            ? to instanceof LongType
            : from instanceof FloatType && to instanceof DoubleType;
    return sameWords ? operand -> operand : null;
  }

  /** The same words, which are the decimal's unscaled values. */
  private static UnaryOperator<ColumnFunction> asDecimal(DataType type) {
    return operand ->
        rows -> {
          Column column = operand.apply(rows);
          return column.withValues(StorageType.of(type).valueType(), column.values());
        };
  }
}
