package dev.mullion.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Faults;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Reader;
import dev.mullion.testing.Sessions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Totals that are looked up, and the readers for which the rows are shuffled all the same. */
class TotalsTest {
  private static final String SHARES =
      "SELECT *, price / sum(price) OVER w AS share, count(k) OVER w AS n, max(text) OVER w AS latest FROM sales WINDOW w AS (%s)";
  private static final Sessions SALES =
      Sessions.isolated()
          .parquetView(
              "sales",
              """
              SELECT id, nullif(id % 7, 3) AS k, IF(id % 11 = 0, NULL, string(id % 5)) AS text, CAST(hash(id) % 1000 + 1000 AS DECIMAL(10, 2)) AS price,
                     CAST(id % 900 AS DECIMAL(7, 2)) AS cents, IF(id = 5, repeat('z', 2000), '') AS essay, id DIV 2 AS pair, IF(id < 30000, 0, id) AS late, IF(id < 2, 9223372036854775807, 0) AS huge, double(id % 100) AS x, md5(string(id)) AS a, md5(string(-id)) AS b, md5(string(id + 1)) AS c
              FROM range(0, 50000, 1, 2)\
              """);

  private static Query small(Query query) {
    return query.on(SALES).with("spark.mullion.sliceRows", 1000);
  }

  private static Query summed(String sql) {
    return small(
        Query.sql("SELECT id % 3, count(*), sum(hash(*)) FROM (" + sql + ") GROUP BY id % 3"));
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"PARTITION BY k", "PARTITION BY text", "PARTITION BY text, k > 2", ""})
  void areLookedUp(String keys) {
    Outcome ours =
        summed(SHARES.formatted(keys))
            .with("spark.mullion.slots", 16)
            .lookingUp()
            .assertSameAsStock();
    assertThat(ours.plan().count(Plan.WINDOW)).isZero();
  }

  @Test
  void areLookedUpForAWriteAndBeneathAnotherWindow() {
    small(Query.sql(SHARES.formatted("PARTITION BY k")))
        .readBy(Reader.WRITE)
        .lookingUp()
        .assertSameAsStock();
    small(
            Query.sql(
                "SELECT *, rank() OVER (PARTITION BY pair ORDER BY share) FROM ("
                    + SHARES.formatted("PARTITION BY k")
                    + ")"))
        .lookingUp()
        .assertSameAsStock();
    summed("SELECT *, avg(x) OVER (PARTITION BY k) FROM sales")
        .lookingUp()
        .despite(new Faults(1, 1))
        .assertSameAsStock();
  }

  /** Spark sums these as integers, inside an expression that makes a decimal again. */
  @Test
  void smallDecimalsAreLookedUp() {
    summed("SELECT *, avg(price) OVER w, sum(cents) OVER w FROM sales WINDOW w AS (PARTITION BY k)")
        .lookingUp()
        .assertSameAsStock();
  }

  /**
   * The join becomes a broadcast join after the totals are found, so the reader may see the tasks.
   */
  @Tag("smoke")
  @Test
  void theRowsAreShuffledIfThePlanChangesAfterAll() {
    Outcome ours =
        small(
                Query.sql(
                    "SELECT w.* FROM (SELECT * FROM range(10)) d JOIN (SELECT *, count(*) OVER (PARTITION BY k) AS n FROM sales) w ON w.id = d.id % 5"))
            .with("spark.sql.autoBroadcastJoinThreshold", -1)
            .with("spark.sql.adaptive.autoBroadcastJoinThreshold", "10k")
            .with("spark.sql.adaptive.nonEmptyPartitionRatioForBroadcastJoin", 0)
            .with("spark.sql.shuffle.partitions", 200)
            .runMullion();
    assertThat(ours.rows()).hasSize(10);
    assertThat(ours.plan().count("BroadcastHashJoin") + ours.plan().count(Plan.LOOKUP))
        .isPositive();
  }

  /**
   * Many keys, many keys after the sampled rows, narrow rows, a filter, a long total, and calls
   * that stay with the window.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT *, count(*) OVER (PARTITION BY pair) FROM sales",
        "SELECT *, count(*) OVER (PARTITION BY late) FROM sales",
        "SELECT id, sum(id) OVER (PARTITION BY k) FROM sales",
        "SELECT *, count(*) OVER (PARTITION BY k) FROM sales WHERE id > 5",
        "SELECT *, count(*) OVER (PARTITION BY k ORDER BY id) FROM sales",
        "SELECT *, max(essay) OVER (PARTITION BY k) FROM sales",
        "SELECT *, try_sum(id) OVER (PARTITION BY k) FROM sales",
        "SELECT *, median(id) OVER (PARTITION BY k) FROM sales"
      })
  void otherWindowsAreShuffled(String sql) {
    assertThat(
            summed(sql)
                .with("spark.sql.files.maxPartitionBytes", "1g")
                .with("spark.sql.files.minPartitionNum", 1)
                .assertSameAsStock()
                .plan()
                .count(Plan.LOOKUP))
        .isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "spark.mullion.strictFloat, true",
    "spark.mullion.disabledRewrites, looked-up-totals",
    "spark.mullion.sliceRows, 65536",
    "spark.sql.adaptive.enabled, false",
    "spark.sql.files.ignoreCorruptFiles, true"
  })
  void aSettingKeepsTheShuffle(String key, String value) {
    assertThat(
            summed("SELECT *, avg(x) OVER (PARTITION BY k) FROM sales")
                .with(key, value)
                .assertSameAsStock()
                .plan()
                .count(Plan.LOOKUP))
        .isZero();
  }

  @Test
  void theWindowRaisesAnOverflow() {
    assertThat(
            summed("SELECT *, sum(huge) OVER (PARTITION BY k > 9) FROM sales")
                .with("spark.sql.ansi.enabled", true)
                .mayFail()
                .assertSameAsStock()
                .failed())
        .isTrue();
  }

  @Test
  void anRddGetsEachKeyInOneTask() {
    Outcome ours =
        small(Query.sql(SHARES.formatted("PARTITION BY k"))).readBy(Reader.RDD).assertSameAsStock();
    assertThat(ours.plan().count(Plan.LOOKUP)).isZero();
  }

  @Test
  void aWritePartitionedByTheKeyGetsOneFileForEach() throws IOException {
    SparkSession session = SALES.mullion();
    Path folder = Sessions.temporaryDirectory().resolve("shares");
    SparkSession.setActiveSession(session);
    session.conf().set("spark.mullion.sliceRows", 1000);
    try {
      session
          .sql(SHARES.formatted("PARTITION BY k"))
          .write()
          .partitionBy("k")
          .parquet(folder.toString());
    } finally {
      session.conf().unset("spark.mullion.sliceRows");
    }
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files.filter(file -> file.toString().endsWith(".parquet"))).hasSize(7);
    }
  }
}
