package dev.mullion.generator;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * {@code -Dmullion.queries} and {@code -Dmullion.seed} make this a long run, or replay one case.
 */
class GeneratedQueriesTest {
  private static final int QUICK_RUN = 200;

  @Tag("smoke")
  @Test
  void noGeneratedQueryDiffersFromStock() {
    int queries = Integer.getInteger("mullion.queries", QUICK_RUN);
    Map<String, Integer> counts =
        Campaign.assertNoDifference(
            CaseGenerator::generate, Long.getLong("mullion.seed", 1), queries);
    if (queries >= QUICK_RUN) {
      assertThat(counts.get("our window")).isGreaterThan(queries * 3 / 4);
      assertThat(counts.get("error skipped")).isLessThan(queries / 50);
      assertThat(counts)
          .extractingByKeys(
              "spill",
              "slices",
              "split",
              "general path",
              "top-K",
              "top-K flush",
              "AQE off",
              "Parquet",
              "off-heap vectors",
              "tiny blocks",
              "lost shuffle",
              "reordered retry",
              "little memory",
              "read by RDD",
              "read by WRITE",
              "attempts compared",
              "empty input")
          .allMatch(cases -> cases > 0);
    }
  }

  @Tag("smoke")
  @Test
  void noGeneratedAggregateDiffersFromStock() {
    int queries = Integer.getInteger("mullion.queries", QUICK_RUN);
    Map<String, Integer> counts =
        Campaign.assertNoDifference(
            AggregateCases::generate, Long.getLong("mullion.seed", 1), queries);
    if (queries >= QUICK_RUN) {
      assertThat(counts.get("our aggregate")).isGreaterThan(queries * 2 / 3);
      assertThat(counts.get("error skipped")).isLessThan(queries / 50);
      assertThat(counts)
          .extractingByKeys(
              "aggregate spill",
              "streamed",
              "grouping sets",
              "looked up",
              "lost shuffle",
              "little memory",
              "empty input")
          .allMatch(cases -> cases > 0);
    }
  }

  @Test
  void aSeedDecidesItsCase() {
    assertThat(CaseGenerator.generate(7))
        .isEqualTo(CaseGenerator.generate(7))
        .isNotEqualTo(CaseGenerator.generate(8));
  }

  @Test
  void aFaultyCaseShrinksToItsCause() {
    Case large =
        LongStream.iterate(1, seed -> seed + 1)
            .mapToObj(CaseGenerator::generate)
            .filter(subject -> subject.table().ids().size() > 30 && subject.steps().size() > 3)
            .findFirst()
            .orElseThrow();
    Case.Step cause = large.steps().get(0);
    Case small =
        large.shrink(
            simpler -> simpler.steps().contains(cause) && simpler.table().ids().contains(17));
    assertThat(small.steps()).containsExactly(cause);
    assertThat(small.table().ids()).containsExactly(17);
    assertThat(small.settings()).isEmpty();
  }
}
