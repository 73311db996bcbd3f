package dev.mullion.rules.compat;

import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import scala.Option;

/** Catalyst calls that Java cannot spell, or that differ between Spark lines. */
public final class Shims {
  private Shims() {}

  public static boolean wrapsOnOverflow(Sum sum) {
    return ExpressionShims.evalMode(sum).equals(EvalMode.LEGACY());
  }

  public static boolean givesNullOnOverflow(Sum sum) {
    return ExpressionShims.evalMode(sum).equals(EvalMode.TRY());
  }

  public static Expression addInterval(
      Expression timestamp, Expression interval, Option<String> zone) {
    return ExpressionShims.addInterval(timestamp, interval, zone);
  }

  public static boolean isIntervalAddition(Expression expression) {
    return ExpressionShims.isIntervalAddition(expression);
  }

  /** Whether a RANGE frame on a date takes an interval of days. */
  public static boolean addsDaysToDates() {
    return !org.apache.spark.package$.MODULE$.SPARK_VERSION().startsWith("3.");
  }

  public static Alias alias(Expression value, String name, ExprId id) {
    return new Alias(value, name, id, Scala.seq(List.of()), Option.empty(), Scala.seq(List.of()));
  }

  /** The constructor has a further argument from Spark 4. */
  public static LogicalPlan aggregate(
      List<Expression> keys, List<NamedExpression> columns, LogicalPlan input) {
    return new org.apache.spark.sql.catalyst.dsl.package$plans$DslLogicalPlan(input)
        .groupBy(Scala.seq(keys), Scala.seq(columns.stream().map(Expression.class::cast).toList()));
  }

  /** Canonicalizes expressions, with each of {@code columns} known by its position. */
  public static UnaryOperator<Expression> numbering(List<Attribute> columns) {
    var positions =
        org.apache.spark.sql.catalyst.expressions.package$.MODULE$.AttributeSeq(Scala.seq(columns));
    return expression ->
        org.apache.spark.sql.catalyst.plans.QueryPlan.normalizeExpressions(expression, positions);
  }

  /** The default of lag or lead, whose accessor has the name of a Java keyword. */
  public static Expression defaultValue(FrameLessOffsetWindowFunction function) {
    return function.children().last();
  }
}
