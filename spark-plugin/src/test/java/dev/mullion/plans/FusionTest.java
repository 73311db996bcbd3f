package dev.mullion.plans;

import static dev.mullion.plans.Events.SESSIONS;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** How many shuffles, operators and sorts each shape of window stack costs. */
class FusionTest {
  private static final String OVERLAPPING =
      """
      SELECT id, rank() OVER (PARTITION BY a, b ORDER BY o) AS x,
        rank() OVER (PARTITION BY a, c ORDER BY o) AS y FROM
      """;

  record Shape(String sql, int shuffles, int windows, int sorts) {}

  static Stream<Named<Shape>> shapes() {
    return Stream.of(
        fused(
            "three orders",
            3,
            """
            SELECT id, row_number() OVER (PARTITION BY a ORDER BY ts, id),
              rank() OVER (PARTITION BY a ORDER BY v DESC), dense_rank() OVER (PARTITION BY a ORDER BY o)
            FROM t\
            """),
        fused(
            "an order that is a prefix of another",
            1,
            """
            SELECT id, sum(v) OVER (PARTITION BY a ORDER BY o), rank() OVER (PARTITION BY a ORDER BY o),
              row_number() OVER (PARTITION BY a ORDER BY o, id) FROM t\
            """),
        fused(
            "a prefix after the longer order",
            1,
            """
            SELECT *, row_number() OVER (PARTITION BY a ORDER BY o) FROM (
              SELECT *, row_number() OVER (PARTITION BY a ORDER BY o, v) FROM t)\
            """),
        fused(
            "a prefix that sees ties, before the longer order",
            1,
            """
            SELECT *, row_number() OVER (PARTITION BY a ORDER BY o, v) FROM (
              SELECT *, row_number() OVER (PARTITION BY a ORDER BY o) FROM t)\
            """),
        fused(
            "an unordered window",
            1,
            """
            SELECT id, max(v) OVER (PARTITION BY a), lag(v) OVER (PARTITION BY a ORDER BY id) FROM t\
            """),
        fused(
            "unordered windows alone",
            0,
            "SELECT id, max(v) OVER (PARTITION BY a), count(o) OVER (PARTITION BY a) FROM t"),
        fused(
            "keys listed in another order",
            1,
            """
            SELECT id, lag(v) OVER (PARTITION BY a, b ORDER BY id),
              lead(v) OVER (PARTITION BY b, a ORDER BY id) FROM t\
            """),
        fused(
            "an aliased key",
            1,
            """
            SELECT *, lead(w) OVER (PARTITION BY k ORDER BY n) FROM (
              SELECT a AS k, id AS n, v + lag(v) OVER (PARTITION BY a ORDER BY id) AS w FROM t)\
            """),
        fused(
            "a repeated key expression",
            1,
            """
            SELECT *, lead(v) OVER (PARTITION BY to_date(ts) ORDER BY id) FROM (
              SELECT *, lag(v) OVER (PARTITION BY to_date(ts) ORDER BY id) FROM t)\
            """),
        fused(
            "an order that comes back",
            2,
            """
            SELECT *, lead(v) OVER (PARTITION BY a ORDER BY o, id) FROM (
              SELECT *, rank() OVER (PARTITION BY a ORDER BY v) FROM (
                SELECT *, lag(v) OVER (PARTITION BY a ORDER BY o, id) FROM t))\
            """),
        fused(
            "nested keys, the finer first",
            2,
            """
            SELECT *, rank() OVER (PARTITION BY a ORDER BY v) FROM (
              SELECT *, rank() OVER (PARTITION BY a, b ORDER BY o) FROM t)\
            """),
        fused(
            "nested keys, the coarser reading the finer",
            2,
            """
            SELECT *, rank() OVER (PARTITION BY a ORDER BY r) FROM (
              SELECT *, rank() OVER (PARTITION BY a, b ORDER BY o) AS r FROM t)\
            """),
        fused(
            "a result as an order key",
            2,
            """
            SELECT *, rank() OVER (PARTITION BY a ORDER BY step) FROM (
              SELECT *, v - lag(v) OVER (PARTITION BY a ORDER BY id) AS step FROM t)\
            """),
        fused(
            "gaps and islands: a result as a partition key",
            2,
            """
            SELECT *, count(*) OVER (PARTITION BY a, island ORDER BY v) FROM (
              SELECT *, o - dense_rank() OVER (PARTITION BY a ORDER BY o) AS island FROM t)\
            """),
        fused(
            "overlapping keys under a hint",
            2,
            OVERLAPPING + "(SELECT /*+ REPARTITION(a) */ * FROM t)"),
        Named.of("overlapping keys with nothing known", new Shape(OVERLAPPING + "t", 2, 2, 2)),
        Named.of(
            "unrelated keys, interleaved",
            new Shape(
                """
                SELECT *, rank() OVER (PARTITION BY a ORDER BY v) FROM (
                  SELECT *, rank() OVER (PARTITION BY b ORDER BY o) FROM (
                    SELECT *, rank() OVER (PARTITION BY a ORDER BY o) FROM t))\
                """,
                2,
                2,
                3)),
        Named.of(
            "a global window, which would cost the keyed one its parallelism",
            new Shape(
                """
                SELECT *, rank() OVER (ORDER BY r) FROM (
                  SELECT *, rank() OVER (PARTITION BY a ORDER BY o) AS r FROM t)\
                """,
                2,
                2,
                2)),
        Named.of(
            "a filter between two windows",
            new Shape(
                """
                SELECT *, lag(v) OVER (PARTITION BY a ORDER BY id) FROM (
                  SELECT *, lead(v) OVER (PARTITION BY a ORDER BY id) AS next FROM t) WHERE next > 30\
                """,
                1,
                2,
                2)));
  }

  @Tag("smoke")
  @ParameterizedTest
  @MethodSource("shapes")
  void costsNoMoreThanItsShapeNeeds(Shape shape) {
    for (Mode mode : List.of(Mode.DEFAULTS, Mode.AQE_OFF)) {
      Plan plan = run(Query.sql(shape.sql).under(mode));
      assertThat(plan.shuffles()).as("shuffles in %s", plan).isEqualTo(shape.shuffles);
      assertThat(plan.count(Plan.WINDOW)).as("windows in %s", plan).isEqualTo(shape.windows);
      assertThat(plan.count(Plan.STOCK_SORT)).as("stock sorts in %s", plan).isZero();
      // Each task counts its own sorts, and AQE leaves this small table one task.
      int tasks = mode == Mode.DEFAULTS ? 1 : plan.root().conf().defaultNumShufflePartitions();
      assertThat(plan.metric(Plan.WINDOW, "numSorts"))
          .as("sorts in %s", plan)
          .isBetween((long) shape.sorts, (long) shape.sorts * tasks);
    }
  }

  @Test
  void aWithColumnLoopIsOneOperatorAndOneSort() {
    Plan plan =
        run(
            Query.of(session -> {
              Dataset<Row> rows = session.table("t");
              for (int i = 1; i <= 30; i++) {
                String call =
                    "lag(v * %d, %1$d) OVER (PARTITION BY to_date(ts) ORDER BY id)".formatted(i);
                rows = rows.withColumn("lag" + i, expr(call));
              }
              return rows;
            }));
    assertThat(plan.shuffles()).isOne();
    assertThat(plan.count(Plan.WINDOW)).isOne();
    assertThat(plan.metric(Plan.WINDOW, "numSorts")).isOne();
  }

  @Test
  void repartitionIsTheDataFrameHintForOverlappingKeys() {
    Plan plan =
        run(
            Query.of(session ->
                session
                    .table("t")
                    .repartition(col("a"))
                    .withColumn("x", expr("rank() OVER (PARTITION BY a, b ORDER BY o)"))
                    .withColumn("y", expr("rank() OVER (PARTITION BY a, c ORDER BY o)"))));
    assertThat(plan.shuffles()).isOne();
    assertThat(plan.count(Plan.WINDOW)).isOne();
  }

  @Test
  void statisticsFuseOverlappingKeysOnlyWhenTheSharedKeyHasManyValues() {
    Sessions sessions =
        Sessions.isolated()
            .execute(
                "SET spark.sql.cbo.enabled = true",
                """
                CREATE TABLE analysed USING parquet AS
                SELECT id, id DIV 2 AS many, id % 2 AS few, id % 3 AS b, id % 5 AS c, id % 7 AS o
                FROM range(10000)\
                """,
                "ANALYZE TABLE analysed COMPUTE STATISTICS FOR COLUMNS many, few");
    for (Mode mode : List.of(Mode.DEFAULTS, Mode.AQE_OFF)) {
      for (String key : List.of("many", "few")) {
        Query query = Query.sql(OVERLAPPING.replace("BY a,", "BY " + key + ",") + "analysed");
        assertThat(query.on(sessions).under(mode).assertSameAsStock().plan().shuffles())
            .as("shuffles on %s", key)
            .isEqualTo(key.equals("many") ? 1 : 2);
      }
    }
  }

  @Test
  void nothingMovesAcrossASeededRand() {
    Query.sql(
            """
            SELECT *, sum(r) OVER (PARTITION BY a ORDER BY v, id) FROM (
              SELECT *, rand(7) AS r FROM (SELECT *, lag(v) OVER (PARTITION BY a ORDER BY id) FROM t))\
            """)
        .on(SESSIONS)
        .under(Mode.AQE_OFF)
        .assertSameAsStock();
  }

  private static Plan run(Query query) {
    return query.on(SESSIONS).assertSameAsStock().plan();
  }

  private static Named<Shape> fused(String name, int sorts, String sql) {
    return Named.of(name, new Shape(sql, 1, 1, sorts));
  }
}
