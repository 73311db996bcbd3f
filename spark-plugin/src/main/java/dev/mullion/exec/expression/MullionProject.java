package dev.mullion.exec.expression;

import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.task.SessionSettings;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.expression.Projection;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Filters and projects the batches on their way to one of our operators, without making rows of
 * them.
 */
public final class MullionProject extends ProjectionPlan {
  public MullionProject(
      scala.collection.Seq<NamedExpression> columns,
      scala.collection.Seq<Expression> conditions,
      SparkPlan child) {
    super(columns, conditions, child);
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionProject(columns, conditions, newChild);
  }

  @Override
  public Partitioning outputPartitioning() {
    return new ProjectExec(columns.toList(), child()).outputPartitioning();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Attribute> input = Scala.list(child().output());
    List<Expression> values = values(columns);
    List<Expression> tests = Scala.list(conditions);
    Metrics own = ownMetrics();
    SessionSettings session = new SessionSettings(conf());
    return Tasks.map(
        child().execute(),
        InternalRow.class,
        rows -> {
          ExpressionBinder binder = new ExpressionBinder(input);
          binder.countFallbacksIn(own.get(ExpressionBinder.FALLBACKS));
          Projection projection =
              session.during(() ->
                  new Projection(
                      tests.stream().map(binder::eager).toList(),
                      values.stream().map(binder::eager).toList()));
          Source<? extends LazyBatch> batches = BatchIterator.batches(rows, Schema.of(input));
          Source<Batch> projected =
              () -> {
                for (LazyBatch next; (next = batches.next()) != null; ) {
                  LazyBatch batch = next;
                  Batch result = session.during(() -> projection.apply(batch));
                  if (result.size() > 0) {
                    own.get(OUTPUT_ROWS).add(result.size());
                    return result;
                  }
                }
                return null;
              };
          return new BatchIterator(projected, Schema.of(values));
        });
  }
}
