package dev.mullion.exec.plan;

import dev.mullion.exec.node.RowOrderUse;
import dev.mullion.exec.topk.MullionTopK;
import dev.mullion.exec.window.MullionWindow;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;

/**
 * By default a window emits a large task's keys in an order that is not ascending, and declares no
 * ordering. This rule makes the keys ascend in four cases:
 *
 * <ul>
 *   <li>it saves a sort that Spark has put above the window;
 *   <li>an operator above numbers or samples the rows;
 *   <li>a later window of the same task breaks ties by that order;
 *   <li>the input arrives in that order, so that the window can stream.
 * </ul>
 */
final class UseWindowOrdering {
  private UseWindowOrdering() {}

  static SparkPlan deliverWhereUsed(SparkPlan plan) {
    return Plans.transformUp(plan, UseWindowOrdering::deliver);
  }

  @SuppressWarnings("ReferenceEquality") // A plan that is not changed is returned as it is.
  private static SparkPlan deliver(SparkPlan node) {
    if (node instanceof SortExec sort && !sort.global()) {
      SparkPlan ordered = withAscendingKeys(sort.child(), below -> true);
      return ordered != sort.child()
              && SortOrder.orderingSatisfies(ordered.outputOrdering(), sort.sortOrder())
          ? ordered
          : node;
    }
    if (node instanceof MullionTopK topK) {
      return Plans.inPlaceOf(node, topK.stoppingEarlyIfSorted());
    } else if (node instanceof MullionWindow window) {
      return streamIfSorted(window, below -> !window.groupsWithin(below));
    } else if (RowOrderUse.of(node) == RowOrderUse.STOPS_EARLY) {
      return Plans.mapChildren(node, UseWindowOrdering::streamWherePossible);
    }
    return RowOrderUse.of(node) == RowOrderUse.NUMBERS_ROWS
        ? Plans.mapChildren(node, child -> withAscendingKeys(child, below -> true))
        : node;
  }

  private static MullionWindow streamIfSorted(
      MullionWindow window, Predicate<MullionWindow> ascends) {
    SparkPlan input = withAscendingKeys(window.child(), ascends);
    SparkPlan allRows = input instanceof MullionTopK topK ? topK.child() : input;
    boolean streams =
        window.delivery() != MullionWindow.Delivery.MAY_SPLIT && window.canStream(allRows);
    return (MullionWindow)
        (streams
            ? Plans.mapChildren(
                window.delivering(MullionWindow.Delivery.KEYS_ASCEND), old -> allRows)
            : Plans.mapChildren(window, old -> input));
  }

  /** Beneath a limit, Spark's windows read no further than they must, and meet no later error. */
  private static SparkPlan streamWherePossible(SparkPlan node) {
    SparkPlan plan =
        node instanceof Exchange
            ? node
            : Plans.mapChildren(node, UseWindowOrdering::streamWherePossible);
    MullionWindow streamed =
        plan instanceof MullionWindow window ? streamIfSorted(window, below -> true) : null;
    return streamed != null && streamed.streams() ? streamed : plan;
  }

  private static SparkPlan withAscendingKeys(SparkPlan node, Predicate<MullionWindow> isSeen) {
    if (node instanceof MullionWindow window) {
      return window.keysAscend()
              || window.delivery() == MullionWindow.Delivery.MAY_SPLIT
              || !isSeen.test(window)
          ? window
          : window.delivering(MullionWindow.Delivery.KEYS_ASCEND);
    }
    return node instanceof Exchange
        ? node
        : Plans.mapChildren(node, child -> withAscendingKeys(child, isSeen));
  }
}
