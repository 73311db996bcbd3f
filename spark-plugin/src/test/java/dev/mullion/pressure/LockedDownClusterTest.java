package dev.mullion.pressure;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.generator.Campaign;
import dev.mullion.testing.Leaks;
import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/**
 * Encryption, off-heap memory and a failing disk. They share a JVM, because each is set at start.
 */
class LockedDownClusterTest {
  /**
   * How the Base64 of each value below starts. It is in no query's text, so in no logged plan, and
   * the values are too long and varied to be packed.
   */
  private static final String SECRET = "enp6enp6enp6";

  private static final String SQL =
      """
      SELECT id, lag(s) OVER (PARTITION BY id %% 3 ORDER BY s) AS before
      FROM (SELECT id, base64(binary(concat('zzzzzzzzz', md5(string(id))))) AS s FROM range(0, 2000, 1, %d))\
      """;

  @Test
  void noValueReachesDiskOrLogAndAFullDiskIsAClearError() throws Exception {
    String log =
        ForkedJvm.run(
            Scenario.class,
            ForkedJvm.QUICK_START,
            "-Dspark.io.encryption.enabled=true",
            "-Dspark.io.compression.codec=" + FaultyCodec.class.getName(),
            "-Dspark.memory.offHeap.enabled=true",
            "-Dspark.memory.offHeap.size=256m");
    assertThat(log.lines().filter(line -> line.contains("Finished task"))).isNotEmpty();
    assertThat(log.lines().filter(line -> line.contains(SECRET))).isEmpty();
  }

  static final class Scenario {
    private static final AtomicInteger SPILLS_SEEN = new AtomicInteger();

    public static void main(String[] arguments) throws IOException {
      Sessions.shared().stock().sparkContext().setLogLevel("DEBUG");
      filesAreEncrypted();
      soAreThoseOfASplitAndOfTopK();
      aFullDiskFailsTheQueryAndLeavesNothing();
      Sessions.shared().stock().sparkContext().setLogLevel("FATAL");
      int queries = Integer.getInteger("mullion.offHeapQueries", 20);
      assertThat(Campaign.assertNoDifference(-queries, queries))
          .extractingByKeys("our window", "spill")
          .allMatch(cases -> cases > 0);
    }

    /** Spill files go when their task ends, so a function above the window reads them. */
    private static void filesAreEncrypted() {
      UDF1<Long, Long> inspect =
          id -> {
            if (id == 0) {
              SPILLS_SEEN.addAndGet(Leaks.spillFiles().size());
              assertNothingInTheClear();
            }
            return id;
          };
      Sessions.shared()
          .onBoth(session ->
              session
                  .udf()
                  .register("inspect", udf(inspect, DataTypes.LongType).asNondeterministic()));
      Query.sql("SELECT inspect(id), before FROM (" + SQL.formatted(2) + ")")
          .under(Mode.FORCED_SPILL)
          .with("spark.sql.shuffle.partitions", 1)
          .assertSameAsStock();
      assertThat(SPILLS_SEEN).hasPositiveValue();
    }

    private static void soAreThoseOfASplitAndOfTopK() throws IOException {
      String ranked =
          "SELECT *, rank() OVER (ORDER BY before) AS r FROM (" + SQL.formatted(2) + ")";
      Plan plan =
          Query.sql("SELECT * FROM (" + ranked + ") WHERE r < 900")
              .with("spark.mullion.slots", 12)
              .with("spark.mullion.sliceRows", 50)
              .with("spark.sql.shuffle.partitions", 16)
              .assertSameAsStock()
              .plan();
      assertThat(plan.metric(Plan.WINDOW, "numKeysSplit")).as("%s", plan).isPositive();
      assertThat(plan.metric(Plan.TOP_K, "numOutputRows")).as("%s", plan).isPositive();
      assertNothingInTheClear();
    }

    private static void assertNothingInTheClear() throws IOException {
      for (File file : Leaks.localFiles()) {
        assertThat(Files.readString(file.toPath(), ISO_8859_1).contains(SECRET))
            .as("a value in the clear in %s", file)
            .isFalse();
      }
    }

    /** With one input partition there is no shuffle, so the spill is what fails. */
    private static void aFullDiskFailsTheQueryAndLeavesNothing() {
      for (int inputPartitions : List.of(1, 2)) {
        Query query = Query.sql(SQL.formatted(inputPartitions)).under(Mode.FORCED_SPILL);
        for (long free : List.of(0L, 20_000L)) {
          FaultyCodec.FREE_BYTES.set(free);
          Outcome ours = query.runMullion();
          Leaks.assertNone();
          FaultyCodec.FREE_BYTES.set(Long.MAX_VALUE);
          assertThat(ours.error()).hasStackTraceContaining(FaultyCodec.MESSAGE);
        }
        query.assertSameAsStock();
      }
    }
  }
}
