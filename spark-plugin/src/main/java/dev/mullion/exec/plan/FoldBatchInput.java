package dev.mullion.exec.plan;

import dev.mullion.exec.aggregate.MullionCombine;
import dev.mullion.exec.expression.LoopsOrSpark;
import dev.mullion.exec.expression.MullionProject;
import dev.mullion.exec.expression.ProjectionPlan;
import dev.mullion.exec.node.BatchOperator;
import dev.mullion.exec.node.MullionPlan;
import dev.mullion.exec.node.MullionUnion;
import dev.mullion.exec.scan.MullionColumns;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.expression.VectorExpressionCompiler;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the input of one of our operators in columns: through the filters and projections above a
 * scan, a union of scans, or another of our operators.
 */
final class FoldBatchInput {
  private FoldBatchInput() {}

  /** The input of {@code parent}, which reads all of it. */
  static SparkPlan beneath(SparkPlan parent, SparkPlan input) {
    SparkPlan folded = fold(input);
    if (folded != null) {
      return folded;
    }
    // An aggregate's states are widened numbers, which Spark's code is slow to make and to write.
    return parent instanceof MullionCombine
            && input instanceof ProjectExec project
            && project.child().outputSet().subsetOf(project.references())
            && VectorExpressionCompiler.supports(computed(project))
            && !computed(project).isEmpty()
        ? onBatches(project, project.child())
        : input;
  }

  /** Null unless the plan can give batches all the way from its source. */
  private static @Nullable SparkPlan fold(SparkPlan plan) {
    MullionColumns scan = FoldScanInput.read(plan);
    if (scan != null) {
      return FoldProjections.keepsPartitioning(plan, scan) ? scan : null;
    }
    SparkPlan operator = FoldProjections.into(plan);
    if (operator != null) {
      return operator;
    } else if (plan instanceof UnionExec
        && plan.outputPartitioning() instanceof UnknownPartitioning) {
      SparkPlan union =
          Plans.mapChildren(plan, child -> Objects.requireNonNullElse(fold(child), child));
      return union.children().forall(MullionPlan.class::isInstance)
          ? Plans.inPlaceOf(plan, new MullionUnion(union.children()))
          : null;
    } else if (plan instanceof ProjectExec project && isFasterInColumns(project)) {
      SparkPlan below = fold(project.child());
      return below == null ? null : onBatches(project, below);
    } else if (plan instanceof FilterExec filter && filter.child() instanceof BatchOperator) {
      List<Expression> conditions = FoldScanInput.conditions(filter.condition());
      return conditions != null && VectorExpressionCompiler.supports(conditions)
          ? new MullionProject(
              Scala.seq(Scala.<NamedExpression>list(filter.output())),
              Scala.seq(conditions),
              filter.child())
          : null;
    }
    return null;
  }

  private static SparkPlan onBatches(ProjectExec project, SparkPlan input) {
    return Plans.inPlaceOf(
        project, new MullionProject(project.projectList(), Scala.seq(List.of()), input));
  }

  private static List<Expression> computed(ProjectExec project) {
    return ProjectionPlan.values(project.projectList()).stream()
        .filter(value -> !(value instanceof Attribute))
        .toList();
  }

  private static boolean isFasterInColumns(ProjectExec project) {
    List<Expression> computed = computed(project);
    return computed.stream().allMatch(FoldScanInput::isPlain)
        && !FoldProjections.defersAColumn(project)
        && LoopsOrSpark.fasterByColumn(computed, value -> true).containsAll(computed);
  }
}
