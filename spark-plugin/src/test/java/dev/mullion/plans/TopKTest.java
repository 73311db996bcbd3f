package dev.mullion.plans;

import static dev.mullion.plans.Events.SESSIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.testing.Mode;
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

/** Which rank filters drop rows before the shuffle, and which must not. */
class TopKTest {
  private static final String RANKED =
      "SELECT * FROM (SELECT *, %s FROM t WINDOW w AS (PARTITION BY a ORDER BY o DESC)) WHERE %s";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          row_number | r = 1
          rank       | r = 1
          dense_rank | r = 1
          row_number | r = 3
          rank       | r < 4
          dense_rank | r <= 2
          row_number | r BETWEEN 2 AND 4
          row_number | r IN (1, 3)
          row_number | r IN (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)
          row_number | 3 >= r
          rank       | 3 > r
          row_number | 2 = r
          row_number | r <= 3L
          row_number | r <= 3Y
          row_number | v > 20 AND r <= 3 AND r <= 500
          """)
  void recognises(String function, String condition) {
    assertPrunes(RANKED.formatted(function + "() OVER w AS r", condition), Events.ROWS);
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "lag(v, 2) OVER w",
        "rank() OVER w",
        "sum(v) OVER (PARTITION BY a ORDER BY o DESC ROWS UNBOUNDED PRECEDING)",
        "sum(CAST(v AS DECIMAL(5, 1))) OVER (PARTITION BY a ORDER BY o DESC ROWS 2 PRECEDING)",
        "sum(v) OVER w"
      })
  void staysBesideAFunctionThatLooksBack(String sibling) {
    assertPrunes(RANKED.formatted("row_number() OVER w AS r, " + sibling, "r <= 2"), Events.ROWS);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "lead(v) OVER w",
        "lag(v, -1) OVER w",
        "ntile(3) OVER w",
        "percent_rank() OVER w",
        "cume_dist() OVER w",
        "count(*) OVER (PARTITION BY a)",
        "sum(v) OVER (PARTITION BY a ORDER BY o DESC ROWS BETWEEN 1 PRECEDING AND 9 FOLLOWING)",
        "sum(v) OVER (PARTITION BY a ORDER BY o DESC RANGE BETWEEN CURRENT ROW AND 3 FOLLOWING)",
        "rank() OVER (PARTITION BY a ORDER BY v)"
      })
  void goesBesideAFunctionThatSeesDroppedRows(String sibling) {
    assertKeepsAll(RANKED.formatted("row_number() OVER w AS r, " + sibling, "r <= 2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"r > 2", "r <= 2 OR v = 7", "r != 1", "r <= o", "r % 2 = 1"})
  void ignoresAFilterThatSetsNoLimit(String condition) {
    assertKeepsAll(RANKED.formatted("row_number() OVER w AS r", condition));
  }

  @Test
  void recognisesQualify() {
    assumeTrue(Sessions.sparkAtLeast(4, 2));
    assertPrunes(
        "SELECT * FROM t QUALIFY rank() OVER (PARTITION BY a ORDER BY o) = 1", Events.ROWS);
  }

  @Test
  void recognisesALimitFarAboveStocksThreshold() {
    assertPrunes(
        """
        SELECT count(*), sum(id * r) FROM (
          SELECT id, row_number() OVER (PARTITION BY id % 2 ORDER BY hash(id), id) AS r
          FROM range(0, 200000, 1, 2)) WHERE r <= 5000\
        """,
        200_000);
  }

  @Test
  void recognisesARankLowerInAStack() {
    assertPrunes(
        """
        SELECT * FROM (
          SELECT *, lag(r) OVER (PARTITION BY a ORDER BY o) AS before FROM (
            SELECT *, row_number() OVER (PARTITION BY a ORDER BY o) AS r FROM t)) WHERE r <= 2\
        """,
        Events.ROWS);
  }

  @Tag("smoke")
  @Test
  void recognisesNoPartitionBy() {
    assertPrunes(
        "SELECT * FROM (SELECT *, dense_rank() OVER (ORDER BY v) AS r FROM t) WHERE r <= 3",
        Events.ROWS);
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"row_number", "rank", "dense_rank"})
  void flushesWhenItsTableIsFull(String function) {
    Plan plan =
        Query.sql(RANKED.formatted(function + "() OVER w AS r", "r <= 2"))
            .on(SESSIONS)
            .assertSameAsStockInEveryMode()
            .get(Mode.FORCED_SPILL)
            .plan();
    assertThat(plan.metric(Plan.TOP_K, "numFlushes")).isPositive();
  }

  private static void assertPrunes(String sql, int inputRows) {
    for (Plan plan : withAndWithoutAqe(sql)) {
      assertThat(plan.count(Plan.TOP_K)).as("top-K in %s", plan).isOne();
      assertThat(plan.count(Plan.EXCHANGE)).as("exchanges in %s", plan).isOne();
      assertThat(plan.count(Plan.STOCK_SORT)).as("stock sorts in %s", plan).isZero();
      assertThat(plan.metric(Plan.EXCHANGE, "numRows")).isBetween(1L, inputRows - 1L);
    }
  }

  private static void assertKeepsAll(String sql) {
    for (Plan plan : withAndWithoutAqe(sql)) {
      assertThat(plan.metric(Plan.EXCHANGE, "numRows")).as("%s", plan).isEqualTo(Events.ROWS);
    }
  }

  private static List<Plan> withAndWithoutAqe(String sql) {
    return Query.sql(sql)
        .on(SESSIONS)
        .assertSameAsStockIn(Mode.DEFAULTS, Mode.AQE_OFF)
        .values()
        .stream()
        .map(Outcome::plan)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"d <= 1 AND n <= 1", "n <= 1 AND rand(1) < id + 1"})
  void aRowThatSparksTopKDropsRaisesNoError(String condition) {
    String sql =
        """
        SELECT id, s FROM (
          SELECT id, dense_rank() OVER w AS d, row_number() OVER w AS n,
            sum(5000000000000000000L) OVER (PARTITION BY a ORDER BY b ROWS UNBOUNDED PRECEDING) AS s
          FROM t WINDOW w AS (PARTITION BY a ORDER BY b))
        WHERE %s
        """
            .formatted(condition);
    Query.sql(sql).on(Events.SESSIONS).with("spark.sql.ansi.enabled", true).assertSameAsStock();
  }

  @ParameterizedTest
  @ValueSource(strings = {"count(*)", "lead(b)"})
  void norDoesItAboveAWindowThatSeesMoreRows(String call) {
    // The repeated key keeps Spark from collapsing the two windows.
    String over = " OVER (PARTITION BY a, a ORDER BY b";
    for (String read : List.of("coalesce(c, 0)", "0")) {
      Query.of(session ->
              session
                  .sql("VALUES (1, 1), (1, 1)")
                  .toDF("a", "b")
                  .selectExpr("*", call + " OVER (PARTITION BY a ORDER BY b) AS c")
                  .selectExpr(
                      "*",
                      "row_number()" + over + ") AS n",
                      "sum(5000000000000000000L + %s)%s ROWS UNBOUNDED PRECEDING)"
                          .formatted(read, over))
                  .where("n = 1"))
          .with("spark.sql.ansi.enabled", true)
          .assertSameAsStock();
    }
  }
}
