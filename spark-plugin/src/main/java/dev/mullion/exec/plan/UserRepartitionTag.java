package dev.mullion.exec.plan;

import dev.mullion.rules.compat.Scala;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;

/**
 * Marks the windows beneath a user's repartition by keys. Spark drops that repartition if the
 * window is partitioned by the same keys, so the window must keep each key in one task.
 */
final class UserRepartitionTag {
  /** The value says whether a join lies between the repartition and the window. */
  private static final TreeNodeTag<Boolean> TAG = new TreeNodeTag<>("mullion.userRepartition");

  private UserRepartitionTag() {}

  static void visit(LogicalPlan plan) {
    if (plan instanceof RepartitionByExpression repartition
        && repartition.partitionExpressions().nonEmpty()) {
      mark(plan, false);
    }
  }

  /** The side that a join broadcasts passes no partitioning on. */
  static boolean isSet(LogicalPlan window, boolean isBroadcast) {
    return window.getTagValue(TAG).exists(throughJoin -> !(throughJoin && isBroadcast));
  }

  private static void mark(LogicalPlan node, boolean throughJoin) {
    if (node instanceof Window) {
      node.setTagValue(TAG, throughJoin);
    }
    Scala.<LogicalPlan>list(node.children())
        .forEach(child -> mark(child, throughJoin || node instanceof Join));
  }
}
