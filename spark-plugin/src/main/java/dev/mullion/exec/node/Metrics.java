package dev.mullion.exec.node;

import dev.mullion.exec.compat.LineShims;
import dev.mullion.rules.compat.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import scala.Tuple2;

/** A node's metrics, which are made once on the driver and updated by its tasks. */
public final class Metrics implements Serializable {
  private static final long serialVersionUID = 1L;

  private final transient SparkContext context;
  private final LinkedHashMap<String, SQLMetric> byKey = new LinkedHashMap<>();

  public Metrics(SparkContext context) {
    this.context = context;
  }

  public Metrics count(String key, String label) {
    return with(key, SQLMetrics.createMetric(context, label));
  }

  public Metrics size(String key, String label) {
    return with(key, SQLMetrics.createSizeMetric(context, label, -1));
  }

  public Metrics time(String key, String label) {
    return with(key, SQLMetrics.createNanoTimingMetric(context, label, -1));
  }

  private Metrics with(String key, SQLMetric metric) {
    byKey.put(key, metric);
    return this;
  }

  public SQLMetric get(String key) {
    return Objects.requireNonNull(byKey.get(key), key);
  }

  /** Sets metrics that the driver knows, and shows them in the SQL tab. */
  public void setOnDriver(Map<String, Long> values) {
    values.forEach((key, value) -> get(key).set(value));
    SQLMetrics.postDriverMetricUpdates(
        context,
        context.getLocalProperty(SQLExecution.EXECUTION_ID_KEY()),
        Scala.seq(values.keySet().stream().map(this::get).toList()));
  }

  /** These metrics and {@code others}, as a plan reports them. */
  public scala.collection.immutable.Map<String, SQLMetric> and(
      List<scala.collection.immutable.Map<String, SQLMetric>> others) {
    List<Tuple2<String, SQLMetric>> all = new ArrayList<>();
    byKey.forEach((key, metric) -> all.add(new Tuple2<>(key, metric)));
    others.forEach(map -> all.addAll(Scala.<Tuple2<String, SQLMetric>>list(map)));
    return Scala.seq(all).toMap(LineShims.identityEvidence());
  }
}
