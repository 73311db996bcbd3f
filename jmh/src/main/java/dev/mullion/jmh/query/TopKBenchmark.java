package dev.mullion.jmh.query;

import java.util.concurrent.TimeUnit;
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

/**
 * Top-K against our own window and a filter, on 10M rows: {@code jmh/run kernels TopKBenchmark}.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.SingleShotTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Warmup(iterations = 1)
@Measurement(iterations = 2)
@Fork(0)
public class TopKBenchmark {
  /** Keys, K and order. Rows arrive by ascending id, and qty has 20 values. */
  @Param({
    "100 1 ts",
    "100 10 ts",
    "100 5000 ts",
    "10000 1 ts",
    "10000 10 ts",
    "10000 5000 ts",
    "1000000 1 ts",
    "1000000 10 ts",
    "1000000 5000 ts",
    "5000000 1 ts",
    "5000000 10 ts",
    "5000000 5000 ts",
    "100 1 qty",
    "10000 10 qty",
    "100 1 qty<19",
    "10000 10 id",
    "10000 1 -id",
    "10000 10 -id",
    "100 5000 -id"
  })
  public String shape = "";

  @Param({"false", "true"})
  public boolean topK;

  private Runnable query = () -> {};

  @Setup
  public void prepare() {
    String[] parts = shape.split(" ", -1);
    String column = parts[2].replaceAll("[^a-z]", "");
    String order =
        parts[2].equals("-id") ? "id DESC" : parts[2].equals("qty<19") ? "qty >= 19" : column;
    // abs() hides the rank from the rule.
    String sql =
        """
        SELECT * FROM (
          SELECT id, ts, amount, rank() OVER (PARTITION BY pmod(xxhash64(id), %s) ORDER BY %s) AS r FROM events)
        WHERE %s <= %s\
        """
            .formatted(parts[0], order, topK ? "r" : "abs(r)", parts[1]);
    EventsSession session = EventsSession.open(10_000_000);
    session.useMullion(true);
    if (session.spark().sql(sql).queryExecution().executedPlan().toString().contains("MullionTopK")
        != topK) {
      throw new IllegalStateException("The plan is not the one to be timed: " + sql);
    }
    query = () -> EventsSession.drain(session.spark().sql(sql));
  }

  @Benchmark
  public void run() {
    query.run();
  }
}
