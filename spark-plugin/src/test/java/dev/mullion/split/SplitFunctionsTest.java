package dev.mullion.split;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every splittable function on random frames, cut inside ties, runs of nulls and frames. */
class SplitFunctionsTest {
  private static final List<String> RANKINGS =
      List.of(
          "row_number()", "rank()", "dense_rank()", "percent_rank()", "cume_dist()", "ntile(7)");
  private static final List<String> FRAMED =
      List.of(
          "count(*)",
          "count(v)",
          "sum(v)",
          "sum(CAST(v AS DECIMAL(20, 2)))",
          "avg(v)",
          "min(v)",
          "max(s)",
          "max(f)",
          "bit_xor(v)",
          "max_by(id, v)",
          "first(v)",
          "last(v)",
          "first(v) IGNORE NULLS",
          "last(v) IGNORE NULLS",
          "nth_value(s, 40)",
          "nth_value(v, 3) IGNORE NULLS");
  private static final int[] REACHES = {1, 2, 9, 60, 300};

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("mullion.split.seeds", 6));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void randomCallsMatchStock(long seed) {
    Random random = new Random(seed * 7919);
    String order = pick(random, List.of("o", "o DESC", "o NULLS LAST", "u", "u DESC"));
    String window = (seed % 2 == 0 ? "PARTITION BY k " : "") + "ORDER BY " + order;
    List<String> calls = new ArrayList<>();
    RANKINGS.forEach(ranking -> calls.add(ranking + " OVER (" + window + ")"));
    for (String neighbour : List.of("lag", "lead")) {
      calls.add("%s(v, %d, -id) OVER (%s)".formatted(neighbour, reach(random), window));
      calls.add("%s(v, %d) IGNORE NULLS OVER (%s)".formatted(neighbour, reach(random), window));
    }
    FRAMED.forEach(
        function -> calls.add(function + " OVER (" + window + " " + frame(random) + ")"));
    List<String> columns =
        IntStream.range(0, calls.size()).mapToObj(c -> calls.get(c) + " AS c" + c).toList();

    Outcome ours =
        Query.sql("SELECT id, " + String.join(", ", columns) + " FROM t")
            .on(Sessions.isolated().parquetView("t", Skewed.table(seed)))
            .with(Skewed.SPLITS)
            // With two rows to a slice, each task also cuts its own range and those that it
            // fetches.
            .with("spark.mullion.sliceRows", seed % 3 == 0 ? 2 : 16)
            .with("spark.mullion.spillBytes", seed % 4 == 1 ? "1" : "1g")
            .assertSameAsStock();

    assertThat(Skewed.keysSplit(ours)).isEqualTo(1);
    assertThat(ours.plan().metric(Plan.WINDOW, "numSplitRanges")).isGreaterThan(7);
    assertThat(ours.plan().metric(Plan.WINDOW, "numGeneralRows")).isZero();
  }

  private static String frame(Random random) {
    int lower = random.nextInt(4);
    int upper = random.nextInt(4);
    int[] offsets = {reach(random) * (random.nextInt(4) == 0 ? 1 : -1), reach(random)};
    int from = lower == 1 ? 0 : offsets[0];
    int to = upper == 1 ? Math.max(0, from) : from + offsets[1];
    return "%s BETWEEN %s AND %s"
        .formatted(
            random.nextBoolean() ? "ROWS" : "RANGE",
            lower == 0 ? "UNBOUNDED PRECEDING" : edge(from),
            upper == 0 ? "UNBOUNDED FOLLOWING" : edge(to));
  }

  private static String edge(int offset) {
    return offset == 0
        ? "CURRENT ROW"
        : Math.abs(offset) + (offset < 0 ? " PRECEDING" : " FOLLOWING");
  }

  private static int reach(Random random) {
    return REACHES[random.nextInt(REACHES.length)];
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @Test
  @Tag("smoke")
  void aStackSplitsStepByStep() {
    Outcome ours =
        Skewed.query(
                """
                SELECT id, session, row_number() OVER (PARTITION BY k, session ORDER BY o, id) AS step FROM (
                  SELECT *, sum(starts) OVER (PARTITION BY k ORDER BY u) AS session FROM (
                    SELECT *, IF(v > lag(v) OVER (PARTITION BY k ORDER BY u) + 800, 1, 0) AS starts FROM t))\
                """)
            .assertSameAsStock();
    assertThat(ours.plan().count(Plan.WINDOW)).isEqualTo(1);
    assertThat(Skewed.keysSplit(ours)).isPositive();
  }

  @Test
  void aFloatingTotalIsTheSameOnEveryTask() {
    double bound = Query.regroupingBound(Skewed.ROWS, Skewed.ROWS * 100003 / 7.0);
    Outcome ours =
        Skewed.query("SELECT id, sum(f) OVER () AS total FROM t")
            .within("total", row -> bound)
            .assertSameAsStock();
    assertThat(Skewed.keysSplit(ours)).isEqualTo(1);
    assertThat(ours.rows().stream().map(row -> row.getDouble(1)).distinct()).hasSize(1);
    assertThat(ours.plan().metric(Plan.WINDOW, "numSorts")).isZero();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROWS BETWEEN 50 PRECEDING AND 13 FOLLOWING",
        "RANGE BETWEEN 2 FOLLOWING AND 40 FOLLOWING"
      })
  void narrowFloatingFramesAndHolisticCallsStayBitForBit(String frame) {
    Outcome ours =
        Skewed.query(
                """
                SELECT id, sum(f) OVER w AS a, stddev(f) OVER w AS b, kurtosis(v) OVER w AS c, covar_pop(f, v) OVER w AS d,
                  percentile(v, 0.3) OVER w AS e, collect_list(s) OVER w AS g, size(collect_set(o) OVER w) AS h
                FROM t WINDOW w AS (ORDER BY u %s)\
                """
                    .formatted(frame))
            .assertSameAsStock();
    assertThat(Skewed.keysSplit(ours)).isEqualTo(1);
    assertThat(ours.plan().metric(Plan.WINDOW, "numGeneralRows")).isZero();
  }

  @Test
  void aSumThatMightOverflowFallsBackInsideItsTask() {
    Outcome ours =
        Skewed.query(
                "SELECT id, sum(IF(u % 2 = 0, 1, -1) * 4000000000000000000L) OVER (ORDER BY u ROWS 5 PRECEDING) AS c FROM t WHERE u < 500")
            .with("spark.sql.ansi.enabled", true)
            .assertSameAsStock();
    assertThat(Skewed.keysSplit(ours)).isEqualTo(1);
    assertThat(ours.plan().metric(Plan.WINDOW, "numGeneralRows")).isPositive();
  }

  @Test
  void anOverflowIsStocksError() {
    Outcome ours =
        Skewed.query(
                "SELECT id, sum(u * 10000000000000000L) OVER (ORDER BY u ROWS 1 PRECEDING) AS c FROM t")
            .with("spark.sql.ansi.enabled", true)
            .mayFail()
            .assertSameAsStock();
    assertThat(ours.errorClass()).startsWith("ARITHMETIC_OVERFLOW");
    assertThat(Skewed.keysSplit(ours)).isEqualTo(1);
  }
}
