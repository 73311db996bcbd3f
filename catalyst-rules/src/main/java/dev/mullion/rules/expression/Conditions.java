package dev.mullion.rules.expression;

import dev.mullion.kernels.expression.LogicLoops;
import dev.mullion.kernels.expression.Operation;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** The comparisons and logical operators that have a loop. */
final class Conditions {
  private Conditions() {}

  static @Nullable Operation of(Expression expression) {
    if (expression instanceof And || expression instanceof Or) {
      boolean isOr = expression instanceof Or;
      return (operands, size) -> LogicLoops.connect(isOr, operands.get(0), operands.get(1), size);
    } else if (expression instanceof Not) {
      return (operands, size) -> LogicLoops.not(operands.get(0), size);
    } else if (expression instanceof IsNull) {
      return (operands, size) -> LogicLoops.isNull(operands.get(0), size);
    } else if (expression instanceof IsNotNull) {
      return (operands, size) -> LogicLoops.not(LogicLoops.isNull(operands.get(0), size), size);
    } else if (expression instanceof EqualNullSafe && comparesPlainValues(expression)) {
      return (operands, size) -> LogicLoops.same(operands.get(0), operands.get(1), size);
    }
    int wanted = outcomes(expression);
    if (wanted == 0 || !comparesPlainValues(expression)) {
      return null;
    }
    return (operands, size) ->
        operands.stream()
            .skip(1)
            .map(other -> LogicLoops.compare(wanted, operands.get(0), other, size))
            .reduce((x, y) -> LogicLoops.connect(true, x, y, size))
            .orElseThrow();
  }

  private static int outcomes(Expression expression) {
    if (expression instanceof EqualTo || expression instanceof In) {
      return LogicLoops.EQUAL;
    } else if (expression instanceof LessThan) {
      return LogicLoops.LESS;
    } else if (expression instanceof LessThanOrEqual) {
      return LogicLoops.LESS | LogicLoops.EQUAL;
    } else if (expression instanceof GreaterThan) {
      return LogicLoops.GREATER;
    }
    return expression instanceof GreaterThanOrEqual ? LogicLoops.GREATER | LogicLoops.EQUAL : 0;
  }

  private static boolean comparesPlainValues(Expression comparison) {
    List<Expression> operands = Scala.list(comparison.children());
    DataType type = operands.get(0).dataType();
    return operands.size() > 1
        && StorageType.isPlainKey(type)
        && operands.stream().allMatch(operand -> operand.dataType().equals(type));
  }
}
