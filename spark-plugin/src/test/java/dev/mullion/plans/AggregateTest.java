package dev.mullion.plans;

import static dev.mullion.plans.Events.SESSIONS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.testing.Faults;
import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which GROUP BY Mullion takes, and the corners of those that it does. */
class AggregateTest {
  private static final String BENEATH = "SELECT a, rank() OVER (ORDER BY %s) FROM t GROUP BY a";
  private static final String ABOVE =
      "SELECT b, sum(r) FROM (SELECT *, rank() OVER (PARTITION BY a ORDER BY o) AS r FROM t) GROUP BY b";
  private static final String ORDERED = "SELECT a, max_by(id, v) FROM t GROUP BY a";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a, sum(v), count(DISTINCT o), count(DISTINCT b) FROM t GROUP BY a",
        "SELECT DISTINCT a FROM t",
        "SELECT max_by(id, ts) FROM t"
      })
  void aPlainGroupByIsLeftAlone(String sql) {
    assertThat(Query.sql(sql).on(SESSIONS).runMullion().plan().count(Plan.AGGREGATE)).isZero();
  }

  @Tag("smoke")
  @ParameterizedTest
  @CsvSource({
    "aggregate-beneath-window, 0, 1, 1",
    "aggregate-above-window, 1, 0, 1",
    "' Ordered-Aggregate,aggregate-above-window', 1, 0, 0"
  })
  void oneSettingSwitchesOffNamedRewrites(String names, int beneath, int above, int ordered) {
    assertThat(
            Stream.of(BENEATH.formatted("sum(v)"), ABOVE, ORDERED)
                .map(sql ->
                    Query.sql(sql).on(SESSIONS).with("spark.mullion.disabledRewrites", names))
                .map(query -> query.runMullion().plan().count(Plan.AGGREGATE)))
        .containsExactly(beneath, above, ordered);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "skewness(v) | skewness has no kernel for groups",
        "stddev(v) | strictFloat",
        "sum(CAST(v AS DECIMAL(38, 0))) | more than 28 digits",
        "avg(v / 3D) | strictFloat",
        "first(100 / v, true) | stops computing"
      })
  void saysWhyItLeavesOneToSpark(String call, String reason) {
    Sessions sessions = Sessions.isolated().execute("CREATE TEMPORARY VIEW t AS " + Events.SQL);
    Outcome ours =
        Query.sql(BENEATH.formatted(call))
            .on(sessions)
            .with("spark.mullion.strictFloat", true)
            .with("spark.sql.ansi.enabled", false)
            .assertSameAsStock();
    assertThat(ours.plan().count(Plan.AGGREGATE)).isZero();
    assertThat(
            sessions
                .mullion()
                .sql("SELECT detail FROM mullion_decisions() WHERE outcome = 'declined'")
                .first()
                .getString(0))
        .contains(reason);
  }

  /** Spark adds each task's values in order, and then the tasks' sums. */
  @Tag("smoke")
  @ParameterizedTest
  @CsvSource({
    "1, 'M, 1, -1, -5', true",
    "2, 'M, -1, 1, -5', false",
    "2, 'M, 0, 1, -5', false",
    "2, '-M, 0, M, M', true",
    "1, '-M, 0, M, M', false",
    "2, 'M, 0, 1, 0', true"
  })
  void aSumOverflowsWhereSparksDoes(int tasks, String values, boolean overflows) {
    Query.sql(
            """
            SELECT id DIV 10, max_by(id, id), sum(element_at(array(%s), int(id) + 1)) FROM range(0, 4, 1, %d) GROUP BY 1\
            """
                .formatted(values.replace("M", "9223372036854775807L"), tasks))
        .with("spark.sql.ansi.enabled", true)
        .aggregating()
        .mayFail()
        .assertSameAsStockInEveryMode()
        .values()
        .forEach(ours -> assertThat(ours.failed()).isEqualTo(overflows));
  }

  @Test
  void aValueIsComputedOnlyOnTheChosenRow() {
    Query.sql(
            "SELECT id % 2, first(1 / (id - 5)), min_by(1 / (id - 6), id) FROM range(0, 10, 1, 1) GROUP BY 1")
        .with("spark.sql.ansi.enabled", true)
        .aggregating()
        .assertSameAsStockInEveryMode();
  }

  @Test
  void aCountSkipsArgumentsThatCannotBeNull() {
    Query.sql(
            "SELECT id % 3, count(nullif(id, 2), id * 9223372036854775807), first(id) FROM range(0, 10, 1, 1) GROUP BY 1")
        .with("spark.sql.ansi.enabled", true)
        .aggregating()
        .assertSameAsStockInEveryMode();
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT a, max_by(id, id) FROM t GROUP BY a",
        "SELECT a, max_by(id, id) FROM t WHERE id > 5 GROUP BY a",
        "SELECT a, rank() OVER (ORDER BY sum(id)) FROM t GROUP BY ROLLUP(a, b)"
      })
  @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void readsACache(String sql) {
    Sessions sessions =
        Sessions.isolated()
            .execute(
                "CACHE TABLE t AS SELECT id, id % 7 AS a, id % 3 AS b FROM range(0, 211, 1, 2)");
    Query.sql(sql).on(sessions).aggregating().assertSameAsStockInEveryMode();
    sessions.execute("UNCACHE TABLE t");
  }

  @Test
  void givesTheKeysThatPrunePartitions() {
    String path = Sessions.temporaryDirectory().resolve("facts").toString();
    Sessions sessions =
        Sessions.isolated()
            .parquetView("d", "SELECT id, int(id % 5) AS g, id % 9 AS k FROM range(90)");
    sessions.stock().table("d").write().partitionBy("g").parquet(path);
    String pruning = "spark.sql.optimizer.dynamicPartitionPruning.";
    Outcome ours =
        Query.sql(
                """
                SELECT p.id FROM parquet.`%s` p JOIN (SELECT *, rank() OVER (PARTITION BY k ORDER BY id) AS r FROM d) w
                ON p.g = w.g WHERE r = 1 AND w.id = 3\
                """
                    .formatted(path))
            .on(sessions)
            .with("spark.sql.autoBroadcastJoinThreshold", -1)
            .with(pruning + "reuseBroadcastOnly", false)
            .with(pruning + "useStats", false)
            .with(pruning + "fallbackFilterRatio", 100)
            .assertSameAsStock();
    assertThat(ours.rows()).hasSize(18);
    assertThat(sessions.mullion().sql("SELECT * FROM mullion_decisions()").collectAsList())
        .anyMatch(row -> row.toString().contains("GROUP BY"));
  }

  @Test
  void dropDuplicatesKeepsTheFirstRow() {
    Query.of(session -> session.table("t").dropDuplicates("a", "b"))
        .on(SESSIONS)
        .aggregating()
        .assertSameAsStockInEveryMode();
  }

  @ParameterizedTest
  @CsvSource({"7, 14, 14", "40000, 80000, 170000", "1000000, 600000, 600000"})
  void rowsAreCombinedWhereThatPays(int groups, long least, long most) {
    Outcome ours =
        Query.sql(
                "SELECT sum(hash(*)) FROM (SELECT pmod(hash(id), %d), max_by(id, hash(id)), count(*) FROM range(0, 600000, 1, 2) GROUP BY 1)"
                    .formatted(groups))
            .aggregating()
            .assertSameAsStock();
    assertThat(ours.plan().metric(Plan.COMBINE, "numOutputRows")).isBetween(least * 9 / 10, most);
  }

  @Test
  void aHotGroupAmongUniqueOnesIsCombined() {
    Outcome ours =
        Query.sql(
                "SELECT sum(hash(*)) FROM (SELECT IF(id % 20 = 0, -1, id), max_by(id, id) FROM range(0, 600000, 1, 2) GROUP BY 1)")
            .aggregating()
            .assertSameAsStock();
    assertThat(ours.plan().metric(Plan.COMBINE, "numOutputRows")).isLessThan(570_100);
  }

  @Test
  void coarserSetsAreCombinedFromFinerOnes() {
    Outcome ours =
        Query.sql(
                """
                SELECT sum(hash(*)) FROM (
                  SELECT a, b, id, grouping_id(), sum(id), rank() OVER (PARTITION BY b ORDER BY count(*))
                  FROM (SELECT id, string(id % 3) AS a, nullif(id % 50, 7) AS b FROM range(0, 300000, 1, 2))
                  GROUP BY GROUPING SETS ((a, b, id), (b, a), (a, b), (b), (a), ()))\
                """)
            .aggregating()
            .assertSameAsStock();
    assertThat(ours.plan().metric(Plan.COMBINE, "numOutputRows"))
        .isEqualTo(300_000 + 2 * (150 + 150 + 50 + 3 + 1));
  }

  /** The groups have no value, one, equal ones, an infinity, a NaN, and a square that overflows. */
  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"stddev", "stddev_pop", "var_samp", "var_pop"})
  void variances(String function) {
    Query.sql(
            """
            SELECT id %% 9 AS k, max_by(id, id), %s(CASE id %% 9 WHEN 0 THEN NULL WHEN 1 THEN IF(id = 1, 5D, NULL) WHEN 2 THEN 4D
                WHEN 3 THEN IF(id = 3, double('inf'), NULL) WHEN 4 THEN IF(id = 4, double('NaN'), id) WHEN 5 THEN 1e200 ELSE 1000 + sin(id) END) AS spread
            FROM range(0, 2000, 1, 3) GROUP BY 1\
            """
                .formatted(function))
        .within("spread", row -> 1e-10)
        .aggregating()
        .assertSameAsStockInEveryMode();
  }

  /**
   * Key 0 is large enough to be summarized before the shuffle, and key 1 has only null order keys.
   */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "max_by(nullif(id % 9, 2), o, 3)",
        "min_by(struct(id, string(id)), struct(o % 3, id), 40)",
        "max_by(string(id), o, 2) FILTER (WHERE id % 3 = 0)",
        "min_by(1 / (id - 1), o, 1)"
      })
  void theTopValuesOfEachGroup(String call) {
    assumeTrue(Sessions.sparkAtLeast(4, 2));
    Map<Mode, Outcome> outcomes =
        Query.sql(
                "SELECT k, count(*), %s FROM (SELECT id, IF(id %% 2 = 0, 0, id %% 200) AS k, IF(id %% 200 = 1, NULL, id * 7919 %% 4001) AS o FROM range(0, 4000, 1, 2)) GROUP BY k"
                    .formatted(call))
            .with("spark.sql.ansi.enabled", true)
            .aggregating()
            .assertSameAsStockInEveryMode();
    assertThat(outcomes.values())
        .anyMatch(ours -> ours.plan().metric(Plan.COMBINE, "numOutputRows") == 2002);
  }

  @Test
  void aFloatingSumHasTheSameBitsWhateverTheMemory() {
    Query query =
        Query.sql(
            """
            SELECT k, s, rank() OVER (ORDER BY s) FROM (
              SELECT IF(id % 3 = 0, -1, pmod(hash(id), 30000)) AS k, sum(sin(id)) AS s FROM range(0, 400000, 1, 2) GROUP BY 1)\
            """);
    Outcome roomy = query.runMullion();
    assertThat(roomy.plan().metric(Plan.AGGREGATE, "numOutputRows")).isGreaterThan(29_000);
    assertThat(query.difference(roomy, query.despite(new Faults(1, 0)).runMullion())).isEmpty();
  }

  @Test
  void aListFollowsTheWindowsOrder() {
    Outcome ours =
        Query.sql(
                """
                SELECT count(*), count_if(ranks = sequence(1, 100)) FROM (
                  SELECT k, collect_list(r) AS ranks FROM (
                    SELECT id % 1000 AS k, rank() OVER (PARTITION BY id % 1000 ORDER BY hash(id), id) AS r FROM range(100000))
                  GROUP BY k)\
                """)
            .runMullion();
    assertThat(ours.rows()).containsExactly(RowFactory.create(1000L, 1000L));
    assertThat(ours.plan().count(Plan.AGGREGATE)).isOne();
  }

  @Test
  void aListMayBeLargerThanASlicesResults() {
    Query.sql(
            """
            SELECT k, size(l), hash(l) FROM (
              SELECT id % 3 DIV 2 AS k, sort_array(collect_list(rpad(hash(id), 400, '.'))) AS l FROM range(0, 90000, 1, 2) GROUP BY 1)\
            """)
        .aggregating()
        .assertSameAsStock();
  }

  @Test
  void equalAggregatesShareTheirShuffle() {
    Outcome ours =
        Query.sql(
                "WITH latest AS ("
                    + ORDERED
                    + ") SELECT * FROM latest UNION ALL SELECT * FROM latest")
            .on(SESSIONS)
            .under(Mode.AQE_OFF)
            .aggregating()
            .assertSameAsStock();
    assertThat(ours.plan().count("ReusedExchange")).isOne();
  }
}
