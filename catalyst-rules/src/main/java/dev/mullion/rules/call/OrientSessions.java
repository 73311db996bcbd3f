package dev.mullion.rules.call;

import dev.mullion.kernels.aggregate.SessionKernel;
import dev.mullion.kernels.function.NamedKernel;
import dev.mullion.rules.compat.Scala;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnaryMinus;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;

/** Tells each call of sessionize which way time runs. A call is built without its OVER clause. */
public final class OrientSessions extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(
        Scala.everywhere(node ->
            node instanceof Window window && node.resolved()
                ? node.mapExpressions(column -> Scala.transformUp(column, e -> orient(e, window)))
                : node));
  }

  private static Expression orient(Expression expression, Window window) {
    if (expression instanceof WindowExpression over
        && over.windowFunction() instanceof RecurrenceCall call
        && call.aggregation() instanceof KernelAggregation aggregation
        && aggregation.kernel().kernel() instanceof SessionKernel kernel
        && window.orderSpec().nonEmpty()) {
      SessionKernel oriented =
          new SessionKernel(
              kernel.gap(), kernel.maxLength(), descends(call.children().head(), window));
      return new WindowExpression(
          KernelCalls.unchecked(
              new NamedKernel(aggregation.name(), oriented), Scala.list(call.children())),
          over.windowSpec());
    }
    return expression;
  }

  /** Follows the first sort key that shares a column with the time, or else the first of all. */
  private static boolean descends(Expression argument, Window window) {
    Map<ExprId, Expression> definitions = definitions(window);
    Expression time = inline(argument, definitions);
    List<SortOrder> order = Scala.list(window.orderSpec());
    for (SortOrder key : order) {
      Expression value = inline(key.child(), definitions);
      if (value.references().intersect(time.references()).nonEmpty()) {
        return key.isAscending() == (isNegated(value) != isNegated(time));
      }
    }
    return !order.get(0).isAscending();
  }

  /** The analyzer has moved computed arguments and keys beneath the windows. */
  private static Map<ExprId, Expression> definitions(Window window) {
    if (window.child() instanceof Window lower) {
      return definitions(lower);
    }
    Map<ExprId, Expression> definitions = new HashMap<>();
    for (Expression column : Scala.<Expression>list(window.child().expressions())) {
      if (column instanceof Alias alias) {
        definitions.put(alias.exprId(), alias.child());
      }
    }
    return definitions;
  }

  private static Expression inline(Expression value, Map<ExprId, Expression> definitions) {
    return Scala.transformUp(
        value,
        e -> e instanceof Attribute column ? definitions.getOrDefault(column.exprId(), e) : e);
  }

  private static boolean isNegated(Expression value) {
    return value instanceof UnaryMinus minus
        ? !isNegated(minus.child())
        : value instanceof Cast cast && isNegated(cast.child());
  }
}
