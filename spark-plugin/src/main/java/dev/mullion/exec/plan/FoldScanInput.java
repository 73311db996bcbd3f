package dev.mullion.exec.plan;

import dev.mullion.exec.expression.ProjectionPlan;
import dev.mullion.exec.scan.MullionColumns;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.expression.VectorExpressionCompiler;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.jspecify.annotations.Nullable;

/**
 * Reads a columnar scan, with the filter and projections above it, as one {@link MullionColumns}.
 */
final class FoldScanInput {
  private FoldScanInput() {}

  /** Null unless {@code plan} is such a scan, and all its expressions can read column batches. */
  static @Nullable MullionColumns read(SparkPlan plan) {
    if (plan instanceof ColumnarToRowExec toRows) {
      return new MullionColumns(
          Scala.seq(Scala.<NamedExpression>list(toRows.output())),
          Scala.seq(List.of()),
          toRows.child());
    } else if (!(plan instanceof ProjectExec || plan instanceof FilterExec)
        || !Scala.<Expression>list(plan.expressions()).stream().allMatch(FoldScanInput::isPlain)) {
      return null;
    }
    SparkPlan child = plan.children().head();
    MullionColumns below = read(child);
    if (below == null) {
      return null;
    } else if (plan instanceof ProjectExec project) {
      return project(below, Scala.list(project.projectList()));
    }
    List<Expression> conditions = conditions(((FilterExec) plan).condition());
    // A projection of file metadata may lie beneath the filter, as with Delta's deletion vectors.
    return conditions != null
            && !below.filters()
            && plan.references().subsetOf(below.child().outputSet())
        ? new MullionColumns(
            Scala.seq(afterFilter(below.columns(), Scala.list(plan.output()))),
            Scala.seq(conditions),
            below.child())
        : null;
  }

  /** The filter knows which of the scan's columns are no longer null. */
  private static List<NamedExpression> afterFilter(
      List<NamedExpression> columns, List<Attribute> filtered) {
    return IntStream.range(0, columns.size())
        .mapToObj(c -> columns.get(c) instanceof Attribute ? filtered.get(c) : columns.get(c))
        .toList();
  }

  /**
   * Whether it is a columnar file scan with no filter, and with no column that our loops cannot
   * compute.
   */
  static boolean isCheapToRead(SparkPlan node) {
    if (node instanceof ProjectExec project) {
      return VectorExpressionCompiler.supports(ProjectionPlan.values(project.projectList()))
          && isCheapToRead(project.child());
    }
    return node instanceof FileSourceScanExec && node.supportsColumnar();
  }

  static boolean isPlain(Expression expression) {
    return expression.deterministic()
        && !expression.exists(
            part -> part instanceof PlanExpression<?> || part instanceof CodegenFallback);
  }

  private static @Nullable MullionColumns project(
      MullionColumns below, List<NamedExpression> columns) {
    if (columns.stream()
        .allMatch(c -> ((Expression) c).references().subsetOf(below.child().outputSet()))) {
      return below.withColumns(columns);
    } else if (!columns.stream().allMatch(Attribute.class::isInstance)) {
      return null;
    }
    Map<ExprId, NamedExpression> defined = new HashMap<>();
    below.columns().forEach(column -> defined.put(column.exprId(), column));
    return below.withColumns(
        columns.stream().map(c -> Objects.requireNonNull(defined.get(c.exprId()))).toList());
  }

  /**
   * The conjuncts, in an order that evaluates none on a row where Spark's filter would not. Null
   * where Spark's order cannot be told, or where a shared part might be evaluated ahead of a guard.
   */
  static @Nullable List<Expression> conditions(Expression condition) {
    List<Expression> nullChecks = new ArrayList<>();
    List<Expression> others = new ArrayList<>();
    for (Expression conjunct : conjuncts(condition).toList()) {
      if (conjunct instanceof IsNotNull check && !(check.child() instanceof Attribute)) {
        return null;
      }
      (conjunct instanceof IsNotNull ? nullChecks : others).add(conjunct);
    }
    nullChecks.addAll(others);
    return repeatsPart(condition, new HashSet<>()) ? null : nullChecks;
  }

  private static Stream<Expression> conjuncts(Expression condition) {
    return condition instanceof And and
        ? Stream.concat(conjuncts(and.left()), conjuncts(and.right()))
        : Stream.of(condition);
  }

  private static boolean repeatsPart(Expression expression, Set<Expression> seen) {
    return !expression.children().isEmpty()
        && (!seen.add(expression.canonicalized())
            || Scala.<Expression>list(expression.children()).stream()
                .anyMatch(child -> repeatsPart(child, seen)));
  }
}
