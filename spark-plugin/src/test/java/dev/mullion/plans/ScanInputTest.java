package dev.mullion.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Filters and projections between a columnar scan and our operators. */
class ScanInputTest {
  private static final Sessions SESSIONS =
      Sessions.isolated()
          .parquetView(
              "t",
              """
              SELECT id, id % 7 AS k, nullif(id % 5, 4) AS d, IF(id % 3 = 0, NULL, id % 11) AS n, concat('s', id % 9) AS s,
                IF(id % 13 = 0, NULL, named_struct('a', id % 4, 'b', array(id, NULL))) AS pair, map(string(id), id) AS m
              FROM range(0, 9000, 1, 2)""");

  private static Query lagged(String condition) {
    return Query.sql(
            "SELECT *, lag(upper(s)) OVER (PARTITION BY k + 1 ORDER BY id) AS x FROM t WHERE "
                + condition)
        .on(SESSIONS)
        .with("spark.sql.ansi.enabled", true);
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "n > 3 AND s <> 's2'",
        "id % 4999 = 4998",
        "n IS NULL OR pair.a = 1",
        // Each of these fails on a row that an earlier condition, false or null, has dropped.
        "d <> 0 AND 10 DIV d > 3",
        "IF(d = 0, NULL, true) AND 10 DIV d > 3"
      })
  void runOnTheVectors(String condition) {
    Plan plan = lagged(condition).assertSameAsStock().plan();

    assertThat(plan.nodes("Filter")).as("%s", plan).isEmpty();
    assertThat(plan.nodes("ColumnarToRow")).isEmpty();
    assertThat(plan.metric("MullionColumns", "numOutputRows"))
        .isEqualTo(plan.metric(Plan.EXCHANGE, "numRows"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "d = 0 OR (10 DIV d > 3 AND 10 DIV d < 9)",
        "pair.a = 1",
        "rand(1) < 2 AND monotonically_increasing_id() % 2 = 0",
        "n > (SELECT min(d) FROM t)"
      })
  void stayWithSparkWhereItsOrderOfEvaluationMatters(String condition) {
    assertThat(lagged(condition).mayFail().assertSameAsStock().plan().count("Filter")).isOne();
  }

  @Test
  void anErrorIsStocks() {
    assertThat(lagged("10 DIV d > 3").mayFail().assertSameAsStock().errorClass())
        .isEqualTo("DIVIDE_BY_ZERO");
  }

  @Test
  void topKReadsThePayloadOfTheRowsThatPass() {
    Query.sql(
            "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY hash(id)) AS r FROM t WHERE n > 3) WHERE r <= 2")
        .on(SESSIONS)
        .assertSameAsStockInEveryMode();
  }

  @Test
  void largeComputedValuesComeInSmallerBatches() {
    Query.sql(
            "SELECT id, s, crc32(lag(repeat(s, 50000)) OVER (PARTITION BY k ORDER BY id)) FROM t WHERE id % 40 = 1")
        .on(SESSIONS)
        .under(Mode.AQE_OFF)
        .assertSameAsStock();
  }
}
