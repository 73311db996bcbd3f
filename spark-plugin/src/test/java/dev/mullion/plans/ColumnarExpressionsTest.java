package dev.mullion.plans;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expressions that have loops of ours give Spark's values and errors. */
class ColumnarExpressionsTest {
  /** Hours over four years, some a microsecond early, and far ones that share their slots. */
  private static final Sessions INSTANTS =
      Sessions.isolated()
          .parquetView(
              "t",
              """
              SELECT id, timestamp_micros(IF(id % 101 = 0, NULL,
                (1262304000 + id * 3600) * 1000000 - id % 2 - IF(id % 7 = 0, shiftleft(id % 4, 50), 0))) AS ts
              FROM range(0, 35000, 1, 2)\
              """);

  /** Pairs on which no loop has a reason to give up. */
  private static final String ORDINARY = "greatest(i, j) < " + SampleType.ORDINARY_VALUES;

  @Tag("smoke")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "INT | a / nullif(b, 0); bigint(a) * 3",
        "LONG | double(a); a DIV 7; a % nullif(b, 0); IF(a < b, 3, -1); CASE WHEN a = b THEN 0.5D ELSE -0D END",
        "INT | a % nullif(b, 0); a DIV nullif(b, 0)",
        "DOUBLE | a + b; a - b; a * b; 2 * a / nullif(b, 0)",
        "FLOAT | double(a) * 0.5D",
        "MONEY | a + b; a - b; a * 3; double(a); CAST(a AS DECIMAL(22, 2))",
        "DATE | datediff(a, b); datediff(a, DATE '2020-01-01'); date_sub(a, 3)",
        "DATE | year(a); month(a); day(a); trunc(a, 'MM'); trunc(a, 'WEEK'); trunc(a, 'YEAR')",
        "TIMESTAMP | year(a)",
        "TIMESTAMP | a - b; date(a); datediff(a, b); bigint(a); unix_seconds(a); unix_timestamp(a)",
        "TIMESTAMP_NTZ | a - b; date(a)"
      })
  void arithmeticOnEveryPairOfAwkwardValues(SampleType type, String expressions) {
    assertSameValues(pairs(type, "true"), expressions);
    assertThat(assertSameValues(pairs(type, ORDINARY), expressions)).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {"FLOAT | a - b", "LONG_DECIMAL | a - b; double(a)", "TIMESTAMP | hour(a)"})
  void whatHasNoLoopIsCountedAsSparks(SampleType type, String expressions) {
    assertThat(assertSameValues(pairs(type, "true"), expressions)).isPositive();
  }

  /** One pair that fails would fail both sides, so values and errors are compared apart. */
  @Tag("smoke")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "INT | a + b | try_add(a, b) IS NULL AND b IS NOT NULL",
        "INT | a - b | try_subtract(a, b) IS NULL AND b IS NOT NULL",
        "INT | 5 - a | try_subtract(5, a) IS NULL",
        "INT | a * b | try_multiply(a, b) IS NULL AND b IS NOT NULL",
        "LONG | a * b | try_multiply(a, b) IS NULL AND b IS NOT NULL",
        "LONG | a + b | try_add(a, b) IS NULL AND b IS NOT NULL",
        "LONG | a - b | try_subtract(a, b) IS NULL AND b IS NOT NULL",
        "LONG | a - 7 | try_subtract(a, 7) IS NULL",
        "LONG | a % b | b <=> 0",
        "INT | a DIV b | b <=> 0",
        "DOUBLE | a / b | try_divide(a, b) IS NULL AND b IS NOT NULL",
        "DURATION | a + b | try_add(a, b) IS NULL AND b IS NOT NULL",
        "DURATION | a - b | try_subtract(a, b) IS NULL AND b IS NOT NULL"
      })
  void arithmeticThatFailsOnSomePairs(SampleType type, String expression, String condition) {
    String fails = "(a IS NOT NULL AND " + condition + ")";
    assertSameValues(pairs(type, "NOT " + fails), expression);
    assertThat(assertSameValues(pairs(type, ORDINARY + " AND NOT " + fails), expression)).isZero();

    Sessions failing = pairs(type, fails);
    assertThat(pairByPair(failing, expression, true).mayFail().assertSameAsStock().failed())
        .isTrue();
    Outcome lenient = pairByPair(failing, expression, false).mayFail().assertSameAsStock();
    assertThat(lenient.failed()).isEqualTo(type == SampleType.DURATION);
    if (!lenient.failed()) {
      // Each of them reaches Spark's code, which decides on the error.
      assertThat(fallbacks(lenient)).isEqualTo(lenient.rows().size());
    }
  }

  /** With ANSI on and off. Returns how many values Spark's code computed. */
  private static long assertSameValues(Sessions pairs, String expressions) {
    long fallbacks = 0;
    for (boolean ansi : List.of(false, true)) {
      Outcome ours = pairByPair(pairs, expressions, ansi).assertSameAsStock();
      assertThat(ours.rows()).hasSizeGreaterThan(SampleType.ORDINARY_VALUES);
      fallbacks += fallbacks(ours);
    }
    return fallbacks;
  }

  /** Each pair is a batch, so that one that needs Spark's code does not hide the rest. */
  private static Query pairByPair(Sessions pairs, String expressions, boolean ansi) {
    return lagged(pairs, expressions, "true")
        .with("spark.sql.ansi.enabled", ansi)
        .with("spark.sql.session.timeZone", "Europe/Berlin")
        .with("spark.sql.parquet.columnarReaderBatchSize", 1);
  }

  /** An expression that is in neither of our nodes would count no fallback either. */
  private static long fallbacks(Outcome ours) {
    Plan plan = ours.plan();
    assertThat(plan.count("MullionColumns")).isOne();
    assertThat(plan.nodes("Project")).as("%s", plan).isEmpty();
    return plan.metric("MullionColumns", "numFallbacks") + plan.metric(Plan.WINDOW, "numFallbacks");
  }

  @ParameterizedTest
  @EnumSource(
      names = {"BOOLEAN", "LONG", "FLOAT", "DOUBLE", "MONEY", "WIDE_DECIMAL", "STRING", "BINARY"})
  void conditionsAndBranchesOnEveryPair(SampleType type) {
    Sessions pairs = pairs(type, "true");
    String list = String.join(", ", type.literals().subList(0, 3));
    String comparisons = "a = b; a < b; a <= b; a > b; a >= b; a <=> b; a <> b; a IS NULL";
    assertThat(fallbacks(lagged(pairs, comparisons, "true").assertSameAsStock())).isZero();
    for (String expressions :
        List.of(
            "a IN (%s)".formatted(list),
            "a < b OR nullif(id % 3, 2) = 1; a < b AND nullif(id % 3, 2) = 1; b IS NOT NULL",
            "IF(a < b, a, b); coalesce(a, b); nullif(a, b); CASE WHEN a < b THEN 'less' WHEN a <= b THEN '' END")) {
      lagged(pairs, expressions, "true").assertSameAsStock();
    }
    String filter = "(a < b OR b IS NULL) AND a IS NOT NULL AND id > 5";
    assertThat(fallbacks(lagged(pairs, "b", filter).assertSameAsStock())).isZero();
  }

  /** The pairs {@code a, b} of the type's values, numbered {@code i, j}, that meet a condition. */
  private static Sessions pairs(SampleType type, String condition) {
    List<String> literals = type.literals();
    String values =
        IntStream.range(0, literals.size())
            .mapToObj(i -> "(" + i + ", " + literals.get(i) + ")")
            .collect(joining(", ", "VALUES ", ""));
    return Sessions.isolated()
        .parquetView(
            "t",
            """
            SELECT monotonically_increasing_id() AS id, * FROM (
              SELECT /*+ COALESCE(1) */ a, b FROM %s AS x(i, a), %1$s AS y(j, b) WHERE %s)\
            """
                .formatted(values, condition));
  }

  /** The expressions are the arguments of a window, so they are computed on the scan. */
  private static Query lagged(Sessions pairs, String expressions, String condition) {
    List<String> each = List.of(expressions.split(";", -1));
    String calls =
        IntStream.range(0, each.size())
            .mapToObj(e -> "lag(%s, 0) OVER (ORDER BY id) AS c%d".formatted(each.get(e), e))
            .collect(joining(", "));
    return Query.sql("SELECT id, " + calls + " FROM t WHERE " + condition).on(pairs);
  }

  @Test
  void aGuardKeepsItsRowsFromAnError() {
    Outcome ours =
        Query.sql(
                """
                SELECT id, IF(before = 0, -1, x / before) AS growth FROM (
                  SELECT *, lag(x) OVER (ORDER BY id) AS before FROM (SELECT id, double(id % 9) AS x FROM t))\
                """)
            .on(INSTANTS)
            .with("spark.sql.ansi.enabled", true)
            .assertSameAsStock();
    assertThat(ours.plan().nodes("MullionRows")).isEmpty();
    assertThat(ours.plan().metric(Plan.WINDOW, "numFallbacks")).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"UTC", "-09:30", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"})
  void datesAndDistancesFollowTheLocalClock(String zone) {
    Outcome ours =
        Query.sql(
                """
                SELECT id, date(ts) AS day, ts - before AS gap, datediff(ts, before) AS days, before + INTERVAL '2 03' DAY TO HOUR AS later
                FROM (SELECT *, lag(ts) OVER (ORDER BY id) AS before FROM t)\
                """)
            .on(INSTANTS)
            .with("spark.sql.session.timeZone", zone)
            .assertSameAsStock();
    assertThat(ours.plan().nodes("MullionRows")).isEmpty();
    // Only a sum that lands near a change of the clocks is left to Spark.
    assertThat(ours.plan().metric(Plan.WINDOW, "numFallbacks"))
        .isLessThanOrEqualTo(ours.rows().size());
  }

  @Test
  void aLargeExpressionIsComputedInChunks() {
    Outcome ours =
        Query.sql(
                """
                SELECT id, CASE WHEN ts > before THEN id - n WHEN id > 9000 THEN id + n END AS x FROM (
                  SELECT *, lag(ts) OVER w AS before, count(ts) OVER w AS n FROM t WINDOW w AS (ORDER BY id))\
                """)
            .on(INSTANTS)
            .assertSameAsStock();
    assertThat(ours.plan().nodes("MullionRows")).isEmpty();
    assertThat(ours.plan().metric(Plan.WINDOW, "numFallbacks")).isZero();
  }

  @Test
  void aWindowCountsTheValuesThatALoopGaveUp() {
    Outcome ours =
        Query.sql(
                "SELECT id, id + lag(9223372036854775807 - id % 2) OVER (ORDER BY id) AS x FROM t")
            .on(INSTANTS)
            .with("spark.sql.ansi.enabled", false)
            .assertSameAsStock();
    assertThat(ours.plan().metric(Plan.WINDOW, "numFallbacks")).isEqualTo(ours.rows().size());
  }
}
