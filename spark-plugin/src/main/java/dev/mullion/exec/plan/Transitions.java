package dev.mullion.exec.plan;

import dev.mullion.exec.compat.MullionPlan;
import dev.mullion.exec.transition.MullionColumns;
import dev.mullion.exec.transition.MullionRows;
import dev.mullion.exec.window.MullionWindow;
import dev.mullion.rules.columnar.Columnar;
import dev.mullion.rules.compat.Scala;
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
final class Transitions {
  private Transitions() {}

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
    MullionWindow folded = intoCode ? null : asWindow(node);
    SparkPlan plan = folded != null ? folded : withoutUnreadColumns(node);
    boolean generatesCode =
        plan instanceof CodegenSupport generator
            && generator.supportCodegen()
            && SQLConf.get().wholeStageEnabled();
    SparkPlan done =
        Plans.mapChildren(
            plan, child -> insert(readsColumns(plan) ? fromColumns(child) : child, generatesCode));
    return intoCode && done instanceof MullionWindow ? new MullionRows(done) : done;
  }

  /**
   * A batch is computed as a whole, so one row's error would come before the groups ahead of it.
   */
  private static boolean readsColumns(SparkPlan node) {
    return node instanceof MullionPlan
        && !(node instanceof MullionWindow window && window.streams());
  }

  /**
   * A window that also does the work of the projections above it, or null. Only where no generated
   * code follows, which might never have evaluated a column that fails.
   */
  private static @Nullable MullionWindow asWindow(SparkPlan node) {
    if (!(node instanceof ProjectExec project)) {
      return node instanceof MullionWindow window ? window : null;
    }
    MullionWindow window = asWindow(project.child());
    List<NamedExpression> columns = Scala.list(project.projectList());
    boolean columnar =
        window != null
            && !defersAColumn(project)
            && Columnar.supports(
                columns.stream()
                    .filter(Alias.class::isInstance)
                    .map(alias -> ((Alias) alias).child())
                    .toList());
    MullionWindow folded = window != null && columnar ? window.projecting(columns) : null;
    return folded != null && keepsPartitioning(project, folded) ? folded : null;
  }

  /**
   * Generated code computes a column of the projections below late, or never, if it is read once.
   */
  private static boolean defersAColumn(ProjectExec project) {
    List<Attribute> deferred =
        Scala.<Attribute>list(project.child().output()).stream()
            .filter(
                column ->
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
    if (node instanceof ProjectExec project && project.child() instanceof MullionWindow window) {
      List<NamedExpression> read =
          Scala.<NamedExpression>list(window.output()).stream()
              .filter(project.references()::contains)
              .toList();
      return Plans.mapChildren(project, child -> window.projecting(read));
    }
    return node;
  }

  private static SparkPlan fromColumns(SparkPlan input) {
    MullionColumns direct = ScanInput.read(input);
    return direct != null && keepsPartitioning(input, direct) ? direct : input;
  }
}
