package dev.mullion.rules.expression;

import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.expression.ArithmeticLoops;
import dev.mullion.kernels.expression.ArithmeticLoops.Operator;
import dev.mullion.kernels.expression.DecimalDivision;
import dev.mullion.kernels.expression.LocalClock;
import dev.mullion.kernels.expression.Operation;
import dev.mullion.rules.type.StorageType;
import java.math.BigInteger;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DateDiff;
import org.apache.spark.sql.catalyst.expressions.DateSub;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IntegralDivide;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Remainder;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** The operators on two columns that have a loop. */
final class Arithmetic {
  private Arithmetic() {}

  static boolean isTimestamp(DataType type) {
    return type instanceof TimestampType || type instanceof TimestampNTZType;
  }

  static @Nullable Operation of(Expression expression) {
    if (expression instanceof DateAdd add && add.days().dataType() instanceof IntegerType) {
      return ArithmeticLoops.integers(1, Integer.MAX_VALUE);
    } else if (expression instanceof DateDiff
        || (expression instanceof DateSub sub && sub.days().dataType() instanceof IntegerType)) {
      return ArithmeticLoops.integers(-1, Integer.MAX_VALUE);
    } else if (expression instanceof SubtractTimestamps difference) {
      return timestamps(difference);
    } else if ((expression instanceof IntegralDivide || expression instanceof Remainder)
        && expression.children().forall(operand -> operand.dataType() instanceof IntegralType)) {
      return ArithmeticLoops.division(expression instanceof Remainder);
    }
    Operator operator = operator(expression);
    if (operator == null) {
      return null;
    }
    DataType left = expression.children().head().dataType();
    DataType right = expression.children().last().dataType();
    DataType result = expression.dataType();
    if (result instanceof DecimalType decimal
        && left instanceof DecimalType x
        && right instanceof DecimalType y) {
      return decimals(operator, x, y, decimal);
    } else if (!left.equals(result) || !right.equals(result)) {
      return null;
    } else if (result instanceof DoubleType) {
      return ArithmeticLoops.doubles(operator);
    }
    return switch (StorageType.of(result)) {
      case INT -> integers(operator, Integer.MAX_VALUE);
      case LONG -> integers(operator, Long.MAX_VALUE);
      default -> null;
    };
  }

  private static @Nullable Operator operator(Expression expression) {
    if (expression instanceof Add) {
      return Operator.ADD;
    } else if (expression instanceof Subtract) {
      return Operator.SUBTRACT;
    } else if (expression instanceof Multiply) {
      return Operator.MULTIPLY;
    }
    return expression instanceof Divide ? Operator.DIVIDE : null;
  }

  private static @Nullable Operation timestamps(SubtractTimestamps difference) {
    DataType type = difference.left().dataType();
    if (!(difference.dataType() instanceof DayTimeIntervalType)
        || !isTimestamp(type)
        || !type.equals(difference.right().dataType())) {
      return null;
    }
    return ArithmeticLoops.timestampDifference(LocalClock.of(difference.zoneIdForType(type)));
  }

  private static @Nullable Operation decimals(
      Operator operator, DecimalType left, DecimalType right, DecimalType result) {
    int digits = result.scale() - left.scale() + right.scale();
    if (operator == Operator.DIVIDE && digits >= 0) {
      return new DecimalDivision(digits, result.precision(), StorageType.of(result).valueType());
    }
    if (operator == Operator.MULTIPLY && left.scale() + right.scale() == result.scale()) {
      BigInteger greatest = BigInteger.TEN.pow(result.precision()).subtract(BigInteger.ONE);
      return ArithmeticLoops.product(
          StorageType.of(result).valueType(),
          greatest.min(BigInteger.valueOf(Long.MAX_VALUE)).longValue());
    }
    return left.scale() == result.scale()
            && right.scale() == result.scale()
            && StorageType.of(result) == StorageType.DECIMAL
        ? sum(operator, BigInteger.TEN.pow(result.precision()).longValueExact() - 1)
        : null;
  }

  private static @Nullable Operation integers(Operator operator, long limit) {
    return operator == Operator.MULTIPLY
        ? ArithmeticLoops.product(ValueType.LONG, limit)
        : sum(operator, limit);
  }

  private static @Nullable Operation sum(Operator operator, long limit) {
    return switch (operator) {
      case ADD -> ArithmeticLoops.integers(1, limit);
      case SUBTRACT -> ArithmeticLoops.integers(-1, limit);
      case MULTIPLY, DIVIDE -> null;
    };
  }
}
