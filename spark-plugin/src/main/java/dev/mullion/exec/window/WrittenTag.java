package dev.mullion.exec.window;

import dev.mullion.rules.compat.Scala;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.execution.datasources.V1WriteCommand;
import org.apache.spark.sql.execution.datasources.v2.DataSourceV2Relation;

/** Marks the windows whose rows a command writes. Adaptive execution may see only its query. */
public final class WrittenTag {
  /** The value says whether the rows go to other files by their values. */
  private static final TreeNodeTag<Boolean> WRITTEN = new TreeNodeTag<>("mullion.written");

  private WrittenTag() {}

  public static void visit(LogicalPlan plan) {
    if (plan instanceof V2WriteCommand || plan instanceof DataWritingCommand) {

      mark(plan, !isUnpartitioned(plan));
    }
  }

  private static boolean isUnpartitioned(LogicalPlan command) {
    return command instanceof V1WriteCommand files
        ? files.partitionColumns().isEmpty() && files.bucketSpec().isEmpty()
        : command instanceof V2WriteCommand write
            && write.table() instanceof DataSourceV2Relation target
            && target.table().partitioning().length == 0;
  }

  public static boolean isWrittenUnpartitioned(LogicalPlan window) {
    return window.getTagValue(WRITTEN).exists(partitioned -> !partitioned);
  }

  static boolean isWritten(LogicalPlan window) {
    return window.getTagValue(WRITTEN).isDefined();
  }

  private static void mark(LogicalPlan node, boolean partitioned) {
    node.setTagValue(WRITTEN, partitioned);
    Scala.<LogicalPlan>list(node.children()).forEach(child -> mark(child, partitioned));
  }
}
