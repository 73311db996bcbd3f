package dev.mullion.functions;

import dev.mullion.testing.Query;
import dev.mullion.testing.SampleType;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MomentQueryTest {
  private static final String[] CALLS = {
    "var_pop(x)",
    "var_samp(x)",
    "stddev_pop(x)",
    "stddev(x)",
    "skewness(x)",
    "kurtosis(x)",
    "covar_pop(x, y)",
    "covar_samp(x, y)",
    "corr(x, y)",
    "regr_r2(x, y)",
    "regr_slope(x, y)",
    "regr_intercept(x, y)",
    "regr_sxx(x, y)",
    "regr_sxy(x, y)"
  };
  private static final String NOISE = "IF(id % 7 = 3, NULL, hash(id, 1) / 7E6)";
  private static final String WIDE = "ORDER BY o, id ROWS BETWEEN 199 PRECEDING AND CURRENT ROW";

  @Test
  @Tag("smoke")
  void narrowFramesAreBitForBit() {
    Samples.assertSameOnKernels(
        Samples.query(Samples.rows(Samples.FEW_ROWS, NOISE, "hash(id, 2) / 3E3"), CALLS));
  }

  @Tag("smoke")
  @ParameterizedTest
  @CsvSource({"true, false", "false, false", "false, true"})
  void flatFramesFollowTheSession(boolean ansi, boolean legacy) {
    String rows = Samples.rows(Samples.FEW_ROWS, "double(id % 11 = 0)", "0.1D * int(id % 13 = 0)");
    Samples.query(rows, List.of(CALLS), Samples.FRAMES.subList(0, 1))
        .with("spark.sql.ansi.enabled", ansi)
        .with("spark.sql.legacy.statisticalAggregate", legacy)
        .mayFail()
        .assertSameAsStock();
  }

  @Test
  void nanAndInfinitiesAreStocks() {
    Samples.query(Samples.awkward(SampleType.DOUBLE), List.of(CALLS), Samples.FRAMES.subList(0, 3))
        .with("spark.sql.ansi.enabled", false)
        .assertSameAsStock();
  }

  @Test
  void wideFramesDifferByRoundingAndNotAtAllWhenStrict() {
    String rows = Samples.rows(900, NOISE, "hash(id, 2) / 7E6 + hash(id, 1) / 9E6");
    Query query = Samples.query(rows, List.of(CALLS), List.of(WIDE));
    for (int i = 0; i < CALLS.length; i++) {
      String column = "c" + i + "_0";
      query.within(column, row -> 1e-11 * (1 + Math.abs(row.<Double>getAs(column))));
    }
    Samples.assertOnKernels(query.assertSameAsStock());
    Samples.assertOnKernels(
        Samples.query(rows, List.of(CALLS), List.of(WIDE))
            .with("spark.mullion.strictFloat", true)
            .assertSameAsStock());
  }
}
