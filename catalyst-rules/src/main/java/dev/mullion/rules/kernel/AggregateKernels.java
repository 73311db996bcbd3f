package dev.mullion.rules.kernel;

import dev.mullion.kernels.aggregate.BitKernel;
import dev.mullion.kernels.aggregate.CountKernel;
import dev.mullion.kernels.aggregate.DecimalSumKernel;
import dev.mullion.kernels.aggregate.DoubleSumKernel;
import dev.mullion.kernels.aggregate.ExtremeKernel;
import dev.mullion.kernels.aggregate.LongSumKernel;
import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.ExtremeRow;
import dev.mullion.kernels.function.Fold;
import dev.mullion.kernels.function.Pick;
import dev.mullion.rules.call.OwnCall;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.type.StorageType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAndAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitOrAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitXorAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.MinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** The kernels for Spark's aggregate functions. */
public final class AggregateKernels {
  /** Floating results match Spark's bit for bit on frames of up to this many rows. */
  private static final int EXACT_FLOAT_WIDTH = 64;

  private AggregateKernels() {}

  public static @Nullable Choice choose(AggregateFunction function, boolean strictFloat) {
    return choose(function, strictFloat ? Integer.MAX_VALUE : EXACT_FLOAT_WIDTH);
  }

  static @Nullable Choice choose(AggregateFunction function, int floatWidth) {
    if (function instanceof OwnCall call) {
      return OwnKernels.choose(call, floatWidth);
    } else if (function instanceof TypedImperativeAggregate) {
      return HolisticKernels.choose(function);
    } else if (function instanceof Count count) {
      List<Expression> children = Scala.list(count.children());
      List<Expression> nullable =
          children.stream()
              .filter(c -> !(c instanceof Literal literal && literal.value() != null))
              .toList();
      return new Choice(
          "count", new Fold<>(new CountKernel(), ValueType.LONG, Fold.ANY_GROUPING), nullable);
    } else if (function instanceof Sum sum) {
      return sum(sum, floatWidth);
    } else if (function instanceof Average average) {
      return average(average, floatWidth);
    } else if (function instanceof Min min) {
      return extreme(min.child(), false);
    } else if (function instanceof Max max) {
      return extreme(max.child(), true);
    } else if (function instanceof First first) {
      return new Choice("pick", new Pick(1, false, first.ignoreNulls()), List.of(first.child()));
    } else if (function instanceof Last last) {
      return new Choice("pick", new Pick(1, true, last.ignoreNulls()), List.of(last.child()));
    } else if (function instanceof MinBy || function instanceof MaxBy) {
      MaxMinBy by = (MaxMinBy) function;
      return extremeRow(List.of(by.valueExpr(), by.orderingExpr()), by instanceof MaxBy);
    } else if (function instanceof BitAndAgg and) {
      return bits(and, BitKernel.Operator.AND);
    } else if (function instanceof BitOrAgg or) {
      return bits(or, BitKernel.Operator.OR);
    } else if (function instanceof BitXorAgg xor) {
      return bits(xor, BitKernel.Operator.XOR);
    }
    return MomentKernels.choose(function, floatWidth);
  }

  private static @Nullable Choice sum(Sum sum, int floatWidth) {
    DataType type = sum.dataType();
    List<Expression> arguments = List.of(sum.child());
    if (type instanceof DecimalType decimal) {
      return exact("decimal-sum", DecimalSumKernel.sum(decimal.precision()), type, arguments);
    } else if (type instanceof DoubleType) {
      return new Choice(
          "double-sum",
          new Fold<>(new DoubleSumKernel(false), ValueType.DOUBLE, floatWidth),
          List.of(asDouble(sum.child())));
    } else if (type instanceof LongType || type instanceof AnsiIntervalType) {
      boolean wraps = type instanceof LongType && Shims.wrapsOnOverflow(sum);
      long limit = wraps ? LongSumKernel.WRAPS : greatest(type);
      return exact("long-sum", new LongSumKernel(limit, false), type, arguments);
    }
    return null;
  }

  private static long greatest(DataType type) {
    return StorageType.of(type) == StorageType.INT ? Integer.MAX_VALUE : Long.MAX_VALUE;
  }

  private static @Nullable Choice average(Average average, int floatWidth) {
    if (average.dataType() instanceof DecimalType result
        && average.child().dataType() instanceof DecimalType input) {
      int sumPrecision = ((DecimalType) average.sumDataType()).precision();
      return exact(
          "decimal-avg",
          DecimalSumKernel.average(
              sumPrecision, result.precision(), result.scale() - input.scale()),
          result,
          List.of(average.child()));
    } else if (average.dataType() instanceof DoubleType) {
      // Doubles add so few small integers exactly, in any grouping.
      boolean exact =
          floatWidth == EXACT_FLOAT_WIDTH
              && average.child().dataType() instanceof IntegralType integer
              && integer.defaultSize() <= Integer.BYTES;
      return new Choice(
          "double-avg",
          new Fold<>(
              new DoubleSumKernel(true), ValueType.DOUBLE, exact ? Fold.ANY_GROUPING : floatWidth),
          List.of(asDouble(average.child())));
    } else if (average.dataType() instanceof AnsiIntervalType interval) {
      return exact(
          "long-avg",
          new LongSumKernel(greatest(interval), true),
          interval,
          List.of(average.child()));
    }
    return null;
  }

  private static @Nullable Choice extreme(Expression value, boolean greatest) {
    ValueType type = StorageType.of(value.dataType()).valueType();
    if (type == ValueType.LONG || type == ValueType.DOUBLE) {
      return exact(
          "extreme",
          new ExtremeKernel(greatest, type == ValueType.DOUBLE),
          value.dataType(),
          List.of(value));
    }
    return extremeRow(List.of(value), greatest);
  }

  private static @Nullable Choice extremeRow(List<Expression> arguments, boolean greatest) {
    return StorageType.isPlainKey(arguments.get(arguments.size() - 1).dataType())
        ? new Choice("extreme-row", new ExtremeRow(greatest), arguments)
        : null;
  }

  private static Choice bits(BitAggregate function, BitKernel.Operator operator) {
    return exact("bits", new BitKernel(operator), function.dataType(), List.of(function.child()));
  }

  /** For arithmetic that gives the same result however it is grouped. */
  private static Choice exact(
      String name, FrameKernel<?> kernel, DataType result, List<Expression> arguments) {
    return new Choice(
        name, new Fold<>(kernel, StorageType.of(result).valueType(), Fold.ANY_GROUPING), arguments);
  }

  static Expression asDouble(Expression number) {
    return number.dataType() instanceof DoubleType
        ? number
        : new Cast(number, DataTypes.DoubleType, Option.empty());
  }
}
