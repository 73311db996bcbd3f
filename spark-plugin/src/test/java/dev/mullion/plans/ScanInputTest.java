package dev.mullion.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.rules.compat.Scala;
import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.ApplyColumnarRulesAndInsertTransitions;
import org.apache.spark.sql.execution.ColumnarToRowTransition;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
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
              FROM range(0, 9000, 1, 2)\
              """);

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
        "d <> 0 AND 10 DIV d > 3"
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

  /** Delta reads a table with deletion vectors through the same plan. */
  @Test
  void aFilterAboveFileMetadataRunsOnTheVectors() {
    Plan plan =
        Query.of(session ->
                session
                    .read()
                    .parquet(session.table("t").inputFiles())
                    .where("n > 3")
                    .selectExpr("id", "_metadata", "lag(s) OVER (PARTITION BY k ORDER BY id)"))
            .on(SESSIONS)
            .assertSameAsStock()
            .plan();
    assertThat(plan.nodes("ColumnarToRow")).as("%s", plan).isEmpty();
  }

  @Tag("smoke")
  @Test
  void aUnionOfScansMakesNoRows() {
    Plan plan =
        Query.sql(
                """
                SELECT *, lag(id) OVER (PARTITION BY k ORDER BY id, source) FROM (
                  SELECT id, k, 'a' AS source FROM t WHERE n > 3 UNION ALL SELECT id + 1, d, 'b' FROM t)\
                """)
            .on(SESSIONS)
            .assertSameAsStock()
            .plan();
    assertThat(plan.count("MullionUnion")).as("%s", plan).isOne();
    assertThat(plan.nodes()).noneMatch(WholeStageCodegenExec.class::isInstance);
  }

  @Test
  void aConditionThatIsNullGuardsTheNext() {
    runOnTheVectors("try_divide(1, d) > 0 AND 10 DIV d > 3");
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

  /** Every batch of Spark's is several of ours: of plain values, of a dictionary, and off heap. */
  @ParameterizedTest
  @CsvSource({"id, false", "id % 40, false", "id, true"})
  void longValuesAreFilteredAndReadInParts(String seed, boolean offHeap) {
    Sessions sessions =
        Sessions.isolated()
            .parquetView(
                "t",
                """
                SELECT id, s, binary(s) AS b, array(id) AS a FROM (
                  SELECT id, IF(id % 7 = 0, NULL, repeat(md5(string(${seed})), IF(id = 99, 40000, 30))) AS s
                  FROM range(0, 5000, 1, 1))\
                """
                    .replace("${seed}", seed));
    for (String condition : List.of("true", "s > '4' AND id <> 50")) {
      Plan plan =
          Query.sql(
                  "SELECT id, a, hash(s, b, lag(s) OVER (PARTITION BY id % 3 ORDER BY id)) FROM t WHERE "
                      + condition)
              .on(sessions)
              .with("spark.sql.columnVector.offheap.enabled", offHeap)
              .assertSameAsStock()
              .plan();
      assertThat(plan.nodes("ColumnarToRow")).isEmpty();
    }
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"true", "n IS NOT NULL", "s IS NULL OR n > 7"})
  void aConnectorsNullsCountThoughItDeniesThem(String condition) {
    Plan plan =
        Query.of(session ->
                session
                    .read()
                    .format(CarelessConnector.class.getName())
                    .load()
                    .where(condition)
                    .selectExpr("*", "count(n) OVER (ORDER BY id) AS seen"))
            .assertSameAsStock()
            .plan();

    assertThat(plan.count("MullionColumns")).isOne();
    assertThat(plan.nodes("Filter")).isEmpty();
  }

  /** Other extensions remove all transitions from a finished plan, and let Spark add them again. */
  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFilterOutlivesNewTransitions(boolean withOurRules) {
    Outcome ours = lagged("n > 3 AND s <> 's2'").under(Mode.AQE_OFF).assertSameAsStock();
    SparkPlan exchange = ours.plan().nodes(Plan.EXCHANGE).get(0);
    SparkSession session = withOurRules ? SESSIONS.mullion() : SESSIONS.stock();
    SparkPlan again =
        new ApplyColumnarRulesAndInsertTransitions(session.sessionState().columnarRules(), false)
            .apply(withoutTransitions(exchange));
    SparkPlan columns = again.children().head();

    assertThat(columns.execute().count()).isEqualTo(ours.rows().size());
    assertThat(columns.children().head().supportsColumnar()).isEqualTo(withOurRules);
  }

  private static SparkPlan withoutTransitions(SparkPlan plan) {
    return plan instanceof ColumnarToRowTransition transition
        ? withoutTransitions(transition.child())
        : plan.withNewChildren(
            Scala.seq(
                Scala.<SparkPlan>list(plan.children()).stream()
                    .map(ScanInputTest::withoutTransitions)
                    .toList()));
  }

  @Test
  void theFirstRowToFailDecidesTheError() {
    Query query =
        Query.sql(
                "SELECT lag(int(s)) OVER (PARTITION BY k ORDER BY id) FROM t WHERE 10 DIV (id % 9 - 3) < 99")
            .on(SESSIONS)
            .with("spark.sql.ansi.enabled", true);

    assertThat(query.mayFail().assertSameAsStock().errorClass()).isEqualTo("CAST_INVALID_INPUT");
  }

  /** Only the legacy parser reads these dates: one from the scan, and one between two windows. */
  @Test
  void aJobOnTheRddSeesTheSessionsSettings() {
    String sql =
        """
        SELECT id, lag(x + unix_timestamp(concat('2020-1-', pmod(x, 9) + 1), 'yyyy-MM-dd')) OVER (PARTITION BY k ORDER BY id) AS y FROM (
          SELECT id, k, lag(id + unix_timestamp(concat('2020-1-', k + 1), 'yyyy-MM-dd')) OVER (PARTITION BY k ORDER BY id) AS x FROM t)\
        """;
    List<List<Row>> results = new ArrayList<>();
    SESSIONS.onBoth(session -> {
      SparkSession.setActiveSession(session);
      session.conf().set("spark.sql.legacy.timeParserPolicy", "LEGACY");
      session.conf().set("spark.sql.adaptive.enabled", false);
      try {
        results.add(session.sql(sql).javaRDD().collect());
        assertThat(new Plan(session.sql(sql).queryExecution().executedPlan()).count(Plan.WINDOW))
            .isEqualTo(results.size() - 1);
      } finally {
        session.conf().unset("spark.sql.legacy.timeParserPolicy");
        session.conf().unset("spark.sql.adaptive.enabled");
      }
    });

    assertThat(Set.copyOf(results.get(1))).hasSize(9000).isEqualTo(Set.copyOf(results.get(0)));
  }

  /** Each row group has its own dictionary, which gives way to plain values when it is full. */
  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"true", "r <= 2"})
  void dictionariesLastOverBatchesAndChangeBetweenThem(String condition) {
    String path = Sessions.temporaryDirectory().resolve("words").toString();
    SESSIONS
        .stock()
        .range(0, 30_000, 1, 1)
        .selectExpr(
            "id",
            "concat('k', id * 7 % 90 + id DIV 3000) AS k",
            "nullif(string(hash(id DIV 5)), string(hash(3))) AS v")
        .write()
        .option("parquet.block.row.count.limit", 7000)
        .option("parquet.block.size", 60_000)
        .option("parquet.dictionary.page.size", 9000)
        .option("parquet.page.row.count.limit", 500)
        .parquet(path);
    Query.sql(
            "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY k ORDER BY v, id) AS r FROM parquet.`%s`) WHERE %s"
                .formatted(path, condition))
        .with("spark.sql.parquet.columnarReaderBatchSize", 300)
        .assertSameAsStock();
  }
}
