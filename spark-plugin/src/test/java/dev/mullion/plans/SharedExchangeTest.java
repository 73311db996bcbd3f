package dev.mullion.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One exchange for an aggregate, the window above it, and a join of two such windows. */
class SharedExchangeTest {
  private static final Sessions SALES =
      Sessions.isolated()
          .execute(
              """
              CREATE TEMPORARY VIEW sales AS SELECT id, nullif(id % 61, 3) AS item, id % 5 AS shop, hash(id) % 100 AS v,
                timestamp_seconds(nullif(id % 97, 5) * 40000) AS ts FROM range(0, 3000, 1, 3)\
              """);
  private static final String RUNNING =
      "SELECT item AS i, %1$s AS p, sum(sum(v)) OVER (PARTITION BY item ORDER BY %1$s) AS total FROM sales WHERE %2$s GROUP BY %1$s, item";

  private static long exchanges(Outcome ours) {
    return ours.plan().shuffles();
  }

  @Tag("smoke")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "to_date(ts) | 1",
        "date_trunc('MONTH', ts) | 1",
        "date_format(ts, 'yyyy-MM') | 1",
        "month(ts) | 1",
        "date_trunc('HOUR', ts) | 2",
        "date_format(ts, 'dd HH') | 2",
        "shop | 2"
      })
  void anAggregateByPeriodsShufflesByTheWindowsKeys(String period, int exchanges) {
    Query.sql(RUNNING.formatted(period, "true"))
        .on(SALES)
        .assertSameAsStockInEveryMode()
        .values()
        .forEach(ours -> assertThat(exchanges(ours)).isEqualTo(exchanges));
  }

  @Test
  void soDoesOneWhoseWindowKeyHasEnoughValues() {
    String table = "counted_sales";
    Sessions sessions =
        Sessions.isolated()
            .execute(
                "CREATE TABLE "
                    + table
                    + " USING parquet AS SELECT id % 900 AS k, id % 7 AS g, id FROM range(3000)",
                "ANALYZE TABLE " + table + " COMPUTE STATISTICS FOR ALL COLUMNS");
    Query query =
        Query.sql(
                "SELECT k, g, lag(sum(id)) OVER (PARTITION BY k ORDER BY g) FROM "
                    + table
                    + " GROUP BY g, k")
            .on(sessions)
            .with("spark.sql.cbo.enabled", true);
    assertThat(exchanges(query.assertSameAsStock())).isOne();
    assertThat(
            exchanges(
                query
                    .with("spark.mullion.disabledRewrites", "shared-exchange")
                    .assertSameAsStock()))
        .isEqualTo(2);
    sessions.execute("DROP TABLE " + table);
  }

  @Test
  void listsKeepTheirOwnExchange() {
    Query query =
        Query.sql(
            "SELECT item, rank() OVER (PARTITION BY item ORDER BY size(collect_list(v))) FROM sales GROUP BY to_date(ts), item");
    assertThat(exchanges(query.on(SALES).assertSameAsStock())).isEqualTo(2);
  }

  @Test
  void topKAndDistinctCountsStillApply() {
    Query.sql(
            """
            SELECT * FROM (
              SELECT item, to_date(ts), rank() OVER (PARTITION BY item ORDER BY count(DISTINCT shop), max(v)) AS r
              FROM sales GROUP BY 1, 2) WHERE r <= 2\
            """)
        .on(SALES)
        .assertSameAsStockInEveryMode()
        .values()
        .forEach(ours -> {
          assertThat(exchanges(ours)).isEqualTo(2);
          assertThat(ours.plan().count(Plan.TOP_K)).isOne();
        });
  }

  @Tag("smoke")
  @ParameterizedTest
  @CsvSource({
    "FULL, a.i = b.i AND a.p = b.p, 2",
    "INNER, a.p = b.p AND b.i = a.i, 2",
    "LEFT, a.p = b.p, 4",
    "INNER, a.i = b.i + 1 AND a.p = b.p, 4"
  })
  void twoSuchWindowsAreJoinedWhereTheyAre(String kind, String condition, int exchanges) {
    Query.sql(
            "SELECT /*+ MERGE(b) */ * FROM (%s) a %s JOIN (%s) b ON %s"
                .formatted(
                    RUNNING.formatted("to_date(ts)", "shop < 2"),
                    kind,
                    RUNNING.formatted("to_date(ts)", "shop > 2"),
                    condition))
        .on(SALES)
        .assertSameAsStockInEveryMode()
        .values()
        .forEach(ours -> assertThat(exchanges(ours)).isEqualTo(exchanges));
  }
}
