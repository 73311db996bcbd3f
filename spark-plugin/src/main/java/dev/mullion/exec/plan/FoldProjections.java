package dev.mullion.exec.plan;

import dev.mullion.exec.aggregate.MullionAggregate;
import dev.mullion.exec.node.BatchOperator;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.expression.VectorExpressionCompiler;
import dev.mullion.rules.group.AggregatePlan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/** Has one of our operators do the work of the projections above it. */
final class FoldProjections {
  private FoldProjections() {}

  /**
   * An operator of ours that also does the work of the projections above it, or null. Only where no
   * generated code follows, which might never have evaluated a column that fails.
   */
  static @Nullable SparkPlan into(SparkPlan node) {
    if (!(node instanceof ProjectExec project)) {
      return node instanceof BatchOperator ? node : null;
    }
    SparkPlan below = into(project.child());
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
  static boolean defersAColumn(ProjectExec project) {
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
  static boolean keepsPartitioning(SparkPlan old, SparkPlan replacement) {
    return old.outputPartitioning().equals(replacement.outputPartitioning());
  }

  /**
   * Two projections as one, if the lower makes structs only for the upper to take apart, as in
   * {@code SELECT latest.* FROM (SELECT max_by(struct(...), ts) AS latest ...)}.
   */
  static SparkPlan withoutStructs(SparkPlan node) {
    if (!(node instanceof ProjectExec upper
        && upper.child() instanceof ProjectExec lower
        && lower.child() instanceof MullionAggregate)) {
      return node;
    }
    Map<ExprId, Expression> values = new HashMap<>();
    Scala.<NamedExpression>list(lower.projectList()).stream()
        .filter(Alias.class::isInstance)
        .forEach(alias -> values.put(alias.exprId(), ((Alias) alias).child()));
    List<NamedExpression> columns = new ArrayList<>();
    for (NamedExpression column : Scala.<NamedExpression>list(upper.projectList())) {
      Expression value = column instanceof Alias alias ? alias.child() : (Expression) column;
      Expression inlined =
          Scala.transformUp(
              value,
              part ->
                  part instanceof Attribute read
                      ? values.getOrDefault(read.exprId(), read)
                      : AggregatePlan.withoutStruct(part));
      if (!(inlined instanceof Attribute
          || (inlined instanceof If guard && guard.falseValue() instanceof Attribute))) {
        return node;
      }
      columns.add(
          inlined.equals(column) ? column : Shims.alias(inlined, column.name(), column.exprId()));
    }
    return Plans.inPlaceOf(upper, new ProjectExec(Scala.seq(columns), lower.child()));
  }
}
