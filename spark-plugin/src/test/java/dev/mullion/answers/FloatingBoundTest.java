package dev.mullion.answers;

import dev.mullion.testing.Query;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where floating additions may be regrouped, and where they may not. */
class FloatingBoundTest {
  /** Magnitudes from 1e-3 to 1e3, and an outlier every 701 rows that must leave no residue. */
  private static final String TABLE =
      """
      (SELECT id, IF(id % 701 = 5, 3E20D, sin(id) * pow(10, id % 7 - 3)) AS x FROM range(0, 1500, 1, 2))\
      """;

  private static final String ALL_MOMENTS =
      "SELECT id, sum(x) OVER w, avg(x) OVER w, stddev(x) OVER w, kurtosis(x) OVER w";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROWS UNBOUNDED PRECEDING",
        "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
        "ROWS BETWEEN 31 PRECEDING AND 32 FOLLOWING",
        "RANGE 63 PRECEDING"
      })
  void narrowRunningAndWholeFramesAreBitForBit(String frame) {
    Query.sql(ALL_MOMENTS + over(frame)).assertSameAsStockInEveryMode();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROWS 300 PRECEDING",
        "RANGE BETWEEN 100 PRECEDING AND 150 FOLLOWING",
        "ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING"
      })
  void wideFramesStayWithinTheBoundOrAreStrict(String frame) {
    // The bound uses the frame's own values, so an outlier that has left the frame excuses nothing.
    Query.sql(
            "SELECT id, count(x) OVER w AS n, sum(abs(x)) OVER w AS size, sum(x) OVER w AS total"
                + over(frame))
        .within("size", row -> Query.regroupingBound(row.getLong(1), row.getDouble(2)))
        .within("total", row -> Query.regroupingBound(row.getLong(1), row.getDouble(2)))
        .assertSameAsStockInEveryMode();
    Query.sql(ALL_MOMENTS + over(frame))
        .with("spark.mullion.strictFloat", true)
        .assertSameAsStockInEveryMode();
  }

  /** So many additions are done in several stretches. */
  @Test
  void aVeryWideStrictFrameIsBitForBit() {
    Query.sql(
            "SELECT id, sum(1 / (id + 1)) OVER (ORDER BY id ROWS 3000 PRECEDING) FROM range(8000)")
        .with("spark.mullion.strictFloat", true)
        .assertSameAsStock();
  }

  private static String over(String frame) {
    return " FROM " + TABLE + " WINDOW w AS (PARTITION BY id < 1000 ORDER BY id " + frame + ")";
  }
}
