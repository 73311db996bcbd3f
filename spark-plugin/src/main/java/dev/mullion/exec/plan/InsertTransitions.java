package dev.mullion.exec.plan;

import dev.mullion.exec.node.BatchOperator;
import dev.mullion.exec.node.MullionPlan;
import dev.mullion.exec.rows.MullionRows;
import dev.mullion.exec.scan.MullionColumns;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.expression.VectorExpressionCompiler;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.CodegenSupport;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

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
    SparkPlan folded = intoCode ? null : withProjections(node);
    SparkPlan plan = folded != null ? folded : withoutUnreadColumns(node);
    boolean generatesCode =
        plan instanceof CodegenSupport generator
            && generator.supportCodegen()
            && SQLConf.get().wholeStageEnabled();
    SparkPlan done =
        Plans.mapChildren(
            plan, child -> insert(readsColumns(plan) ? fromColumns(child) : child, generatesCode));
    return intoCode && done instanceof BatchOperator ? new MullionRows(done) : done;
  }

  /**
   * A batch is computed as a whole, so one row's error would come before the groups ahead of it.
   */
  private static boolean readsColumns(SparkPlan node) {
    return node instanceof MullionPlan
        && !(node instanceof BatchOperator operator && operator.streams());
  }

  /**
   * An operator of ours that also does the work of the projections above it, or null. Only where no
   * generated code follows, which might never have evaluated a column that fails.
   */
  private static @Nullable SparkPlan withProjections(SparkPlan node) {
    if (!(node instanceof ProjectExec project)) {
      return node instanceof BatchOperator ? node : null;
    }
    SparkPlan below = withProjections(project.child());
    List<NamedExpression> columns = Scala.list(project.projectList());
    boolean columnar =
        !defersAColumn(project)
            && VectorExpressionCompiler.supports(
                columns.stream()
                    .filter(Alias.class::isInstance)
                    .map(alias -> ((Alias) alias).child())
                    .toList());
    SparkPlan folded =
        below instanceof BatchOperator operator && columnar ? operator.projecting(columns) : null;
    return folded != null && keepsPartitioning(project, folded) ? folded : null;
  }

  /**
   * Generated code computes a column of the projections below late, or never, if it is read once.
   */
  private static boolean defersAColumn(ProjectExec project) {
    List<Attribute> deferred =
        Scala.<Attribute>list(project.child().output()).stream()
            .filter(column ->
                !project.outputSet().contains(column) && !project.usedInputs().contains(column))
            .toList();
    for (SparkPlan node = project.child();
        node instanceof ProjectExec below;
        node = below.child()) {
      if (!deferred.stream().allMatch(below.child().outputSet()::contains)) {
        return true;
      }
    }
    return false;
  }

  /** Not so where a projection renames a key. A union reads its children's again when it runs. */
  private static boolean keepsPartitioning(SparkPlan old, SparkPlan replacement) {
    return old.outputPartitioning().equals(replacement.outputPartitioning());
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

  private static SparkPlan fromColumns(SparkPlan input) {
    MullionColumns direct = FoldScanInput.read(input);
    return direct != null && keepsPartitioning(input, direct) ? direct : input;
  }
}
