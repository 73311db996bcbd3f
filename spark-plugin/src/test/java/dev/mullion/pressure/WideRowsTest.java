package dev.mullion.pressure;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.exec.task.Tasks;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Long and wide rows on an executor whose slots are all busy. */
class WideRowsTest {
  private static final String TEXT =
      "array_join(transform(sequence(1, 16), i -> sha2(string(id * 16 + i), 512)), '')";

  /** The columns beside {@code id}, and the rows of each map task. */
  enum Shape {
    SOME_OF_BOTH(4_200, "repeat(md5(string(id)), 64) AS text, " + columns(80, "hex(hash(id, #))")),
    LONG_STRINGS(20_000, TEXT + " AS c1"),
    LONG_BINARY(10_000, "binary(" + TEXT + ") AS c1"),
    MANY_STRINGS(12_000, columns(200, "hex(hash(id, #))")),
    MANY_NUMBERS(6_000, columns(500, "xxhash64(id, #)")),
    MANY_DICTIONARIES(8_000, columns(40, "repeat(hex(hash(id DIV 16, #)), 50)")),
    NESTED(10_000, "struct(sequence(id, id + 200) AS a, repeat(md5(string(id)), 20) AS b) AS c1"),
    A_FEW_HUGE(5_000, columns(10, "repeat(md5(string(id)), IF(id % 5000 = # * 400, 60000, 1))"));

    private final int rows;
    private final String columns;

    Shape(int rows, String columns) {
      this.rows = rows;
      this.columns = columns;
    }

    private static String columns(int count, String value) {
      return IntStream.rangeClosed(1, count)
          .mapToObj(c -> value.replace("#", Integer.toString(c)) + " AS c" + c)
          .collect(joining(", "));
    }

    /**
     * Parquet's reader then holds most for a moment only, which samples of a bare scan can miss.
     */
    boolean readerPeaksBriefly() {
      return this == MANY_DICTIONARIES || this == A_FEW_HUGE;
    }

    String sql(int tasks) {
      return "SELECT id, %s FROM range(0, %d, 1, %d)".formatted(columns, rows * tasks, tasks);
    }
  }

  @Test
  void mapTasksReserveWhatTheyHold() throws Exception {
    run(2, "600m", "SOME_OF_BOTH", "PARQUET");
  }

  @ParameterizedTest
  @CsvSource({
    "16, 1536m, LONG_STRINGS, PARQUET ROWS",
    "16, 2g, MANY_STRINGS, PARQUET ROWS",
    "16, 1536m, LONG_BINARY NESTED, PARQUET ROWS",
    "8, 1536m, MANY_NUMBERS MANY_DICTIONARIES A_FEW_HUGE, PARQUET ROWS"
  })
  @EnabledIfSystemProperty(named = "mullion.fullExecutors", matches = "true")
  void atTheSizeOfARealExecutor(int slots, String heap, String shapes, String inputs)
      throws Exception {
    run(slots, heap, shapes, inputs);
  }

  private static void run(int slots, String heap, String shapes, String inputs) throws Exception {
    ForkedJvm.run(
        BusyExecutor.class,
        "-Xmx" + heap,
        "-XX:+UseG1GC",
        "-XX:+ExitOnOutOfMemoryError",
        "-Dspark.master=local[" + slots + "]",
        "-Dspark.sql.shuffle.partitions=200",
        "-Dslots=" + slots,
        "-Dshapes=" + shapes,
        "-Dinputs=" + inputs);
  }

  static final class BusyExecutor {
    private static final int SLOTS = Integer.getInteger("slots");

    /** What a map task may hold unreserved, beyond what its input holds anyway. */
    private static final long ALLOWANCE = 8 << 20;

    public static void main(String[] arguments) {
      for (String name : System.getProperty("shapes").split(" ", -1)) {
        for (String input : System.getProperty("inputs").split(" ", -1)) {
          check(Shape.valueOf(name), input.equals("PARQUET"));
        }
      }
    }

    private static void check(Shape shape, boolean fromParquet) {
      Sessions sessions = Sessions.isolated();
      // One file for each task.
      sessions.execute("SET spark.sql.files.openCostInBytes = 128m");
      // For a rank filter stock would sort in its map tasks, and run out of heap itself.
      sessions.stock().conf().set("spark.sql.optimizer.windowGroupLimitThreshold", -1);
      if (fromParquet) {
        // Parquet's writer needs more heap than its reader, so two tasks write all the files.
        sessions.execute("SET spark.sql.files.maxRecordsPerFile = " + shape.rows);
        sessions.parquetView("t", "SELECT /*+ COALESCE(2) */ * FROM (" + shape.sql(SLOTS) + ")");
      } else {
        sessions.execute("CREATE TEMPORARY VIEW t AS " + shape.sql(SLOTS));
      }
      long scan = HeapWatch.peakUnreserved(() -> read(sessions.stock()));
      for (String window :
          List.of(
              "SELECT *, lag(c1) OVER (PARTITION BY id DIV 16 ORDER BY id) FROM t",
              "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY id DIV 16 ORDER BY id DESC) AS r FROM t) WHERE r <= 4")) {
        Query query = Query.sql("SELECT count(*), sum(hash(*)) FROM (" + window + ")").on(sessions);
        long input =
            fromParquet && shape.readerPeaksBriefly()
                ? HeapWatch.peakUnreserved(() -> runMapStage(sessions.stock(), window))
                : scan;
        long mapStage = HeapWatch.peakUnreserved(() -> runMapStage(sessions.mullion(), window));
        assertThat(mapStage)
            .as("unreserved bytes of %s in %s", shape, window)
            .isLessThan(input + SLOTS * ALLOWANCE);
        query.assertSameAsStock();
      }
    }

    private static void read(SparkSession session) {
      session.table("t").write().format("noop").mode("append").save();
    }

    private static void runMapStage(SparkSession session, String sql) {
      SparkSession.setActiveSession(session);
      session.conf().set("spark.sql.adaptive.enabled", false);
      SparkPlan plan = session.sql(sql).queryExecution().executedPlan();
      session.conf().unset("spark.sql.adaptive.enabled");
      ShuffleExchangeLike exchange =
          (ShuffleExchangeLike) plan.find(ShuffleExchangeLike.class::isInstance).get();
      Tasks.await(exchange.mapOutputStatisticsFuture());
    }
  }
}
