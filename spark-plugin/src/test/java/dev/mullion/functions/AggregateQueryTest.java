package dev.mullion.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark's own aggregates, where its answer rests on a rule that is easy to miss. */
class AggregateQueryTest {
  private static final List<String> MOVING = Samples.FRAMES.subList(0, 3);

  @ParameterizedTest
  @EnumSource(names = {"DOUBLE", "STRING", "WIDE_DECIMAL", "WIDEST_DECIMAL", "BINARY"})
  void extremesOfAwkwardValuesAndTheirTies(SampleType type) {
    Samples.assertSameOnKernels(
        Samples.query(
            Samples.awkward(type),
            "min(x)",
            "max(x)",
            "min_by(id, x)",
            "max_by(y, x)",
            "max_by(x, id % 3)"));
  }

  @ParameterizedTest
  @EnumSource(names = {"LONG", "MONTHS", "DURATION", "WIDEST_DECIMAL"})
  void overflowIsNullForTrySumAndTryAvg(SampleType type) {
    Samples.query(Samples.awkward(type), List.of("try_sum(x)", "try_avg(x)"), MOVING)
        .mayFail()
        .assertSameAsStock();
  }

  @ParameterizedTest
  @EnumSource(names = {"LONG", "FLOAT", "DOUBLE", "WIDE_DECIMAL", "DURATION"})
  void percentilesOfAwkwardValues(SampleType type) {
    Query query =
        Samples.query(
            Samples.awkward(type), "percentile(x, 0.3)", "percentile(x, array(1, 0.5, 0.01, 0))");
    query.assertSameAsStock();
    query.under(Mode.TINY_SLICES).assertSameAsStock();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void percentilesWithinGroup(boolean legacy) {
    List<String> calls = new ArrayList<>();
    for (String function :
        List.of("cont(0.37)", "disc(0.37)", "disc(0)", "disc(0.25)", "disc(1)")) {
      calls.add("percentile_" + function + " WITHIN GROUP (ORDER BY x)");
      calls.add("percentile_" + function + " WITHIN GROUP (ORDER BY x DESC)");
    }
    Samples.assertOnKernels(
        Samples.query(Samples.rows(41, "hash(id) / 7E0", "0"), calls, List.of(""))
            .with("spark.sql.legacy.percentileDiscCalculation", legacy)
            .assertSameAsStock());
  }

  /** The frames are wide enough for Spark's hash tables to grow several times. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "int(#)",
        "# * 5000000000",
        "# / 8E0",
        "string(#)",
        "CAST(# / 4 AS DECIMAL(9, 2))"
      })
  void setsAndModesFollowSparksHashTables(String value) {
    String rows = Samples.rows(700, value.replace("#", "nullif(pmod(hash(id, 1), 260), 7)"), "0");
    List<String> frames =
        List.of(
            "ORDER BY o, id ROWS BETWEEN 12 PRECEDING AND CURRENT ROW",
            "ORDER BY o, id ROWS BETWEEN 50 PRECEDING AND CURRENT ROW",
            "ORDER BY o, id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING");
    Samples.assertOnKernels(Samples.query(rows, List.of("mode(x)"), frames).assertSameAsStock());
    Outcome sets = Samples.query(rows, List.of("collect_set(x)"), frames).assertSameAsStock();
    assertThat(sets.plan().metric(Plan.WINDOW, "numGeneralRows") == 0)
        .isEqualTo(Sessions.sparkAtLeast(4, 0));
  }

  @Test
  void aDeterministicModeBreaksTiesByValue() {
    assumeTrue(Sessions.sparkAtLeast(4, 0));
    Samples.assertOnKernels(
        Samples.query(
                Samples.awkward(SampleType.STRING),
                "mode(x, true)",
                "mode() WITHIN GROUP (ORDER BY x DESC)")
            .assertSameAsStock());
  }

  @ParameterizedTest
  @EnumSource(names = {"FLOAT", "DOUBLE", "WIDEST_DECIMAL", "BINARY"})
  void collectionsOfAwkwardValues(SampleType type) {
    Samples.query(
            Samples.awkward(type),
            List.of("collect_list(x)", "collect_set(x)", "size(collect_set(y) #)"),
            MOVING)
        .assertSameAsStock();
  }

  @Test
  void collectionsThatRespectNulls() {
    assumeTrue(Sessions.sparkAtLeast(4, 2));
    Samples.query(
            Samples.ordinary(SampleType.STRING),
            "collect_list(x) RESPECT NULLS",
            "collect_set(x) RESPECT NULLS",
            "size(collect_set(y) RESPECT NULLS #)")
        .assertSameAsStock();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT id, size(s) FROM #",
        "SELECT id FROM # WHERE size(s) > 3",
        "SELECT k, max(array_size(s)) FROM # GROUP BY k",
        "SELECT id, size(s), rank() OVER (PARTITION BY k ORDER BY id) FROM # WHERE id > 5"
      })
  void theSizeOfASetBuildsNoSet(String sql) {
    String sets =
        "(SELECT id, k, collect_set(x) OVER (PARTITION BY k %s) s FROM %s)"
            .formatted(Samples.FRAMES.get(0), Samples.ordinary(SampleType.STRING));
    Outcome ours = Query.sql(sql.replace("#", sets)).assertSameAsStock();
    Samples.assertOnKernels(ours);
    assertThat(ours.plan().toString()).contains("collect_set_size(").doesNotContain("collect_set(");
  }

  @Test
  void filtersReachTheKernels() {
    assumeTrue(Sessions.sparkAtLeast(4, 3));
    List<String> calls =
        Stream.of(
                "stddev(x)",
                "covar_pop(x, y)",
                "bit_or(x)",
                "max_by(x, y)",
                "min(string(x))",
                "percentile(x, 0.4)",
                "mode(x)",
                "collect_list(x)",
                "collect_set(x)",
                "count_if(x > 0)")
            .map(call -> call + " FILTER (WHERE y % 3 <> 0)")
            .toList();
    Samples.assertOnKernels(
        Samples.query(Samples.ordinary(SampleType.INT), calls, MOVING).assertSameAsStock());
  }

  @Test
  void aSetThatIsGroupedByKeepsItsSize() {
    String sets =
        "(SELECT id % 2 AS k, collect_set(id % 3) OVER (PARTITION BY id % 2) AS s FROM range(9))";
    Query.sql("SELECT size(s), count(*) FROM " + sets + " GROUP BY s").assertSameAsStock();
    Query.sql("SELECT k, size(s) FROM (SELECT DISTINCT k, s FROM " + sets + ")")
        .assertSameAsStock();
  }

  @Test
  void aFilteredFrameMayHoldManyMegabytes() {
    assumeTrue(Sessions.sparkAtLeast(4, 2));
    Query.sql(
            """
            SELECT id, crc32(max(s) FILTER (WHERE id % 9 > 0) OVER (ORDER BY id ROWS 30 PRECEDING))
            FROM (SELECT id, concat(id, repeat('x', 1000000)) AS s FROM range(45))\
            """)
        .assertSameAsStock();
  }
}
