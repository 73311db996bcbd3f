package dev.mullion.rules.expression;

import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.expression.DateLookup;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.GetDateField;
import org.apache.spark.sql.catalyst.expressions.LastDay;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.TruncDate;
import org.apache.spark.sql.types.DataTypes;

/** The functions of one date that have a loop: truncations, and fields such as the year. */
final class DateParts {
  private DateParts() {}

  static boolean includes(Expression node) {
    boolean known =
        node instanceof GetDateField
            || node instanceof LastDay
            || (node instanceof TruncDate trunc && trunc.format() instanceof Literal);
    return known && StorageType.of(node.dataType()) == StorageType.INT;
  }

  /** Spark's own expression computes each day once. */
  static ColumnFunction of(Expression node, ColumnFunction dates) {
    List<Expression> children = Scala.list(node.children());
    children.set(0, new BoundReference(0, DataTypes.DateType, false));
    Expression ofDay = node.withNewChildren(Scala.seq(children));
    return new DateLookup(dates, day -> evaluate(ofDay, day));
  }

  private static int evaluate(Expression ofDay, int day) {
    Object result;
    try {
      result = ofDay.eval(new GenericInternalRow(new Object[] {day}));
    } catch (RuntimeException e) {
      throw new NeedsGeneralPath();
    }
    if (result == null) {
      throw new NeedsGeneralPath();
    }
    return (Integer) result;
  }
}
