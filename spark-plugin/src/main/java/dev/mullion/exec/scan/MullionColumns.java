package dev.mullion.exec.scan;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.expression.ProjectionPlan;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.task.SessionSettings;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/**
 * Hands a scan's batches to our operators without making rows of them. It also does the work of a
 * filter and a projection, so it is no {@code ColumnarToRowTransition}: Spark and other extensions
 * remove those as if they changed no row.
 */
public final class MullionColumns extends ProjectionPlan {
  public MullionColumns(
      scala.collection.Seq<NamedExpression> columns,
      scala.collection.Seq<Expression> conditions,
      SparkPlan child) {
    super(columns, conditions, child);
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionColumns(columns, conditions, newChild);
  }

  public boolean filters() {
    return conditions.nonEmpty();
  }

  public MullionColumns withColumns(List<NamedExpression> newColumns) {
    return new MullionColumns(Scala.seq(newColumns), conditions, child());
  }

  @Override
  public RDD<InternalRow> doExecute() {
    if (!child().supportsColumnar()) {
      return onRows().execute();
    }
    List<Attribute> scanned = Scala.list(child().output());
    List<Expression> values = ProjectionPlan.values(columns);
    List<Expression> tests = Scala.list(conditions);
    SQLMetric outputRows = ownMetrics().get(OUTPUT_ROWS);
    SQLMetric fallbacks = ownMetrics().get(ExpressionBinder.FALLBACKS);
    SessionSettings session = new SessionSettings(conf());
    return Tasks.map(
        child().executeColumnar(),
        InternalRow.class,
        batches -> {
          VectorSource source =
              session.during(
                  () -> new VectorSource(batches, scanned, values, tests, outputRows, fallbacks));
          Source<LazyBatch> rows = () -> session.during(source::next);
          return new BatchIterator(rows, Schema.of(values));
        });
  }

  /** For when a later rule of another extension has put a conversion to rows beneath this node. */
  private SparkPlan onRows() {
    SparkPlan plan = child();
    for (Expression condition : Scala.<Expression>list(conditions)) {
      plan = new FilterExec(condition, plan);
    }
    return new ProjectExec(Scala.seq(columns()), plan);
  }
}
