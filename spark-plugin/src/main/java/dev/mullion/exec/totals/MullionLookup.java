package dev.mullion.exec.totals;

import dev.mullion.exec.compat.Lazy;
import dev.mullion.exec.expression.DefinedColumns;
import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.node.DefiningOperator;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.task.SessionSettings;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.group.KeyedRows;
import dev.mullion.rules.compat.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Gives each row the totals of its key, in place of a window and its exchange. */
public final class MullionLookup extends DefiningOperator {
  private static final String OUTPUT_ROWS = "numOutputRows";

  private final scala.collection.Seq<Expression> keys;
  private final scala.collection.Seq<Attribute> totals;
  private final Found found;
  private final Lazy<Metrics> metrics = new Lazy<>();

  /** Each key and its totals. Plans compare it by identity, and show none of its values. */
  public static final class Found implements Serializable {
    private static final long serialVersionUID = 1L;

    private final List<InternalRow> rows;

    Found(List<InternalRow> rows) {
      this.rows = rows;
    }

    private KeyedRows index(List<Expression> keys, List<Attribute> totals) {
      Schema schema = Schema.of(Stream.concat(keys.stream(), totals.stream()).toList());
      BatchBuffer all = new BatchBuffer(schema.valueTypes());
      Source<? extends LazyBatch> batches =
          BatchIterator.batches(Scala.<InternalRow>seq(rows).iterator(), schema);
      for (LazyBatch batch; (batch = batches.next()) != null; ) {
        all.append(batch);
      }
      return new KeyedRows(all.batch(), keys.size());
    }
  }

  public MullionLookup(
      scala.collection.Seq<Expression> keys,
      scala.collection.Seq<Attribute> totals,
      Found found,
      scala.collection.Seq<Alias> definitions,
      scala.collection.Seq<Attribute> output,
      SparkPlan child) {
    super(definitions, output, child);
    this.keys = keys;
    this.totals = totals;
    this.found = found;
  }

  @Override
  public List<Object> fields() {
    return List.of(keys, totals, found, definitions, output, child());
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionLookup(keys, totals, found, definitions, output, newChild);
  }

  @Override
  protected List<Attribute> given() {
    return Stream.concat(
            Scala.<Attribute>list(child().output()).stream(),
            Scala.<Attribute>list(totals).stream())
        .toList();
  }

  @Override
  protected SparkPlan defining(
      scala.collection.Seq<Alias> newDefinitions, scala.collection.Seq<Attribute> newOutput) {
    return new MullionLookup(keys, totals, found, newDefinitions, newOutput, child());
  }

  /** The totals were found from all the input. */
  @Override
  public boolean streams() {
    return false;
  }

  @Override
  public String argString(int maxFields) {
    return "keys=" + Scala.list(keys) + " totals=" + Scala.list(totals) + describeDefinitions();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return ownMetrics().and(List.of());
  }

  private Metrics ownMetrics() {
    return metrics.get(
        () -> new Metrics(sparkContext()).count(OUTPUT_ROWS, "number of output rows"));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    DefinedColumns.Spec columns =
        new DefinedColumns.Spec(
            given(), Scala.list(definitions), Scala.list(output), new SessionSettings(conf()));
    return Tasks.map(
        child().execute(),
        InternalRow.class,
        new Task(
            Scala.list(child().output()),
            Scala.list(keys),
            Scala.list(totals),
            found,
            columns,
            ownMetrics().get(OUTPUT_ROWS)));
  }

  private record Task(
      List<Attribute> input,
      List<Expression> keys,
      List<Attribute> totals,
      Found found,
      DefinedColumns.Spec columns,
      SQLMetric outputRows)
      implements Tasks.Work<InternalRow, InternalRow> {
    @Override
    public scala.collection.Iterator<InternalRow> run(scala.collection.Iterator<InternalRow> rows) {
      KeyedRows table = found.index(keys, totals);
      ExpressionBinder binder = new ExpressionBinder(input);
      List<ColumnFunction> bound =
          columns.session().during(() -> keys.stream().map(binder::eager).toList());
      Source<? extends LazyBatch> batches = BatchIterator.batches(rows, Schema.of(input));
      Source<Batch> withTotals =
          () -> {
            LazyBatch batch = batches.next();
            return batch == null
                ? null
                : columns.session().during(() -> lookUp(batch, bound, table));
          };
      return new BatchIterator(
          new DefinedColumns(columns, withTotals), Schema.of(columns.output()));
    }

    private Batch lookUp(LazyBatch rows, List<ColumnFunction> bound, KeyedRows table) {
      Batch own = Batch.of(rows, input.size());
      Batch added = table.find(bound.stream().map(key -> key.apply(own)).toList(), own.size());
      if (added == null) {
        throw new IllegalStateException(
            "The files of a window's input changed while the query read them");
      }
      outputRows.add(own.size());
      return new Batch(
          own.size(), Stream.concat(own.columns().stream(), added.columns().stream()).toList());
    }
  }
}
