package dev.mullion.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The projections that the window absorbs give Spark's values and errors. */
class ProjectionsTest {
  private static final Sessions SESSIONS =
      Sessions.isolated()
          .parquetView(
              "t",
              """
              SELECT id, id % 97 AS k, shiftright(xxhash64(id), 5 + CAST(id % 58 AS INT)) AS n,
                timestamp_seconds(1711000000 + id * 6151) AS ts
              FROM range(0, 4000, 1, 2)\
              """);

  private static String decimal(String type, String limit, String unit) {
    return "CAST(IF(id %% 50 = 0, NULL, n %% %s * 2 + 1) * %s AS %s)".formatted(limit, unit, type);
  }

  @ParameterizedTest
  @Tag("smoke")
  @CsvSource(
      delimiter = '|',
      value = {
        "DECIMAL(12, 2) | 400000000000 | 0.01",
        "DECIMAL(7, 3) | 4000000 | 0.001",
        "DECIMAL(4, 0) | 3 | 1",
        "DECIMAL(18, 6) | 4000000000000000 | 0.000001",
        "DECIMAL(38, 10) | 400000000000000000 | 1",
      })
  void aShareOfADecimalTotal(String type, String limit, String unit) {
    String sql =
        "SELECT id, x / sum(x) OVER w AS share, x / lag(x) OVER (PARTITION BY k ORDER BY id) AS growth FROM (SELECT id, k, %s AS x FROM t) WINDOW w AS (PARTITION BY k)"
            .formatted(decimal(type, limit, unit));
    Outcome ours =
        Query.sql(sql).on(SESSIONS).with("spark.sql.ansi.enabled", false).assertSameAsStock();
    assertThat(ours.plan().nodes("MullionRows")).isEmpty();
  }

  @Test
  void aDivisorThatIsGuardedAgainstZero() {
    String sql =
        """
        SELECT id, x / nullif(lag(x) OVER (PARTITION BY k ORDER BY id), 0) AS growth
        FROM (SELECT id, k, CAST(nullif(id % 5, 4) - 1 AS DECIMAL(9, 2)) AS x FROM t)\
        """;
    Outcome ours =
        Query.sql(sql).on(SESSIONS).with("spark.sql.ansi.enabled", true).assertSameAsStock();

    // Spark 3.5 compares in a wider decimal, and that cast has no loop.
    assertThat(ours.plan().count("MullionRows")).isEqualTo(Sessions.sparkAtLeast(4, 0) ? 0 : 1);
  }

  @Test
  void aRenamedKeyKeepsAUnionPartitioned() {
    String side =
        "SELECT k AS g, r FROM (SELECT k, row_number() OVER (PARTITION BY k ORDER BY id) AS r FROM t WHERE id %s 2000)";
    Query.sql(
            "SELECT g, sum(r) AS s FROM ("
                + side.formatted("<")
                + " UNION ALL "
                + side.formatted(">=")
                + ") GROUP BY g")
        .on(SESSIONS)
        .assertSameAsStockInEveryMode();
  }

  @Test
  void floatingSumsThatAreGroupedDifferentlyStayApart() {
    Query.sql(
            """
            SELECT id, p, r, lag(a + (b + c)) OVER (PARTITION BY k ORDER BY r) AS q FROM (
              SELECT *, rank() OVER (PARTITION BY k ORDER BY p, id) AS r FROM (
                SELECT *, (a + b) + c AS p FROM (SELECT * FROM VALUES (1, 1, 1E16D, -1E16D, 1D), (2, 1, 1E16D, -1E16D, 1D) AS v(id, k, a, b, c) DISTRIBUTE BY id)))\
            """)
        .assertSameAsStock();
  }

  @Test
  void aDivisionByZeroFailsOnlyWhenItsRowIsRead() {
    String sql =
        "SELECT id, x / lag(x) OVER (ORDER BY id) AS growth FROM (SELECT id, CAST(id - 100 AS DECIMAL(9, 2)) AS x FROM t)";
    Outcome all =
        Query.sql(sql)
            .on(SESSIONS)
            .with("spark.sql.ansi.enabled", true)
            .mayFail()
            .assertSameAsStock();
    assertThat(all.errorClass()).isEqualTo("DIVIDE_BY_ZERO");
    Query.sql(sql + " LIMIT 101")
        .on(SESSIONS)
        .with("spark.sql.ansi.enabled", true)
        .inOrder()
        .assertSameAsStock();
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTC", "Europe/Berlin", "Australia/Lord_Howe"})
  void intervalsFollowTheLocalClock(String zone) {
    for (String interval :
        List.of("INTERVAL 3 DAYS", "INTERVAL '-1 02:00' DAY TO MINUTE", "INTERVAL 5 HOURS")) {
      Query.sql("SELECT id, lag(ts) OVER (ORDER BY id) + " + interval + " AS later FROM t")
          .on(SESSIONS)
          .with("spark.sql.session.timeZone", zone)
          .assertSameAsStock();
    }
  }

  @Test
  void aColumnThatSparkDefersIsNotComputed() {
    Query.sql(
            """
            SELECT id, x + q AS s, r * r AS fourth FROM (SELECT id, x, q, r * r AS r FROM (
              SELECT id, x, a / lag(a) OVER w AS q, a - lag(a) OVER w AS r
              FROM (SELECT id, double(id % 9) AS a, double(nullif(id % 9, 1)) AS x FROM t) WINDOW w AS (ORDER BY id)))\
            """)
        .on(SESSIONS)
        .with("spark.sql.ansi.enabled", true)
        .with(
            "spark.sql.optimizer.excludedRules",
            "org.apache.spark.sql.catalyst.optimizer.CollapseProject")
        .assertSameAsStock();
  }

  @Test
  void aFailingConstantInABranchThatIsNeverTaken() {
    Query.sql(
            "SELECT id, lag(IF(year(ts) > 3000, k + CAST('n/a' AS BIGINT), k)) OVER (ORDER BY id) AS x, IF(lag(k) OVER (ORDER BY id) < 0, k + CAST('n/a' AS BIGINT), k) AS y FROM t")
        .on(SESSIONS)
        .with("spark.sql.ansi.enabled", true)
        .assertSameAsStock();
  }

  /** Spark sorts the two zeros apart only in an array that cannot hold null. */
  @Test
  void anExpressionBetweenWindowsKnowsWhichColumnsCannotBeNull() {
    Query.sql(
            """
            SELECT id, string(lag(zeros) OVER (ORDER BY id)) FROM (
              SELECT id, sort_array(array(c * 0D, -(c * 0D))) AS zeros
              FROM (SELECT id, count(*) OVER (ORDER BY id) AS c FROM range(3)))\
            """)
        .assertSameAsStock();
  }

  @Test
  void soDoesOneAboveTheFilterOfAScan() {
    Plan plan =
        Query.sql(
                """
                SELECT id, string(lag(zeros) OVER (ORDER BY id)) FROM (
                  SELECT id, sort_array(array(k * 0D, -(k * 0D))) AS zeros FROM t WHERE k > 95)\
                """)
            .on(SESSIONS)
            .assertSameAsStock()
            .plan();
    assertThat(plan.count("MullionColumns")).isOne();
  }
}
