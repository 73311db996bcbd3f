package dev.mullion.answers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.testing.Query;
import dev.mullion.testing.Resources;
import dev.mullion.testing.Sessions;
import dev.mullion.tpcds.TpcdsTables;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The TPC-DS queries that have windows, from Spark's tests jar. */
class TpcdsTest {
  private static final int SALES_PERCENT = Integer.getInteger("mullion.tpcdsPercent", 2);
  private static final Sessions SESSIONS = Sessions.isolated();

  @BeforeAll
  static void generate() {
    assumeTrue(Sessions.sparkAtLeast(4, 0), "the build unpacks Spark's test files on 4.x");
    TpcdsTables tables = new TpcdsTables(Sessions.temporaryDirectory(), 1, SALES_PERCENT);
    SESSIONS.onBoth(tables::register);
  }

  @ParameterizedTest
  @ValueSource(ints = {12, 20, 36, 44, 47, 49, 51, 53, 57, 63, 67, 70, 86, 89, 98})
  void givesStocksAnswer(int number) {
    Query query =
        Query.sql(Resources.text("tpcds/q" + number + ".sql"))
            .on(SESSIONS)
            // In a sample, a total that a query divides by can be zero.
            .with("spark.sql.ansi.enabled", false);
    assertThat(query.assertSameAsStock().rows()).isNotEmpty();
  }
}
