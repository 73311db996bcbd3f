package dev.mullion.rules.call;

import dev.mullion.kernels.api.RecurrenceKernel;
import dev.mullion.kernels.api.SqlType;
import dev.mullion.kernels.function.NamedKernel;
import dev.mullion.rules.compat.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import scala.Option;

/** Builds the call of a kernel from the arguments that a query gives it. */
public final class KernelCalls {
  private KernelCalls() {}

  public static Expression of(NamedKernel kernel, Arguments given) {
    SqlType[] types = kernel.signature().arguments();
    List<Expression> arguments = given.values();
    if (arguments.size() != types.length || !accepts(types, arguments)) {
      throw given.mismatch(
          Arrays.stream(types).map(SqlType::name).collect(Collectors.joining(", ", "(", ")")));
    }
    return unchecked(
        kernel,
        IntStream.range(0, types.length)
            .mapToObj(i -> cast(arguments.get(i), KernelAggregation.sparkType(types[i])))
            .toList());
  }

  /** The first arguments have the kernel's types. Any others only show in plans and names. */
  static Expression unchecked(NamedKernel kernel, List<Expression> arguments) {
    Aggregation aggregation = new KernelAggregation(kernel);
    return kernel.kernel() instanceof RecurrenceKernel
        ? new RecurrenceCall(Scala.seq(arguments), aggregation)
        : new FrameCall(Scala.seq(arguments), aggregation);
  }

  static Expression cast(Expression value, DataType type) {
    return value.dataType().equals(type)
        ? value
        : new Cast(value, type, Option.apply(SQLConf.get().sessionLocalTimeZone()));
  }

  private static boolean accepts(SqlType[] types, List<Expression> arguments) {
    return IntStream.range(0, types.length)
        .allMatch(i -> accepts(types[i], arguments.get(i).dataType()));
  }

  static boolean accepts(SqlType wanted, DataType given) {
    return given instanceof NullType
        || switch (wanted) {
          case BIGINT -> given instanceof IntegralType;
          case DOUBLE -> given instanceof NumericType;
          case STRING -> given instanceof StringType;
          case TIMESTAMP -> given instanceof TimestampType || given instanceof TimestampNTZType;
          case BOOLEAN, DATE, BINARY -> given.equals(KernelAggregation.sparkType(wanted));
        };
  }
}
