package dev.mullion.split;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.pressure.ForkedJvm;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.util.Utils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** A split window gives the same rows after Spark has recovered from a fault in any stage. */
class SplitFaultsTest {
  private static final String CODEC = "-Dspark.io.compression.codec=" + Saboteur.class.getName();

  /** Map, sample, route, summarize and evaluate. */
  private static final int STAGES = 5;

  @Test
  void tasksFailAndShuffleFilesVanishInEachStage() throws IOException, InterruptedException {
    assertThat(
            ForkedJvm.run(
                EachStage.class, ForkedJvm.QUICK_START, CODEC, "-Dspark.master=local[2,4]"))
        .contains("recovered " + 2 * STAGES + " times");
  }

  @Test
  @EnabledIfSystemProperty(named = "mullion.heavy", matches = "true")
  void anExecutorProcessDies() throws IOException, InterruptedException {
    // Workers start executors from a Spark home, which may be empty if the class path is given.
    Path home = Sessions.temporaryDirectory();
    Files.createDirectories(home.resolve("jars"));
    Files.createDirectories(
        home.resolve(
            Sessions.sparkAtLeast(4, 0)
                ? "launcher/target/scala-2.13"
                : "launcher/target/scala-2.12"));
    String output =
        ForkedJvm.run(
            LostExecutor.class,
            ForkedJvm.QUICK_START,
            CODEC,
            "-Dspark.master=local-cluster[1,2,1024]",
            "-Dspark.testing=true",
            "-Dspark.test.home=" + home,
            "-Dspark.executor.extraClassPath=" + System.getProperty("java.class.path"));
    assertThat(output).contains("recovered from a lost executor");
  }

  private static Query query() {
    return Skewed.query(
        """
        SELECT id, row_number() OVER w AS n, dense_rank() OVER w AS r, lag(v) IGNORE NULLS OVER w AS p, sum(v) OVER w AS s,
          max(v) OVER (PARTITION BY k ORDER BY o ROWS BETWEEN 40 PRECEDING AND 3 FOLLOWING) AS m
        FROM t WINDOW w AS (PARTITION BY k ORDER BY o)\
        """);
  }

  private static void assertRecovered(Query query, Outcome stock) {
    Outcome ours = query.runMullion();
    assertThat(query.difference(stock, ours)).isEmpty();
    assertThat(Skewed.keysSplit(ours)).isEqualTo(1);
  }

  static final class EachStage {
    public static void main(String[] arguments) {
      Query query = query();
      Outcome stock = query.runStock();
      int recovered = 0;
      for (Saboteur.Fault fault : Saboteur.Fault.values()) {
        for (int stage = 1; stage <= STAGES; stage++) {
          Saboteur.plan(fault, stage);
          assertRecovered(query, stock);
          assertThat(Saboteur.hasStruck()).as("%s in stage %d", fault, stage).isTrue();
          recovered++;
        }
      }
      System.out.println("recovered " + recovered + " times");
      System.exit(0);
    }
  }

  static final class LostExecutor {
    public static void main(String[] arguments) {
      Utils.setCustomHostname("127.0.0.1");
      Query query = query();
      Outcome stock = query.runStock();
      Path marker = Sessions.temporaryDirectory().resolve("killed");
      Skewed.SESSIONS
          .mullion()
          .sparkContext()
          .setLocalProperty(Saboteur.KILL_ONCE, marker.toString());
      assertRecovered(query, stock);
      assertThat(marker).exists();
      System.out.println("recovered from a lost executor");
      System.exit(0);
    }
  }
}
