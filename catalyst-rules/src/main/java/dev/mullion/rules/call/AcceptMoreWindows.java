package dev.mullion.rules.call;

import dev.mullion.kernels.holistic.DistinctTotal;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Fields;
import dev.mullion.rules.compat.Scala;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Median;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Runs just before Spark checks an analyzed plan, and puts aggregates that it accepts in place of
 * DISTINCT and of a moving median. Spark's operator ignores the DISTINCT flag, so the flag must
 * never get past that check.
 */
public final class AcceptMoreWindows extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.resolveOperatorsUp(Scala.everywhere(AcceptMoreWindows::rewrite));
  }

  private static LogicalPlan rewrite(LogicalPlan node) {
    if (node instanceof Window && node.resolved()) {
      return node.mapExpressions(column ->
          Scala.transformUp(column, e -> e instanceof WindowExpression call ? accept(call) : e));
    } else if (node instanceof Aggregate && node.resolved()) {
      return node.mapExpressions(column -> Scala.transformUp(column, AcceptMoreWindows::inGroup));
    }
    return node;
  }

  /** A frame's call cannot merge, as a GROUP BY needs it to. */
  private static Expression inGroup(Expression node) {
    return node instanceof FrameCall call && call.aggregation() instanceof KernelAggregation kernel
        ? new GroupCall(call.children(), kernel, 0, 0)
        : node;
  }

  private static Expression accept(WindowExpression call) {
    if (!(call.windowFunction() instanceof AggregateExpression aggregate)) {
      return call;
    }
    AggregateFunction function = aggregate.aggregateFunction();
    if (aggregate.isDistinct() && takesDistinct(function)) {
      // Settled here, because Spark's own operator must follow the setting too.
      int foldLimit =
          Settings.of(SQLConf.get()).strictFloat() ? Integer.MAX_VALUE : DistinctTotal.FOLD_LIMIT;
      Aggregation distinct =
          new DistinctAggregation((DeclarativeAggregate) Fields.onRow(function), foldLimit);
      return with(call, aggregate, new FrameCall(function.children(), distinct));
    } else if (!aggregate.isDistinct() && function instanceof Median median && moves(call)) {
      return with(call, aggregate, (AggregateFunction) median.replacement());
    }
    return call;
  }

  private static boolean takesDistinct(AggregateFunction function) {
    return (function instanceof Count || function instanceof Sum || function instanceof Average)
        && Scala.<Expression>list(function.children()).stream()
            .allMatch(argument -> RowOrdering.isOrderable(argument.dataType()));
  }

  private static boolean moves(WindowExpression call) {
    return call.windowSpec().orderSpec().nonEmpty()
        || !(call.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
            && frame.frameType() instanceof RowFrame$
            && frame.isUnbounded());
  }

  /** The same window and FILTER, with another function and without DISTINCT. */
  static WindowExpression with(
      WindowExpression call, AggregateExpression aggregate, AggregateFunction function) {
    return new WindowExpression(
        function.toAggregateExpression(false, aggregate.filter()), call.windowSpec());
  }
}
