package dev.mullion.exec.expression;

import dev.mullion.exec.compat.Lazy;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.node.UnaryPlan;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** A filter and a projection that work on batches. */
public abstract class ProjectionPlan extends UnaryPlan {
  protected static final String OUTPUT_ROWS = "numOutputRows";

  protected final scala.collection.Seq<NamedExpression> columns;

  /** A condition is evaluated only on the rows for which those before it are true. */
  protected final scala.collection.Seq<Expression> conditions;

  private final Lazy<Metrics> metrics = new Lazy<>();

  protected ProjectionPlan(
      scala.collection.Seq<NamedExpression> columns,
      scala.collection.Seq<Expression> conditions,
      SparkPlan child) {
    super(child);
    this.columns = columns;
    this.conditions = conditions;
  }

  public static List<Expression> values(scala.collection.Seq<NamedExpression> columns) {
    return Scala.<NamedExpression>list(columns).stream()
        .map(column -> column instanceof Alias alias ? alias.child() : (Expression) column)
        .toList();
  }

  @Override
  public List<Object> fields() {
    return List.of(columns, conditions, child());
  }

  public List<NamedExpression> columns() {
    return Scala.list(columns);
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return Scala.seq(columns().stream().map(NamedExpression::toAttribute).toList());
  }

  @Override
  public String argString(int maxFields) {
    return columns.mkString("[", ", ", "]")
        + (conditions.isEmpty() ? "" : conditions.mkString(" where ", " AND ", ""));
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return ownMetrics().and(List.of());
  }

  protected Metrics ownMetrics() {
    return metrics.get(() ->
        new Metrics(sparkContext())
            .count(OUTPUT_ROWS, "number of output rows")
            .count(ExpressionBinder.FALLBACKS, ExpressionBinder.FALLBACKS_LABEL));
  }
}
