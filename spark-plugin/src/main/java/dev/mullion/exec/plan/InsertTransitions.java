package dev.mullion.exec.plan;

import dev.mullion.exec.node.BatchOperator;
import dev.mullion.exec.node.MullionPlan;
import dev.mullion.exec.rows.MullionRows;
import dev.mullion.exec.scan.MullionColumns;
import dev.mullion.exec.window.MullionResult;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;

/**
 * Our operators take and give rows as far as Spark knows, and pass columns among themselves. This
 * saves the conversions at their edges: from a scan's column batches, and into generated code.
 */
final class InsertTransitions {
  private InsertTransitions() {}

  static SparkPlan insert(SparkPlan plan) {
    return insert(plan, false);
  }

  /** {@code intoCode} says whether the parent would read the node's rows in generated code. */
  private static SparkPlan insert(SparkPlan node, boolean intoCode) {
    // Spark adds this conversion if it prepares a finished plan again.
    if (node instanceof MullionColumns columns
        && columns.child() instanceof ColumnarToRowExec toRows) {
      return insert(columns.withNewChildInternal(toRows.child()), intoCode);
    }
    SparkPlan folded = intoCode ? null : FoldProjections.into(FoldProjections.withoutStructs(node));
    SparkPlan plan = folded != null ? folded : withoutUnreadColumns(node);
    boolean generatesCode =
        plan instanceof CodegenSupport generator
            && generator.supportCodegen()
            && SQLConf.get().wholeStageEnabled();
    SparkPlan done =
        Plans.mapChildren(
            plan,
            child ->
                insert(
                    readsColumns(plan) ? FoldBatchInput.beneath(plan, child) : child,
                    generatesCode));
    return intoCode && done instanceof BatchOperator ? new MullionRows(done) : done;
  }

  /**
   * A batch is computed as a whole, so one row's error would come before the groups ahead of it.
   */
  private static boolean readsColumns(SparkPlan node) {
    return node instanceof MullionPlan
        && !(node instanceof MullionResult)
        && !(node instanceof BatchOperator operator && operator.streams());
  }

  private static SparkPlan withoutUnreadColumns(SparkPlan node) {
    if (node instanceof ProjectExec project && project.child() instanceof BatchOperator operator) {
      List<NamedExpression> read =
          Scala.<NamedExpression>list(project.child().output()).stream()
              .filter(project.references()::contains)
              .toList();
      return Plans.mapChildren(project, child -> operator.projecting(read));
    }
    return node;
  }
}
