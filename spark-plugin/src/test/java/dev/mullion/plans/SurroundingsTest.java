package dev.mullion.plans;

import static dev.mullion.plans.Events.SESSIONS;
import static org.apache.spark.sql.functions.broadcast;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.runtime.AbstractFunction1;
import scala.runtime.BoxedUnit;

/** The rest of the plan, above and below the window. {@code w} is t with a window column x. */
class SurroundingsTest {
  private static final String SLOTS = "spark.mullion.slots";
  private static final String CALL = "sum(v) OVER (PARTITION BY a ORDER BY o, id)";
  private static final String WITH =
      "WITH w AS (SELECT *, %s AS x FROM t), d AS (SELECT int(id * 2) AS a FROM range(14)) "
          .formatted(CALL);

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "RIGHT", "FULL", "LEFT SEMI", "LEFT ANTI"})
  void joinsAboveAndBelow(String kind) {
    String above = "SELECT id, x FROM w %s JOIN d ON w.a = d.a".formatted(kind);
    String below =
        "SELECT id, count(v) OVER (PARTITION BY t.a ORDER BY o) FROM t %s JOIN d ON t.a = d.a"
            .formatted(kind);
    String sql = WITH + above + " UNION ALL " + below;
    Query.sql(sql).on(SESSIONS).assertSameAsStock();
    Query.sql(sql)
        .on(SESSIONS)
        .under(Mode.AQE_OFF)
        .under(Mode.TINY_SLICES)
        .with("spark.sql.autoBroadcastJoinThreshold", -1)
        .assertSameAsStock();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT /*+ BROADCAST(w) */ * FROM d JOIN w USING (a)",
        "SELECT /*+ SHUFFLE_HASH(w) */ * FROM d JOIN w USING (a)",
        "SELECT * FROM d JOIN w ON x < d.a * 9",
        "SELECT id FROM t WHERE v * 15 > (SELECT max(x) FROM w WHERE o = 9)",
        "SELECT id FROM t WHERE v IN (SELECT x FROM w)",
        "SELECT a FROM d WHERE NOT EXISTS (SELECT 1 FROM w WHERE w.a = d.a AND x % 50 = 0)",
        "SELECT id, lag(v + (SELECT max(a) FROM d), 1, (SELECT min(v) FROM t)) OVER (PARTITION BY a ORDER BY id) FROM t",
        "SELECT * FROM d, LATERAL (SELECT id, rank() OVER (ORDER BY o) FROM t WHERE t.a = d.a)",
        "SELECT a, x FROM w UNION SELECT a, count(*) OVER (PARTITION BY b) FROM t",
        "SELECT id, rank() OVER (PARTITION BY a ORDER BY x) FROM (TABLE w UNION ALL TABLE w)",
        "SELECT * FROM (SELECT a, b, x FROM w) PIVOT (max(x) FOR b IN ('b0', 'b2'))",
        "SELECT a, b, rank() OVER (PARTITION BY grouping(b) ORDER BY sum(v)) FROM t GROUP BY ROLLUP (a, b)",
        "SELECT DISTINCT a, max(v) OVER (PARTITION BY a) FROM t",
        "SELECT * FROM w ORDER BY x DESC, id LIMIT 7 OFFSET 2",
        "SELECT id, lag(v) OVER (PARTITION BY b ORDER BY id) FROM (SELECT * FROM t ORDER BY id LIMIT 50)",
        "SELECT id, explode(array(x, v)) FROM w",
        "SELECT count(*) OVER () FROM t"
      })
  void otherOperators(String sql) {
    assumeTrue(Sessions.sparkAtLeast(4, 0) || !sql.contains("LATERAL"));
    // With this many slots, the planner lets windows split wherever it can.
    Query.sql(WITH + sql)
        .on(SESSIONS)
        .with(SLOTS, 8)
        .assertSameAsStockIn(Mode.DEFAULTS, Mode.AQE_OFF);
  }

  /** Each depends on which task a row is in, and on its place there. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, x, monotonically_increasing_id(), rand(3) FROM w",
        "SELECT id, x FROM w TABLESAMPLE (30 PERCENT) REPEATABLE (5)",
        "SELECT id, row_number() OVER (ORDER BY monotonically_increasing_id()) FROM t",
        "SELECT id, row_number() OVER (PARTITION BY a ORDER BY rand(3)) FROM t",
        """
        SELECT * FROM (SELECT id, rank() OVER (PARTITION BY b ORDER BY v) AS r FROM (
          SELECT *, rank() OVER (PARTITION BY b, floor(rand(3) * 8) ORDER BY v) AS salted FROM t)
          WHERE salted <= 3) WHERE r <= 3\
        """
      })
  void seededAndPositionalExpressions(String sql) {
    Query.sql(WITH + sql).on(SESSIONS).under(Mode.AQE_OFF).assertSameAsStockInEveryMode();
  }

  /** Scala 2.12 skips rows by advancing the iterator that it then hands on. */
  @Tag("smoke")
  @Test
  void anOffsetBetweenTwoWindows() {
    Query.sql(
            """
            SELECT *, count(*) OVER () FROM (SELECT id, rank() OVER (ORDER BY id) FROM t OFFSET 5)\
            """)
        .on(SESSIONS)
        .with("spark.sql.codegen.wholeStage", false)
        .assertSameAsStockInEveryMode();
  }

  @Tag("smoke")
  @Test
  void aJoinThatAqeTurnsIntoABroadcast() {
    Plan plan =
        Query.sql(WITH + "SELECT * FROM w JOIN d USING (a)")
            .on(SESSIONS)
            .with("spark.sql.autoBroadcastJoinThreshold", -1)
            .with("spark.sql.adaptive.autoBroadcastJoinThreshold", "1m")
            .assertSameAsStock()
            .plan();
    assertThat(plan.count("BroadcastHashJoin")).as("%s", plan).isOne();
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT n, rank() OVER (PARTITION BY k ORDER BY n) FROM %s JOIN range(9) ON k = id",
        "SELECT n, r FROM (SELECT *, rank() OVER (PARTITION BY n %% 7 ORDER BY n) AS r FROM %s) JOIN range(9) ON k = id"
      })
  void aqeSplitsASkewedJoin(String sql) {
    String skewed = "(SELECT id AS n, IF(id < 3600, 0, id % 9) AS k FROM range(0, 4000, 1, 8))";
    Plan plan =
        Query.sql(sql.formatted(skewed))
            .with("spark.sql.autoBroadcastJoinThreshold", -1)
            .with("spark.sql.adaptive.forceOptimizeSkewedJoin", true)
            .with("spark.sql.adaptive.coalescePartitions.enabled", false)
            .with("spark.sql.adaptive.skewJoin.skewedPartitionFactor", 2)
            .with("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", 1000)
            .with("spark.sql.adaptive.advisoryPartitionSizeInBytes", 1000)
            .assertSameAsStock()
            .plan();
    assertThat(plan.toString()).contains("skew=true");
  }

  @Test
  void aBucketedTableNeedsNoShuffle() {
    SESSIONS.execute(
        "CREATE TABLE bucketed USING parquet CLUSTERED BY (a) INTO 4 BUCKETS AS TABLE t");
    Query.sql("SELECT id, " + CALL + " FROM bucketed")
        .on(SESSIONS)
        .assertSameAsStockInEveryMode()
        .values()
        .forEach(ours -> assertThat(ours.plan().shuffles()).as("%s", ours.plan()).isZero());
  }

  @Tag("smoke")
  @ParameterizedTest
  @EnumSource(names = {"DEFAULTS", "AQE_OFF"})
  void cachesAboveAndBelow(Mode mode) {
    Plan plan =
        Query.of(session ->
                session
                    .table("t")
                    .select("id", "a", "o", "v")
                    .cache()
                    .withColumn("x", expr(CALL))
                    .cache()
                    .withColumn("y", expr("lag(x) OVER (PARTITION BY a ORDER BY id)")))
            .on(SESSIONS)
            .under(mode)
            .assertSameAsStock()
            .plan();
    SESSIONS.execute("CLEAR CACHE");
    assertThat(plan.count(Plan.WINDOW)).isEqualTo(2);
  }

  /** Spark would take the key for the column of the same name in the join, and skip a shuffle. */
  @Tag("smoke")
  @ParameterizedTest
  @EnumSource(names = {"DEFAULTS", "AQE_OFF"})
  void aCachedWindowClaimsNoPartitioningByAKeyThatItDrops(Mode mode) {
    try {
      Query.of(
              session -> {
                Dataset<Row> t = session.table("t");
                Dataset<Row> numbered =
                    t.selectExpr("row_number() OVER (PARTITION BY a ORDER BY id) AS n").cache();
                numbered.count();
                return broadcast(t).join(numbered, expr("id = n")).groupBy("a").count();
              })
          .on(SESSIONS)
          .under(mode)
          .with("spark.sql.adaptive.coalescePartitions.enabled", false)
          .assertSameAsStock();
    } finally {
      SESSIONS.execute("CLEAR CACHE");
    }
  }

  /** Spark evaluates it once only because both readers have the same exchange. */
  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(DISTINCT u) FROM (SELECT u, id, k, rank() OVER (PARTITION BY k ORDER BY id) AS r FROM c UNION ALL SELECT u, id, k, id + k FROM c) WHERE r >= 0",
        "SELECT u = (SELECT max(u) FROM c WHERE id + k >= 0), r > 0 FROM (SELECT u, rank() OVER (PARTITION BY k ORDER BY id) AS r FROM c)"
      })
  void aNondeterministicViewIsEvaluatedOnce(String sql) {
    String view =
        "WITH c AS (SELECT id, id % 3 AS k, reflect('java.util.UUID', 'randomUUID') AS u FROM range(9) DISTRIBUTE BY k) ";
    Query.sql(view + sql).assertSameAsStockIn(Mode.DEFAULTS, Mode.AQE_OFF);
  }

  @ParameterizedTest
  @ValueSource(strings = {"BROADCAST", "MERGE"})
  void soIsOneWhoseReadersDifferInWhetherItsWindowMaySplit(String join) {
    Query.sql(
            """
            WITH w AS (SELECT id, row_number() OVER (PARTITION BY id %% 3 ORDER BY id) AS n FROM range(9)),
              c AS (SELECT /*+ %s(w) */ u, n FROM (
                SELECT id, reflect('java.util.UUID', 'randomUUID') AS u FROM range(9)) JOIN w USING (id))
            SELECT count(DISTINCT u), sum(n) FROM (TABLE c UNION ALL (TABLE c LIMIT 20))\
            """
                .formatted(join))
        .with(SLOTS, 8)
        .assertSameAsStock();
  }

  @Test
  void twoFiltersOnARandomRankDivideTheRows() {
    Query.of(
            session -> {
              Dataset<Row> ranked =
                  session
                      .range(90)
                      .selectExpr(
                          "id",
                          "row_number() OVER (PARTITION BY id % 3 ORDER BY reflect('java.util.UUID', 'randomUUID')) AS n");
              return ranked
                  .where("n IN (1, 2, 3, 4, 5, 6, 7, 8, 9)")
                  .union(ranked.where("n > 9"))
                  .selectExpr("count(DISTINCT id)");
            })
        .assertSameAsStockIn(Mode.DEFAULTS, Mode.AQE_OFF);
  }

  @ParameterizedTest
  @EnumSource(names = {"DEFAULTS", "AQE_OFF"})
  void anExchangeThatSparkReusesStillRunsOnce(Mode mode) {
    Plan plan =
        Query.of(
                session -> {
                  Dataset<Row> shared = session.table("t").select("a", "v").repartition(col("a"));
                  return shared
                      .selectExpr("a", "max(v) OVER (PARTITION BY a)")
                      .union(shared.groupBy("a").min("v"));
                })
            .on(SESSIONS)
            .under(mode)
            .assertSameAsStock()
            .plan();
    assertThat(plan.shuffles()).as("%s", plan).isOne();
  }

  @Test
  void orcFilesTheirMetadataAndObservedMetrics() {
    String path = Sessions.temporaryDirectory().resolve("t").toString();
    SESSIONS.stock().table("t").write().partitionBy("c").orc(path);
    Query.of(session ->
            session
                .read()
                .orc(path)
                .selectExpr("*", "_metadata.file_name AS file")
                .selectExpr("*", "lag(b) OVER (PARTITION BY file ORDER BY id) AS x")
                .observe("seen", expr("count(x)")))
        .assertSameAsStock();
    Query orc =
        Query.sql("SELECT *, lag(b) OVER (PARTITION BY c ORDER BY id) FROM orc.`" + path + "`");
    assertThat(orc.assertSameAsStock().plan().count("MullionColumns")).isOne();
  }

  @Test
  void dynamicPartitionPruningWorksThroughAndFromAWindow() {
    SESSIONS.execute("CREATE TABLE by_c USING parquet PARTITIONED BY (c) AS TABLE t");
    SESSIONS.parquetView("labels", "SELECT id AS c, id * 10 AS label FROM range(4)");
    List<String> queries =
        List.of(
            """
            SELECT id, r FROM (SELECT *, rank() OVER (PARTITION BY c ORDER BY v) AS r FROM by_c)
            JOIN labels USING (c) WHERE label = 20\
            """,
            """
            SELECT /*+ BROADCAST(l) */ sum(double(id)) FROM by_c JOIN (
              SELECT c, lag(label) OVER (ORDER BY label) AS r FROM labels) l USING (c) WHERE r = 10\
            """,
            """
            SELECT /*+ BROADCAST(l) */ id FROM by_c JOIN (
              SELECT c, lag(label) OVER (ORDER BY label) AS r FROM labels) l USING (c) WHERE r = 10
            DISTRIBUTE BY id\
            """);
    for (String sql : queries) {
      for (Mode mode : List.of(Mode.DEFAULTS, Mode.AQE_OFF)) {
        Plan plan =
            Query.sql(sql).on(SESSIONS).under(mode).with(SLOTS, 8).assertSameAsStock().plan();
        assertThat(plan.count("SubqueryBroadcast")).as("%s", plan).isOne();
      }
    }
  }

  @Test
  void anotherExtensionWorksOnEitherSideOfOurs() {
    String other = FilterOnTop.class.getName();
    Stream.of(other + "," + Sessions.EXTENSION, Sessions.EXTENSION + "," + other)
        .forEach(extensions -> {
          Plan plan =
              Query.sql("SELECT id, " + CALL + " FROM (" + Events.SQL + ")")
                  .on(Sessions.withExtensions(extensions, other))
                  .under(Mode.AQE_OFF)
                  .assertSameAsStock()
                  .plan();
          assertThat(plan.count("Filter")).as("%s", plan).isOne();
        });
  }

  /** An extension with a columnar rule, as accelerators have. */
  public static final class FilterOnTop
      extends AbstractFunction1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
      extensions.injectColumnar(session ->
          new ColumnarRule() {
            @Override
            public Rule<SparkPlan> preColumnarTransitions() {
              return new Rule<>() {
                @Override
                public SparkPlan apply(SparkPlan plan) {
                  return new FilterExec(Literal.TrueLiteral(), plan);
                }
              };
            }
          });
      return BoxedUnit.UNIT;
    }
  }
}
