package dev.mullion.functions;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count_distinct;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.expressions.WindowSpec;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What stock Spark refuses. Its answers come from queries that it does accept, or from tables. */
class AddedFunctionsTest {
  private static final String EVENTS =
      """
      VALUES (1, 'a', TIMESTAMP '2024-01-01 00:00:00', NULL), (2, 'a', TIMESTAMP '2024-01-01 00:30:00', 8),
        (3, 'a', TIMESTAMP '2024-01-01 01:00:00', NULL), (4, 'a', TIMESTAMP '2024-01-01 01:00:01', 4),
        (5, 'a', TIMESTAMP '2024-01-01 01:30:02', 3), (6, 'a', TIMESTAMP '2024-01-03 01:30:02', 0),
        (7, 'b', NULL, 2), (8, 'b', TIMESTAMP '2024-01-05 00:00:00', 6) t(id, k, ts, x)
      """;
  private static final String BY_TIME = " OVER (PARTITION BY k ORDER BY ts)";

  /**
   * Holds the query to stock's answer for {@code reference}, on kernels and on Spark's operator.
   */
  private static Outcome assertSame(Query query, Query reference) {
    Outcome expected = reference.runStock();
    assertThat(expected.error()).isNull();
    Outcome ours = query.runMullion();
    Outcome sliced = query.under(Mode.TINY_SLICES).runMullion();
    Outcome off = query.with("spark.mullion.enabled", false).runMullion();
    for (Outcome outcome : List.of(ours, sliced, off)) {
      assertThat(outcome.error()).isNull();
      Outcome sameSchema = new Outcome(expected.schema(), outcome.rows(), null, null);
      assertThat(reference.difference(expected, sameSchema)).isEmpty();
      assertThat(outcome.schema().simpleString()).isEqualTo(expected.schema().simpleString());
      assertThat(outcome.plan().count(Plan.STOCK_WINDOW) > 0).isEqualTo(outcome.equals(off));
    }
    return ours;
  }

  @ParameterizedTest
  @CsvSource({"INT, BIGINT", "DOUBLE, DOUBLE"})
  void distinctAggregatesOverEveryFrame(SampleType type, String sumType) {
    String rows = Samples.ordinary(type);
    String distinct = "array_distinct(collect_list(x) #)";
    String sum =
        "aggregate(%s, CAST(NULL AS %s), (a, b) -> coalesce(a, 0) + b)"
            .formatted(distinct, sumType);
    Samples.assertOnKernels(
        assertSame(
            Samples.query(
                rows,
                "count(DISTINCT x)",
                "count(DISTINCT x, y > 0)",
                "sum(DISTINCT x)",
                "avg(DISTINCT x)"),
            Samples.query(
                rows,
                "bigint(size(" + distinct + "))",
                "bigint(size(collect_set(concat(string(x), string(y > 0))) #))",
                sum,
                "try_divide(" + sum + ", size(" + distinct + "))")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "DOUBLE | count(DISTINCT x)",
        "WIDE_DECIMAL | count(DISTINCT x); sum(DISTINCT x); avg(DISTINCT x)",
        "SMALL_DECIMAL | sum(DISTINCT x); avg(DISTINCT x)",
        "STRUCT | count(DISTINCT x)",
        "LOWERCASE | count(DISTINCT x)"
      })
  void valuesAreDistinctAsInAGroupBy(SampleType type, String calls) {
    assumeTrue(SampleType.available().contains(type));
    List<String> each = List.of(calls.split("; "));
    String rows = Samples.awkward(type);
    String columns =
        IntStream.range(0, each.size())
            .mapToObj(i -> each.get(i) + " c" + i + "_0")
            .collect(Collectors.joining(", "));
    assertSame(
        Samples.query(
            rows, each, List.of("ORDER BY id RANGE BETWEEN 70 PRECEDING AND CURRENT ROW")),
        Query.sql(
            "SELECT a.id, %s FROM (SELECT id, k FROM %s) a JOIN %s b ON a.k = b.k AND a.id - b.id BETWEEN 0 AND 70 GROUP BY a.id"
                .formatted(columns, rows, rows)));
  }

  private static final String MANY_DOUBLES =
      Samples.rows(
          600, "hash(id % 401) / 7D * pow(10, id % 401 % 9)", "hash(id) * 1000003L * 1009");
  private static final List<String> WIDE_FRAMES =
      List.of(
          "ORDER BY o, id ROWS BETWEEN 90 PRECEDING AND 9 FOLLOWING",
          "ORDER BY o RANGE BETWEEN 250 PRECEDING AND CURRENT ROW",
          "ORDER BY o, id",
          "ORDER BY o, id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING");

  @Test
  void aFloatingDistinctSumHasTheSameBitsOnEveryPath() {
    List<String> calls = List.of("sum(DISTINCT x)", "avg(DISTINCT x)", "avg(DISTINCT y)");
    Outcome whole = Samples.query(MANY_DOUBLES, calls, WIDE_FRAMES).runMullion();
    Samples.assertOnKernels(whole);
    assertThat(whole.plan().metric(Plan.WINDOW, "numOutputRows")).isEqualTo(600);
    for (Mode mode : Mode.values()) {
      for (boolean enabled : List.of(true, false)) {
        Query query =
            Samples.query(MANY_DOUBLES, calls, WIDE_FRAMES)
                .under(mode)
                .with("spark.mullion.enabled", enabled);
        assertThat(query.difference(whole, query.runMullion()))
            .as("%s %s", mode, enabled)
            .isEmpty();
      }
    }
  }

  @Test
  void aStrictDistinctSumAddsInOrderOfFirstAppearance() {
    String fold = "aggregate(array_distinct(collect_list(x) #), 0D, (a, b) -> a + b)";
    assertSame(
        Samples.query(MANY_DOUBLES, List.of("sum(DISTINCT x)"), WIDE_FRAMES)
            .with("spark.mullion.strictFloat", true),
        Samples.query(MANY_DOUBLES, List.of(fold), WIDE_FRAMES));
  }

  @Test
  void aDistinctSumOverflowsAsASumDoes() {
    Query query =
        Query.sql("SELECT sum(DISTINCT x) OVER () FROM VALUES (9223372036854775807L), (1L) t(x)")
            .with("spark.sql.ansi.enabled", true);
    assertThat(query.runMullion().errorClass()).isEqualTo("ARITHMETIC_OVERFLOW");
  }

  @Test
  void aFilterAppliesBeforeDistinct() {
    assumeTrue(Sessions.sparkAtLeast(4, 3));
    String rows = Samples.ordinary(SampleType.INT);
    assertSame(
        Samples.query(rows, "count(DISTINCT x) FILTER (WHERE y > 0)"),
        Samples.query(rows, "bigint(size(collect_set(IF(y > 0, x, NULL)) #))"));
  }

  @Test
  @Tag("smoke")
  void aMedianMoves() {
    String rows = Samples.ordinary(SampleType.MONEY);
    Samples.assertOnKernels(
        assertSame(Samples.query(rows, "median(x)"), Samples.query(rows, "percentile(x, 0.5)")));
  }

  @ParameterizedTest
  @Tag("smoke")
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ewma(x, 0.25)                                            | NULL, 8D, 8D, 7D, 6D, 4.5D, 2D, 3D
          sessionize(ts, INTERVAL 30 MINUTES)                      | 1L, 1, 1, 1, 2, 3, NULL, 1
          sessionize(ts, INTERVAL 1 DAY, INTERVAL 1 HOUR)          | 1L, 1, 1, 2, 2, 3, NULL, 1
          sessionize(date(ts), INTERVAL 47 HOURS)                  | 1L, 1, 1, 1, 1, 2, NULL, 1
          sessionize(date(ts), make_interval(0, 0, 0, 2))          | 1L, 1, 1, 1, 1, 1, NULL, 1
          ewma(x, nullif(0.25, 0))                                 | NULL, 8D, 8D, 7D, 6D, 4.5D, 2D, 3D
          sessionize(id, nvl(NULL, 1), nullif(1 + 1, 0))           | 1L, 1, 1, 2, 2, 2, 1, 1
          sessionize(id, 1, 2)                                     | 1L, 1, 1, 2, 2, 2, 1, 1
          """)
  void recurrencesGiveTheirDefinedValues(String call, String values) {
    assertValues(call + BY_TIME, values);
  }

  private static void assertValues(String call, String values) {
    Samples.assertOnKernels(
        assertSame(
            Query.sql("SELECT id, " + call + " v FROM " + EVENTS),
            Query.sql("SELECT int(i + 1) id, array(" + values + ")[int(i)] v FROM range(8) t(i)")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          sessionize(ts, INTERVAL 30 MINUTES)             | ts DESC     | 3L, 3, 3, 3, 2, 1, NULL, 1
          sessionize(ts, INTERVAL 1 DAY, INTERVAL 1 HOUR) | ts DESC     | 3L, 3, 2, 2, 2, 1, NULL, 1
          sessionize(ts, INTERVAL 30 MINUTES)             | id DESC     | 3L, 3, 3, 3, 2, 1, NULL, 1
          sessionize(date(ts), INTERVAL 1 DAY)            | k, ts DESC  | 2L, 2, 2, 2, 2, 1, NULL, 1
          sessionize(ts, INTERVAL 30 MINUTES)             | k DESC, ts  | 1L, 1, 1, 1, 2, 3, NULL, 1
          sessionize(id, 1, 3)                            | -id         | 2L, 2, 1, 1, 1, 1, 1, 1
          sessionize(-id, 1, 3)                           | id DESC     | 2L, 2, 1, 1, 1, 1, 1, 1
          """)
  void sessionsFollowTheDirectionOfTheOrder(String call, String order, String values) {
    assertValues(call + " OVER (PARTITION BY k ORDER BY " + order + ")", values);
  }

  @Test
  void aRecurrenceStepsThroughPeersOneByOne() {
    assertSame(
        Query.sql(
            "SELECT ewma(x, 0.5) OVER (ORDER BY o) v FROM VALUES (1, 0), (2, 8), (2, 8) t(o, x)"),
        Query.sql("SELECT * FROM VALUES (0D), (4D), (6D) t(v)"));
  }

  @Test
  void aRankFilterKeepsARecurrenceRight() {
    assertSame(
        Query.sql(
            "SELECT id, v FROM (SELECT id, ewma(x, 0.25)%s v, row_number()%s n FROM %s) WHERE n = 2"
                .formatted(BY_TIME, BY_TIME, EVENTS)),
        Query.sql("SELECT * FROM VALUES (2, 8D), (8, 3D) t(id, v)"));
  }

  @Test
  void dataFramesViewsAndCachesGiveTheSameAnswers() {
    Query expected =
        Query.sql("SELECT * FROM VALUES (1, 1L, 0D), (2, 2L, 4D), (3, 2L, 6D) t(id, n, e)");
    Function<SparkSession, Dataset<Row>> frame =
        session -> {
          WindowSpec window = Window.orderBy("id");
          return session
              .sql("SELECT * FROM VALUES (1, 0), (2, 8), (3, 8) t(id, x)")
              .select(
                  col("id"),
                  count_distinct(col("x")).over(window).as("n"),
                  expr("ewma(x, 0.5)").over(window).as("e"));
        };
    assertSame(Query.of(frame), expected);

    Sessions sessions = Sessions.isolated();
    SparkSession session = sessions.mullion();
    SparkSession.setActiveSession(session);
    session.sql(
        """
        CREATE TEMPORARY VIEW smooth AS SELECT id, count(DISTINCT x) OVER w n, ewma(x, 0.5) OVER w e
        FROM VALUES (1, 0), (2, 8), (3, 8) t(id, x) WINDOW w AS (ORDER BY id)
        """);
    assertSame(Query.sql("SELECT * FROM smooth").on(sessions), expected);
    session.sql("CACHE TABLE smooth");
    try {
      Outcome cached =
          Query.sql("SELECT * FROM smooth")
              .on(sessions)
              .with("spark.mullion.enabled", false)
              .runMullion();
      assertThat(cached.plan().toString()).contains("InMemoryRelation");
      assertThat(cached.rows()).containsExactlyElementsOf(expected.runStock().rows());
    } finally {
      session.sql("UNCACHE TABLE smooth");
    }
  }

  @Test
  void aStoredViewKeepsDistinct() {
    SparkSession session = Sessions.shared().mullion();
    session.sql(
        "CREATE VIEW distinct_counts AS SELECT count(DISTINCT id % 2) OVER () n FROM range(3)");
    try {
      assertSame(
          Query.sql("SELECT * FROM distinct_counts"), Query.sql("SELECT 2L n FROM range(3)"));
    } finally {
      session.sql("DROP VIEW distinct_counts");
    }
  }

  @Test
  void aRepeatedCallSeesEachRowOnce() {
    Query query =
        Query.sql(
                "SELECT nvl(ewma(id, 0.5) OVER (ORDER BY id), 0) v, ewma(id, 0.5) OVER (ORDER BY id) w FROM range(3)")
            .with("spark.sql.subexpressionElimination.enabled", false)
            .with("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    assertSame(
        query, Query.sql("SELECT * FROM VALUES (0D, 0D), (0.5D, 0.5D), (1.25D, 1.25D) t(v, w)"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ewma(x, 0) OVER (ORDER BY ts)                       | alpha of ewma must be a constant above 0
          ewma(x, x) OVER (ORDER BY ts)                       | alpha of ewma must be a constant
          ewma(k, 0.5) OVER (ORDER BY ts)                     | ewma takes a number and a constant alpha, not (STRING
          ewma(x, 0.5) OVER ()                                | ORDER BY
          ewma(x, 0.5)                                        | OVER clause
          ewma(x, 0.5) OVER (ORDER BY ts ROWS 2 PRECEDING)    | required frame
          ewma(DISTINCT x, 0.5) OVER (ORDER BY ts)            | DISTINCT
          sessionize(ts, 30) OVER (ORDER BY ts)               | not (TIMESTAMP, INT)
          sessionize(ts, INTERVAL 1 MONTH) OVER (ORDER BY ts) | day-time intervals
          sessionize(id, 1, -1) OVER (ORDER BY ts)            | max_length of sessionize
          ewma(x, alpha => 0.5) OVER (ORDER BY ts)            | ewma takes its arguments by position
          ewma(x, nullif(1, 1)) OVER (ORDER BY ts)            | alpha of ewma must be a constant above 0
          ewma(x, rand()) OVER (ORDER BY ts)                  | alpha of ewma must be a constant above 0
          ewma(x, (SELECT 0.5)) OVER (ORDER BY ts)            | alpha of ewma must be a constant above 0
          ewma(x, double(raise_error('no'))) OVER (ORDER BY ts) | alpha of ewma
          ewma(x, a -> a) OVER (ORDER BY ts)                  | ewma takes no lambda
          sessionize() OVER (ORDER BY ts)                     | sessionize takes
          sessionize(ts, make_interval(0, 0, 0, 2000000000)) OVER (ORDER BY ts) | gap of sessionize must be from 0 to 106751991 days
          (SELECT max(id) FROM mullion_decisions(1))          | mullion_decisions takes no arguments
          stddev(DISTINCT x) OVER ()                          | DISTINCT_WINDOW_FUNCTION_UNSUPPORTED
          count(DISTINCT map(k, x)) OVER ()                   | DISTINCT_WINDOW_FUNCTION_UNSUPPORTED
          """)
  void misuseIsRefusedWithItsCause(String call, String message) {
    Samples.assertRefused(
        Query.sql("SELECT " + call + " FROM " + EVENTS).runMullion().error(), message);
  }
}
