package dev.mullion.pressure;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Greedy;
import dev.mullion.testing.Leaks;
import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Extreme shapes of data, and queries that end early. */
class PressureTest {
  private static final String LAGGED =
      "SELECT id, lag(id) OVER (PARTITION BY id % 7 ORDER BY -id) AS x FROM range(0, 5000, 1, 2)";

  @AfterEach
  void nothingIsLeft() {
    Leaks.assertNone();
  }

  @Test
  void tenThousandShufflePartitions() {
    Query.sql(
            "SELECT id, sum(id) OVER (PARTITION BY id % 15000 ORDER BY id) FROM range(0, 40000, 1, 2)")
        .with("spark.sql.shuffle.partitions", 10_000)
        .assertSameAsStock();
  }

  @Test
  void aThousandColumns() {
    String columns =
        IntStream.range(0, 1000)
            .mapToObj(
                i -> (i % 2 == 0 ? "id + %d AS c%1$d" : "string(id * %d) AS c%1$d").formatted(i))
            .collect(joining(", "));
    Query.sql(
            "SELECT *, lag(c999) OVER (PARTITION BY id % 4 ORDER BY c1, id) FROM (SELECT id, "
                + columns
                + " FROM range(0, 200, 1, 2))")
        .assertSameAsStockIn(Mode.DEFAULTS, Mode.FORCED_SPILL);
  }

  @Test
  void tenMegabyteValuesAsPayloadAndKeys() {
    Query.sql(
            """
            SELECT id, crc32(big), crc32(before), r FROM (
              SELECT *, lag(big) OVER w AS before, rank() OVER w AS r
              FROM (SELECT id, concat(repeat('0123456789', 1000000), id % 3) AS big FROM range(0, 6, 1, 2))
              WINDOW w AS (PARTITION BY big ORDER BY big, id))\
            """)
        .assertSameAsStockIn(Mode.DEFAULTS, Mode.FORCED_SPILL);
  }

  @Test
  void concurrentQueries() {
    List<CompletableFuture<Outcome>> runs =
        Arrays.stream(Mode.values())
            .map(mode -> Query.sql(LAGGED).on(Sessions.isolated()).under(mode))
            .map(query -> inBackground(query::runMullion))
            .toList();
    Query judge = Query.sql(LAGGED);
    Outcome stock = judge.runStock();
    for (CompletableFuture<Outcome> run : runs) {
      assertThat(judge.difference(stock, run.join())).isEmpty();
      assertThat(run.join().plan().metric(Plan.WINDOW, "numOutputRows")).isEqualTo(5000);
    }
  }

  @Tag("smoke")
  @Test
  void aLimitAbandonsTheIterator() {
    Plan plan =
        Query.sql(
                "SELECT count(x), count(*) FROM (SELECT * FROM ("
                    + LAGGED
                    + ") WHERE x > 0 LIMIT 3)")
            .assertSameAsStockInEveryMode()
            .get(Mode.FORCED_SPILL)
            .plan();
    assertThat(plan.metric(Plan.WINDOW, "spillSize")).isPositive();
    assertThat(plan.metric(Plan.WINDOW, "numOutputRows")).isLessThan(5000);
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"%s LIMIT 5 OFFSET 2", "SELECT sum(n) FROM (%s LIMIT 7)"})
  void aLimitEvaluatesOnlyTheFramesThatItReads(String sql) {
    String costly =
        """
        SELECT id, 2 * approx_count_distinct(id) OVER (ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING) AS n
        FROM range(0, 900, 1, 2)\
        """;
    Query.sql(sql.formatted(costly))
        .inOrder()
        .assertSameAsStockInEveryMode()
        .values()
        .forEach(
            ours -> assertThat(ours.plan().metric(Plan.WINDOW, "numGeneralRows")).isEqualTo(7));
  }

  @Test
  void aStackOnOneKeyKeepsFewCopiesOnDisk() {
    UDF1<Long, Long> onDisk =
        rank -> rank == 1 ? Leaks.spillFiles().stream().mapToLong(File::length).sum() : 0;
    Sessions sessions =
        Sessions.isolated()
            .parquetView(
                "t", "SELECT id, 0L AS r, sha2(string(id), 512) AS s FROM range(0, 20000, 1, 1)");
    sessions
        .mullion()
        .udf()
        .register("on_disk", udf(onDisk, DataTypes.LongType).asNondeterministic());
    String rows = "t";
    List<Long> bytes = new ArrayList<>();
    for (int windows = 1; windows <= 6; windows++) {
      rows =
          "(SELECT id, s, bigint(rank() OVER (ORDER BY hash(r, id), id)) AS r FROM %s)"
              .formatted(rows);
      if (windows == 1 || windows == 6) {
        Query query =
            Query.sql("SELECT max(d), max(s) FROM (SELECT on_disk(r) AS d, s FROM " + rows + ")")
                .on(sessions)
                .under(Mode.FORCED_SPILL)
                .with("spark.mullion.sliceRows", 500);
        Outcome ours = query.runMullion();
        assertThat(ours.error()).isNull();
        bytes.add(ours.rows().get(0).getLong(0));
      }
    }
    assertThat(bytes.get(1)).isBetween(1L, 2 * bytes.get(0));
  }

  @Tag("smoke")
  @Test
  void anErrorPastALimitIsNeverRaised() {
    String overflows =
        """
        SELECT id, sum(IF(id < 20, 1, 9000000000000000000L)) OVER (ORDER BY id) FROM range(0, 40, 1, 2)\
        """;
    Query.of(session -> session.sql(overflows).limit(5))
        .with("spark.sql.ansi.enabled", true)
        .assertSameAsStockInEveryMode();
  }

  @Tag("smoke")
  @Test
  void aFailingParentLeavesNothing() {
    Query.sql("SELECT assert_true(x != 2500 OR x IS NULL) AS ok FROM (" + LAGGED + ")")
        .mayFail()
        .assertSameAsStockInEveryMode()
        .values()
        .forEach(ours -> assertThat(ours.failed()).isTrue());
  }

  @Test
  void anotherOperatorTakesTheMemoryOfStoredBlocks() {
    assertThat(spillBeside(1)).isZero();
    assertThat(spillBeside(Long.MAX_VALUE / 2)).isPositive();
  }

  /** As a hash join does that builds its table from the window's rows. */
  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"PARTITION BY id DIV 2", "PARTITION BY id % 2", ""})
  void anotherOperatorTakesTheWorkingMemory(String partition) {

    Query.of(
            session -> {
              Dataset<Row> lagged =
                  session.sql(
                      """
                      SELECT id, lag(s, 1, s) OVER (%s ORDER BY -id) AS x
                      FROM (SELECT id, sha2(string(id), 512) AS s FROM range(0, 120000, 1, 2))\
                      """
                          .formatted(partition));
              return lagged.mapPartitions(
                  takingAllMemory(session.equals(Sessions.shared().mullion())), lagged.encoder());
            })
        .with("spark.mullion.sliceRows", 10_000)
        .with("spark.sql.shuffle.partitions", 1)
        .assertSameAsStock();
  }

  /** Stock's sorter keeps the page that it is reading. */
  private static MapPartitionsFunction<Row, Row> takingAllMemory(boolean getsAll) {
    return rows -> {
      List<Row> read = new ArrayList<>();
      while (rows.hasNext()) {
        Row row = rows.next();
        read.add(RowFactory.create(row.get(0), row.getString(1).substring(0, 9)));
        if (getsAll && read.size() % 25_000 == 1) {
          new Greedy().ask(Long.MAX_VALUE / 2);
          assertThat(TaskContext.get().taskMemoryManager().getMemoryConsumptionForThisTask())
              .isZero();
        }
      }
      return read.iterator();
    };
  }

  /** The operator above the window asks for so many bytes once it has its first row. */
  private static long spillBeside(long bytes) {
    MapPartitionsFunction<Row, Row> greedy =
        rows -> {
          if (rows.hasNext()) {
            new Greedy().ask(bytes);
          }
          return rows;
        };
    return Query.of(
            session -> {
              Dataset<Row> lagged = session.sql(LAGGED);
              return lagged.mapPartitions(greedy, lagged.encoder());
            })
        .with("spark.mullion.sliceRows", 64)
        .assertSameAsStock()
        .plan()
        .metric(Plan.WINDOW, "spillSize");
  }

  /** Each call takes minutes, so only a task that notices the kill ends. */
  @ParameterizedTest
  @CsvSource({
    "approx_count_distinct(id), UNBOUNDED, WindowFunctionFrame",
    "stddev(id), 100000, function.Fold"
  })
  void cancellationStopsARunningWindow(String call, String reach, String evaluator)
      throws Exception {
    Sessions sessions = Sessions.isolated();
    SparkContext context = sessions.mullion().sparkContext();
    Query endless =
        Query.sql(
                """
                SELECT max(x) FROM (SELECT %s OVER (
                  ORDER BY id ROWS BETWEEN CURRENT ROW AND %s FOLLOWING) AS x FROM range(0, 600000, 1, 1))\
                """
                    .formatted(call, reach))
            .on(sessions)
            .with("spark.mullion.spillBytes", 1)
            .with("spark.mullion.strictFloat", true)

            // A buffer that has spilled would notice the kill by itself.
            .with("spark.sql.windowExec.buffer.in.memory.threshold", 1_000_000);
    CompletableFuture<Outcome> run = inBackground(endless::runMullion);
    Leaks.await(() -> run.isDone() || isRunning(evaluator));
    assertThat(run).isNotDone();
    assertThat(Leaks.spillFiles()).isNotEmpty();
    context.cancelAllJobs();
    assertThat(run.get(1, TimeUnit.MINUTES).error()).hasMessageContaining("cancel");
  }

  private static boolean isRunning(String className) {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(call -> call.getClassName().endsWith(className));
  }

  private static CompletableFuture<Outcome> inBackground(Supplier<Outcome> query) {
    return CompletableFuture.supplyAsync(query, task -> new Thread(task).start());
  }
}
