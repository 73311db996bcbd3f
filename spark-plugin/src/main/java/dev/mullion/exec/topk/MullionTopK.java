package dev.mullion.exec.topk;

import dev.mullion.exec.compat.BlockChecksum;
import dev.mullion.exec.compat.Lazy;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.node.UnaryPlan;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.scan.MullionColumns;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.topk.RankLimit;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.window.Partial$;
import org.apache.spark.sql.execution.window.WindowGroupLimitExec;

/** Drops rows that cannot rank within the limit. It may pass on more rows than are within it. */
public final class MullionTopK extends UnaryPlan {
  static final String OUTPUT_ROWS = "numOutputRows";
  static final String FLUSHES = "numFlushes";

  private final scala.collection.Seq<Expression> keys;
  private final scala.collection.Seq<SortOrder> order;
  private final RankLimit limit;
  private final Lazy<Metrics> metrics = new Lazy<>();

  public MullionTopK(
      scala.collection.Seq<Expression> keys,
      scala.collection.Seq<SortOrder> order,
      RankLimit limit,
      SparkPlan child) {
    super(child);
    this.keys = keys;
    this.order = order;
    this.limit = limit;
  }

  /** Without keys, and on rows in its order, Spark's own operator stops reading at the limit. */
  public SparkPlan stoppingEarlyIfSorted() {
    if (keys.nonEmpty() || !SortOrder.orderingSatisfies(child().outputOrdering(), order.toList())) {
      return this;
    }
    scala.collection.immutable.List<Expression> none = Scala.seq(List.of());
    Expression rank =
        switch (limit.kind()) {
          case ROW_NUMBER -> new RowNumber();
          case DENSE_RANK -> new DenseRank(none);
          default -> new Rank(none);
        };
    return new WindowGroupLimitExec(
        none, order.toList(), rank, limit.k(), Partial$.MODULE$, child());
  }

  @Override
  public List<Object> fields() {
    return List.of(keys, order, limit, child());
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionTopK(keys, order, limit, newChild);
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return child().output().toList();
  }

  @Override
  public String argString(int maxFields) {
    return "keys="
        + keys.mkString("[", ", ", "]")
        + ", order="
        + order.mkString("[", ", ", "]")
        + ", "
        + limit;
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return ownMetrics().and(List.of());
  }

  private Metrics ownMetrics() {
    return metrics.get(() ->
        new Metrics(sparkContext())
            .count(OUTPUT_ROWS, "number of output rows")
            .count(FLUSHES, "number of early flushes"));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    TopKSource.Checksum checksum =
        !BlockChecksum.isUsed(conf())
            ? TopKSource.Checksum.NONE
            : child().deterministic() ? TopKSource.Checksum.KEYS : TopKSource.Checksum.ROWS;
    TopKSource.Spec spec =
        new TopKSource.Spec(
            Scala.list(output()),
            Scala.list(keys),
            Scala.list(order),
            limit,
            checksum,
            child() instanceof MullionColumns,
            Settings.of(conf()),
            ownMetrics());
    return Tasks.map(
        child().execute(),
        InternalRow.class,
        rows -> new BatchIterator(new TopKSource(spec, rows), Schema.of(spec.columns())));
  }
}
