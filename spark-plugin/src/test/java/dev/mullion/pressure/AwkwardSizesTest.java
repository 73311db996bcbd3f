package dev.mullion.pressure;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Queries that fit stock's small heap, and would not fit ours if we sized work by rows alone. */
class AwkwardSizesTest {
  private static final String LETTERS = "'abcdefghijklmnopqrstuvwxyz0123456789'";

  @Test
  void runInStocksMemory() throws Exception {
    ForkedJvm.run(Scenario.class, "-Xmx480m", ForkedJvm.QUICK_START);
  }

  static final class Scenario {
    public static void main(String[] arguments) {
      largeValuesArriveTogether();
      eachCallCopiesItsStrings();
      columnsThatShareTheirStringsAreShuffled();
      oneTaskReadsManyPartitions();
      copiedStringsCostNoCallItsKernel();
    }

    private static void largeValuesArriveTogether() {
      check(
          """
          SELECT count(*), sum(crc32(x)) FROM (
            SELECT lag(s) OVER (PARTITION BY id %% 100000 ORDER BY id) AS x
            FROM (SELECT id, IF(id < 300, rpad(id, 1000000, %s), '') AS s FROM range(0, 700000, 1, 1)))\
          """
              .formatted(LETTERS));
    }

    private static void eachCallCopiesItsStrings() {
      check(
          "SELECT sum(%s) FROM (SELECT %s FROM %s)"
              .formatted(
                  each(i -> "crc32(x" + i + ")", " + "),
                  each(
                      i ->
                          "lag(s, %d, '') OVER (PARTITION BY id %% 99 ORDER BY id) AS x%1$d"
                              .formatted(i),
                      ", "),
                  texts(15_000)));
    }

    private static void columnsThatShareTheirStringsAreShuffled() {
      String lags =
          each(
              i -> "lag(s, %d) OVER (PARTITION BY id %% 99 ORDER BY id) AS x%1$d".formatted(i),
              ", ");
      check(
          "SELECT sum(r + %s) FROM (SELECT *, rank() OVER (PARTITION BY id ORDER BY id) AS r FROM (SELECT id, %s FROM %s))"
              .formatted(each(i -> "crc32(x" + i + ")", " + "), lags, texts(15_000)));
    }

    private static void oneTaskReadsManyPartitions() {
      Plan plan =
          Query.sql(
                  """
                  SELECT sum(n) FROM (
                    SELECT /*+ COALESCE(1) */ approx_count_distinct(s) OVER (PARTITION BY id %% 10000) AS n FROM %s)\
                  """
                      .formatted(texts(400_000)))
              .with("spark.sql.shuffle.partitions", 50)
              .with("spark.sql.adaptive.coalescePartitions.enabled", false)
              .assertSameAsStock()
              .plan();
      assertThat(plan.metric(Plan.WINDOW, "numGeneralRows")).isEqualTo(400_000);
    }

    private static void copiedStringsCostNoCallItsKernel() {
      Plan plan =
          Query.sql(
                  """
                  SELECT sum(p + crc32(x) + crc32(y)) FROM (
                    SELECT percentile(id %% 5, 0.5) OVER w AS p, lag(s, 1, '') OVER w AS x, lag(s, 2, '') OVER w AS y
                    FROM %s WINDOW w AS (ORDER BY id))\
                  """
                      .formatted(texts(8_500)))
              .assertSameAsStock()
              .plan();
      assertThat(plan.metric(Plan.WINDOW, "numGeneralRows")).isZero();
    }

    private static String texts(int rows) {
      return "(SELECT id, concat(id, repeat(%s, 28)) AS s FROM range(0, %d, 1, 2))"
          .formatted(LETTERS, rows);
    }

    private static String each(IntFunction<String> item, String separator) {
      return IntStream.rangeClosed(1, 30).mapToObj(item).collect(joining(separator));
    }

    private static void check(String sql) {
      Query.sql(sql).with("spark.sql.shuffle.partitions", 1).assertSameAsStock();
    }
  }
}
