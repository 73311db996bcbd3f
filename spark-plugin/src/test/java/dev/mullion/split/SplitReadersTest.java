package dev.mullion.split;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.testing.Plan;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerJobStart;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Readers that are not in the plan, and actions that follow one another. */
class SplitReadersTest {
  private static final String KEYED =
      "SELECT id, k, rank() OVER (PARTITION BY k ORDER BY u) AS r FROM t";
  private static final String GLOBAL = "SELECT id, NULL AS k, rank() OVER (ORDER BY u) AS r FROM t";

  private static SparkSession session(boolean adaptive) {
    SparkSession session = Sessions.isolated().parquetView("t", Skewed.table(1)).mullion();
    Skewed.SPLITS.forEach(session.conf()::set);
    session.conf().set("spark.sql.adaptive.enabled", adaptive);
    SparkSession.setActiveSession(session);
    return session;
  }

  private static long tasksOfTheHotKey(Dataset<Row> rows) {
    return rows.queryExecution()
        .toRdd()
        .toJavaRDD()
        .mapPartitions(part -> {
          boolean found = false;
          while (part.hasNext()) {
            found |= part.next().isNullAt(1);
          }
          return List.of(found).iterator();
        })
        .filter(found -> found)
        .count();
  }

  private static long keysSplit(Dataset<Row> rows) {
    return new Plan(rows.queryExecution().executedPlan()).metric(Plan.WINDOW, "numKeysSplit");
  }

  @Tag("smoke")
  @ParameterizedTest
  @CsvSource({"true, true", "true, false", "false, false"})
  void anRddACheckpointAndACacheGetEachKeyInOneTask(boolean adaptive, boolean keyed) {
    SparkSession session = session(adaptive);
    Dataset<Row> rows = session.sql(keyed ? KEYED : GLOBAL);
    assertThat(rows.collectAsList()).hasSize(Skewed.ROWS);
    assertThat(keysSplit(rows)).isEqualTo(1);
    assertThat(tasksOfTheHotKey(rows)).isEqualTo(1);
    assertThat(tasksOfTheHotKey(rows.localCheckpoint())).isEqualTo(1);
    assertThat(tasksOfTheHotKey(rows.where("r > 0").localCheckpoint())).isEqualTo(1);
    try {
      assertThat(tasksOfTheHotKey(rows.where("r > 1").cache())).isEqualTo(1);
    } finally {
      session.catalog().clearCache();
    }
  }

  @ParameterizedTest
  @CsvSource({"true, noop", "false, noop", "true, parquet", "false, parquet"})
  void aWriteStillSplits(boolean adaptive, String format) throws Exception {
    SparkSession session = session(adaptive);
    CompletableFuture<Plan> written = new CompletableFuture<>();
    session
        .listenerManager()
        .register(
            new QueryExecutionListener() {
              @Override
              public void onSuccess(String action, QueryExecution execution, long nanos) {
                Plan plan = new Plan(execution.executedPlan());
                if (plan.count(Plan.WINDOW) > 0) {
                  written.complete(plan);
                }
              }

              @Override
              public void onFailure(String action, QueryExecution execution, Exception error) {
                written.completeExceptionally(error);
              }
            });
    session
        .sql(GLOBAL)
        .drop("k")
        .write()
        .format(format)
        .mode("append")
        .save(Sessions.temporaryDirectory().toString());
    assertThat(written.get(1, TimeUnit.MINUTES).metric(Plan.WINDOW, "numKeysSplit")).isEqualTo(1);
  }

  /** Spark compares plans in this way to reuse a broadcast for partition pruning. */
  @Test
  void theRootHasTheResultOfItsChild() {
    SparkPlan root = session(false).sql(GLOBAL).queryExecution().executedPlan();
    assertThat(root.nodeName()).isEqualTo("MullionResult");
    assertThat(root.sameResult(root.children().head())).isTrue();
  }

  /** The jobs of a split: the map stage, the sample and the summaries. */
  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3})
  void aDataFrameThatWasCancelledRunsAgain(int job) {
    SparkSession session = session(false);
    SparkContext context = session.sparkContext();
    Dataset<Row> rows =
        session.sql("SELECT id, sum(id) OVER (ORDER BY -id) FROM range(0, 20000, 1, 50)");
    AtomicInteger started = new AtomicInteger();
    SparkListener canceller =
        new SparkListener() {
          @Override
          public void onJobStart(SparkListenerJobStart start) {
            if (started.incrementAndGet() == job) {
              context.cancelJob(start.jobId());
            }
          }
        };
    context.addSparkListener(canceller);
    try {
      assertThatThrownBy(rows::collectAsList).hasMessageContaining("cancelled");
    } finally {
      context.removeSparkListener(canceller);
    }
    assertThat(rows.collectAsList()).hasSize(20_000).contains(RowFactory.create(0L, 199_990_000L));
  }
}
