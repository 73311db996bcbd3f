package dev.mullion.jmh.query;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.mullion.compare.Agreement;
import dev.mullion.compare.Fingerprint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.spark.sql.SparkSession;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;

/** One query on one engine. {@code jmh/run} sets every parameter, through {@link Suite}. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(SECONDS)
@SuppressWarnings("NullAway.Init") // JMH fills the parameters and calls the set-up.
public class QueryBenchmark {
  @Param("STOCK")
  public Engine engine;

  @Param("")
  public String query;

  @Param("")
  public String home;

  @Param("")
  public String scratch;

  @Param("0")
  public long rows;

  @Param("0")
  public long seed;

  @Param("0")
  public int warmSeconds;

  @Param("0")
  public int limitSeconds;

  @Param("true")
  public boolean checked;

  private SparkSession spark;
  private Contender contender;
  private TimeLimit limit;

  /**
   * Checks the answer, which is also the first warm-up. Warming by time spares a slow engine more
   * runs of a minute, and gives a fast one the many runs that its compiler needs.
   */
  @Setup
  public void checkAndWarmUp() throws Exception {
    Workspace workspace = new Workspace(Path.of(home), rows, seed);
    SqlFile file = workspace.read(Path.of(query));
    spark = engine.startSpark(Path.of(scratch));
    contender =
        engine == Engine.DUCKDB
            ? new DuckDbContender(spark, file, workspace, Path.of(scratch))
            : new SparkContender(spark, engine, file, workspace, Path.of(scratch));
    limit = new TimeLimit(limitSeconds, contender, Path.of(scratch));
    long start = System.nanoTime();
    if (checked && engine == Engine.SCAN) {
      run();
    } else if (checked) {
      limit.enforce(() -> check(contender.answer(), file, workspace.answer(file)));
    }
    while (System.nanoTime() - start < SECONDS.toNanos(warmSeconds)) {
      run();
    }
  }

  @Benchmark
  public void run() throws Exception {
    limit.enforce(contender::run);
  }

  @TearDown
  public void stop() throws SQLException {
    contender.close();
    spark.stop();
  }

  private void check(Fingerprint answer, SqlFile file, Path kept) throws IOException {
    if (engine == Engine.STOCK || (engine == Engine.SEGTREE && !Files.exists(kept))) {
      Files.createDirectories(kept.getParent());
      Files.write(kept, SerializationUtils.serialize(answer));
      return;
    }
    if (!Files.exists(kept)) {
      throw new IllegalStateException("stock gave no answer to check against");
    }
    Fingerprint expected = SerializationUtils.deserialize(Files.readAllBytes(kept));
    Agreement agreement = expected.compare(answer, Rounding.allowed(engine, file));
    if (!agreement.holds()) {
      throw new IllegalStateException("wrong answer: " + agreement.detail());
    }
  }
}
