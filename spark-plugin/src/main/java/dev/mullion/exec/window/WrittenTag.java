package dev.mullion.exec.window;

import dev.mullion.rules.compat.Scala;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.command.DataWritingCommand;

/** Marks the windows whose rows a command writes. Adaptive execution may see only its query. */
public final class WrittenTag {
  private static final TreeNodeTag<Boolean> WRITTEN = new TreeNodeTag<>("mullion.written");

  private WrittenTag() {}

  public static void visit(LogicalPlan plan) {
    if (plan instanceof V2WriteCommand || plan instanceof DataWritingCommand) {

      mark(plan);
    }
  }

  static boolean isWritten(LogicalPlan window) {
    return window.getTagValue(WRITTEN).isDefined();
  }

  private static void mark(LogicalPlan node) {
    node.setTagValue(WRITTEN, true);
    Scala.<LogicalPlan>list(node.children()).forEach(WrittenTag::mark);
  }
}
