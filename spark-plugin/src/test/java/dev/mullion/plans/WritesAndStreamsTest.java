package dev.mullion.plans;

import static dev.mullion.plans.Events.SESSIONS;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.apache.hadoop.fs.Path;
import org.apache.spark.api.java.function.VoidFunction2;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Console;

/** Windows whose rows go to files or into a stream, rather than to the driver. */
class WritesAndStreamsTest {
  private static final String RANKED =
      "SELECT *, rank() OVER (PARTITION BY a ORDER BY o) AS r FROM t";

  /** A partitioned write opens one file per key only if each key's rows arrive together. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "PARTITIONED BY (a)",
        "PARTITIONED BY (b)",
        "CLUSTERED BY (a) SORTED BY (o) INTO 3 BUCKETS"
      })
  void filesHoldWhatStocksHold(String layout) {
    SESSIONS.execute("DROP TABLE IF EXISTS written");
    Query write =
        Query.sql("CREATE TABLE written USING parquet " + layout + " AS " + RANKED)
            .on(SESSIONS)
            .under(Mode.AQE_OFF);
    assertThat(write.runStock().error()).isNull();
    long decided = lastDecision(SESSIONS.mullion());
    assertThat(write.runMullion().error()).isNull();
    assertThat(lastDecision(SESSIONS.mullion())).isGreaterThan(decided);

    Query files =
        Query.sql(
                """
                SELECT transform(array_sort(collect_list(struct(place, id, r))), x -> struct(x.id, x.r))
                FROM (SELECT *, input_file_name() AS file, monotonically_increasing_id() AS place FROM written)
                GROUP BY file\
                """)
            .on(SESSIONS);
    Outcome stock = files.runStock();
    assertThat(stock.rows()).isNotEmpty();
    assertThat(files.difference(stock, files.runMullion())).isEmpty();
  }

  @Tag("smoke")
  @Test
  void foreachBatchKeepsTheLatestRowOfEachKey() throws Exception {
    assertSameBatches(
        UnaryOperator.identity(),
        batch ->
            batch
                .withColumn("r", expr("row_number() OVER (PARTITION BY a ORDER BY ts DESC, id)"))
                .where("r = 1"));
  }

  @Test
  void aStreamJoinsAWindowedStaticTable() throws Exception {
    assertSameBatches(
        stream -> stream.select("id").join(stream.sparkSession().sql(RANKED), "id"),
        UnaryOperator.identity());
  }

  private static void assertSameBatches(
      UnaryOperator<Dataset<Row>> onStream, UnaryOperator<Dataset<Row>> onBatch) throws Exception {
    List<Row> stock = stream(SESSIONS.stock(), onStream, onBatch);
    List<Row> ours = stream(SESSIONS.mullion(), onStream, onBatch);
    assertThat(ours).isNotEmpty().containsExactlyInAnyOrderElementsOf(stock);
  }

  private static List<Row> stream(
      SparkSession session,
      UnaryOperator<Dataset<Row>> onStream,
      UnaryOperator<Dataset<Row>> onBatch)
      throws Exception {
    Dataset<Row> table = session.table("t");
    Dataset<Row> source =
        session
            .readStream()
            .schema(table.schema())
            .option("maxFilesPerTrigger", 1)
            .parquet(new Path(table.inputFiles()[0]).getParent().toString());
    List<Row> rows = new CopyOnWriteArrayList<>();
    List<Plan> plans = new CopyOnWriteArrayList<>();
    VoidFunction2<Dataset<Row>, Long> sink =
        (batch, id) -> {
          Dataset<Row> result = onBatch.apply(batch);
          rows.addAll(result.collectAsList());
          plans.add(new Plan(result.queryExecution().executedPlan()));
        };
    StreamingQuery query =
        onStream
            .apply(source)
            .writeStream()
            .option("checkpointLocation", Sessions.temporaryDirectory().toString())
            .trigger(Trigger.AvailableNow())
            .foreachBatch(sink)
            .start();
    query.awaitTermination();
    ByteArrayOutputStream explained = new ByteArrayOutputStream();
    Console.withOut(
        explained,
        () -> {
          query.explain();
          return explained;
        });
    String planned = explained.toString(StandardCharsets.UTF_8) + plans;
    assertThat(planned.contains(Plan.WINDOW))
        .as(planned)
        .isEqualTo(session.equals(SESSIONS.mullion()));
    return rows;
  }

  private static long lastDecision(SparkSession session) {
    return session
        .sql("SELECT coalesce(max(id), -1) FROM mullion_decisions() WHERE outcome = 'rewritten'")
        .first()
        .getLong(0);
  }
}
