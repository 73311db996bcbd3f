package dev.mullion.jmh.query;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lag;
import static org.apache.spark.sql.functions.sum;

import java.util.concurrent.TimeUnit;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** 200 window columns from a withColumn loop: {@code jmh/run kernels ManyColumnsBenchmark}. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 3)
@Measurement(iterations = 3)
@Fork(0)
public class ManyColumnsBenchmark {
  private static final int COLUMNS = 200;

  @Param({"true", "false"})
  public boolean mullion;

  private final EventsSession session = EventsSession.open(100_000);
  private final Dataset<Row> features = features(session.spark().table("events"));

  private static Dataset<Row> features(Dataset<Row> events) {
    Dataset<Row> rows = events;
    for (int c = 0; c < COLUMNS; c++) {
      WindowSpec window =
          Window.partitionBy("user_id").orderBy(c / 10 % 2 == 0 ? "ts" : "amount", "id");
      rows =
          rows.withColumn(
              "c" + c,
              c % 2 == 0
                  ? lag(col("amount"), 1 + c).over(window)
                  : sum("qty").over(window.rowsBetween(-c, 0)));
    }
    return rows;
  }

  @Setup
  public void prepare() {
    session.useMullion(mullion);
  }

  /** Optimizing and planning. The analysis in the loop is Spark's alone. */
  @Benchmark
  @Warmup(iterations = 40)
  @Measurement(iterations = 15)
  public Object plan() {
    return features.select("*").queryExecution().executedPlan();
  }

  @Benchmark
  public void planAndRun() {
    EventsSession.drain(features);
  }
}
