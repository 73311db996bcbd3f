package dev.mullion.exec.plan;

import dev.mullion.exec.window.MullionWindow;
import org.apache.spark.sql.execution.CollectLimitExec;
import org.apache.spark.sql.execution.LocalLimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Tells a window how many rows a LIMIT reads from each task. Spark evaluates only the frames of
 * those rows, and a whole slice of costly frames would take far longer.
 */
final class PushDownRowLimits {
  private PushDownRowLimits() {}

  static SparkPlan pushDown(SparkPlan plan) {
    return Plans.transformUp(
        plan,
        node -> {
          int rows = rowsRead(node);
          return rows <= 0 ? node : Plans.mapChildren(node, child -> limited(child, rows));
        });
  }

  /** Includes the rows that an OFFSET skips. Negative if there is no limit. */
  private static int rowsRead(SparkPlan node) {
    if (node instanceof CollectLimitExec collect) {
      return collect.limit();
    }
    return node instanceof LocalLimitExec local ? local.limit() : -1;
  }

  private static SparkPlan limited(SparkPlan node, int rows) {
    if (node instanceof MullionWindow window) {
      return window.stoppingAfter(rows);
    }
    return node instanceof ProjectExec
        ? Plans.mapChildren(node, child -> limited(child, rows))
        : node;
  }
}
