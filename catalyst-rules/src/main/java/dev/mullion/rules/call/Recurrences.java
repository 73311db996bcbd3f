package dev.mullion.rules.call;

import dev.mullion.kernels.aggregate.EwmaKernel;
import dev.mullion.kernels.aggregate.SessionKernel;
import dev.mullion.kernels.api.SqlType;
import dev.mullion.kernels.function.NamedKernel;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.util.DateTimeConstants;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.unsafe.types.CalendarInterval;

/** Builds the calls of ewma and sessionize. */
public final class Recurrences {
  private Recurrences() {}

  public static Expression ewma(Arguments given) {
    List<Expression> arguments = given.values();
    if (arguments.size() != 2
        || !arguments.stream().allMatch(a -> KernelCalls.accepts(SqlType.DOUBLE, a.dataType()))) {
      throw given.mismatch("a number and a constant alpha");
    }
    Object alpha = given.constant(1, "alpha");
    double weight =
        alpha instanceof Decimal decimal
            ? decimal.toDouble()
            : alpha instanceof Number number ? number.doubleValue() : Double.NaN;
    if (!(weight > 0 && weight <= 1)) {
      throw given.invalid(1, "alpha", "a constant above 0 and at most 1");
    }
    return KernelCalls.unchecked(
        new NamedKernel(given.function(), new EwmaKernel(weight)),
        List.of(KernelCalls.cast(arguments.get(0), DataTypes.DoubleType), arguments.get(1)));
  }

  public static Expression sessionize(Arguments given) {
    List<Expression> arguments = given.values();
    if (arguments.size() < 2 || arguments.size() > 3 || !fitTogether(arguments)) {
      throw given.mismatch(
          "a timestamp or a date with one or two day-time intervals, or two or three integers");
    }
    Expression time = arguments.get(0);
    long unit = time.dataType() instanceof DateType ? DateTimeConstants.MICROS_PER_DAY : 1;
    SessionKernel kernel =
        new SessionKernel(
            distance(given, 1, "gap") / unit,
            arguments.size() == 2
                ? SessionKernel.UNLIMITED
                : distance(given, 2, "max_length") / unit);
    List<Expression> shown = new ArrayList<>(arguments);
    // Dates and timestamps are stored as integers already.
    shown.set(0, isTime(time.dataType()) ? time : KernelCalls.cast(time, DataTypes.LongType));
    return KernelCalls.unchecked(new NamedKernel(given.function(), kernel), shown);
  }

  private static boolean isTime(DataType type) {
    return type instanceof TimestampType
        || type instanceof TimestampNTZType
        || type instanceof DateType;
  }

  private static boolean fitTogether(List<Expression> arguments) {
    List<DataType> types = arguments.stream().map(Expression::dataType).toList();
    return isTime(types.get(0))
        ? types.stream()
            .skip(1)
            .allMatch(t -> t instanceof DayTimeIntervalType || t instanceof CalendarIntervalType)
        : types.stream().allMatch(IntegralType.class::isInstance);
  }

  /** An integer, or an interval in microseconds. */
  private static long distance(Arguments given, int index, String parameter) {
    Object value = given.constant(index, parameter);
    if (value instanceof CalendarInterval interval && interval.months == 0) {
      BigInteger micros =
          BigInteger.valueOf(interval.days)
              .multiply(BigInteger.valueOf(DateTimeConstants.MICROS_PER_DAY))
              .add(BigInteger.valueOf(interval.microseconds));
      if (micros.bitLength() >= Long.SIZE) {
        throw given.invalid(
            index,
            parameter,
            "from 0 to " + Long.MAX_VALUE / DateTimeConstants.MICROS_PER_DAY + " days");
      }
      value = micros;
    }
    if (value instanceof Number number && number.longValue() >= 0) {
      return number.longValue();
    }
    throw given.invalid(index, parameter, "a constant that is not negative and has no months");
  }
}
