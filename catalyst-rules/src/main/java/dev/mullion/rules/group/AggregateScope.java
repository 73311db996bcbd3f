package dev.mullion.rules.group;

import dev.mullion.rules.Rewrite;
import dev.mullion.rules.compat.Scala;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ArraySort;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortArray;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Union;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Which aggregates are Mullion's business: those beside a window, and windows written as GROUP BY.
 */
public final class AggregateScope {
  /** Plans are made from the top, so an operator marks the aggregates that feed it. */
  private static final TreeNodeTag<Rewrite> FEEDS = new TreeNodeTag<>("mullion.feeds");

  private AggregateScope() {}

  /**
   * Marks the aggregates whose rows reach {@code plan} through no join and no shuffle of the
   * user's.
   */
  public static void markBeneath(LogicalPlan plan, Rewrite reason) {
    for (LogicalPlan child : Scala.<LogicalPlan>list(plan.children())) {
      mark(child, reason);
      if (passesRowsOn(child)) {
        markBeneath(child, reason);
      }
    }
  }

  /** Makes the node Mullion's business, if it is an aggregate. */
  public static void mark(LogicalPlan node, Rewrite reason) {
    if (node instanceof Aggregate && node.getTagValue(FEEDS).isEmpty()) {
      node.setTagValue(FEEDS, reason);
    }
  }

  private static boolean passesRowsOn(LogicalPlan node) {
    return node instanceof Project
        || node instanceof Filter
        || node instanceof Aggregate
        || node instanceof Expand
        || node instanceof Union
        || node instanceof Window
        || node instanceof WindowGroupLimit;
  }

  /**
   * Why Mullion should run the aggregate, or null if it is left alone.
   *
   * @param unwrap gives the plan that a finished query stage stands for
   */
  public static @Nullable Rewrite reason(
      Aggregate aggregate, Set<Rewrite> disabled, UnaryOperator<LogicalPlan> unwrap) {
    // Without keys Spark's generated code keeps up with the scan.
    if (aggregate.isStreaming() || aggregate.groupingExpressions().isEmpty()) {
      return null;
    }
    return Stream.of(
            Scala.orNull(aggregate.getTagValue(FEEDS)),
            readsWindow(aggregate, unwrap) ? Rewrite.AGGREGATE_ABOVE_WINDOW : null,
            aggregate.expressions().exists(column -> column.exists(AggregateScope::isOrdered))
                ? Rewrite.ORDERED_AGGREGATE
                : null)
        .filter(reason -> reason != null && !disabled.contains(reason))
        .findFirst()
        .orElse(null);
  }

  private static boolean readsWindow(LogicalPlan node, UnaryOperator<LogicalPlan> unwrap) {
    return node instanceof Window
        || (passesRowsOn(node)
            && node.children().exists(child -> readsWindow(unwrap.apply(child), unwrap)));
  }

  private static boolean isOrdered(Expression node) {
    if (node instanceof SortArray || node instanceof ArraySort) {
      return node.children().head() instanceof AggregateExpression call
          && call.aggregateFunction() instanceof CollectList;
    } else if (!(node instanceof AggregateExpression call)) {
      return false;
    } else {
      AggregateFunction function = call.aggregateFunction();
      // Spark writes several DISTINCT aggregates as filtered firsts.
      return function instanceof MaxMinBy
          || Selections.isTopK(function)
          || (Selections.isListagg(function)
              && function.children().exists(SortOrder.class::isInstance))
          || ((function instanceof First || function instanceof Last) && call.filter().isEmpty())
          || ((function instanceof Max || function instanceof Min)
              && function.dataType() instanceof StructType);
    }
  }
}
