package dev.mullion.answers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Resources;
import dev.mullion.testing.Sessions;
import java.util.Map;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The benchmark's queries, on a small Parquet table. */
class WorkloadsTest {
  private static final int ROWS = 5_000;

  private static final int BAND_ROWS = 200;
  private static final double MAX_AMOUNT = 10_000;

  private static final Sessions SESSIONS = Sessions.isolated();

  @BeforeAll
  static void writeEvents() {
    SESSIONS.parquetView(
        "events",
        Resources.text("tables/events.sql")
            .replace("${rows}", Integer.toString(ROWS))
            .replace("${seed}", "7"));
    SESSIONS.parquetView(
        "users",
        Resources.text("tables/users.sql")
            .replace("${rows}", Integer.toString(ROWS))
            .replace("${seed}", "7"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "above_cohorts",
        "above_distinct",
        "above_sessions",
        "above_streaks",
        "around_enriched",
        "below_daily_average",
        "below_leaderboard",
        "below_monthly_change",
        "below_rollup_share",
        "below_scores",
        "group_drop_duplicates",
        "group_journeys",
        "group_latest_max_by",
        "group_latest_max_struct"
      })
  void aJobRunsOnOurAggregateAlone(String name) {
    // The table has no ticker below 20,000 rows.
    Query.sql(Resources.text("queries/jobs/" + name + ".sql").replace("ticker", "status"))
        .on(SESSIONS)
        .aggregating()
        .assertSameAsStockInEveryMode()
        .values()
        .forEach(
            ours -> assertThat(ours.plan().nodes()).noneMatch(BaseAggregateExec.class::isInstance));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "frame_bands",
        "frame_moving7",
        "frame_ranges",
        "frame_remaining",
        "fused_enrich",
        "fused_nested",
        "fused_orders",
        "fused_sessions",
        "plain_fill",
        "plain_lag",
        "plain_total",
        "skew_global",
        "skew_hot",
        "topk_dedup",
        "topk_dense3",
        "topk_latest"
      })
  void givesStocksAnswerOnOneShuffle(String name) {
    Query query = Query.sql(Resources.text("queries/core/" + name + ".sql")).on(SESSIONS);
    if (name.equals("frame_bands")) {
      double bound = Query.regroupingBound(BAND_ROWS, BAND_ROWS * MAX_AMOUNT) / BAND_ROWS;
      query.within("mean", row -> bound).within("spread", row -> bound);
    }
    Map<Mode, Outcome> outcomes = query.assertSameAsStockInEveryMode();
    assertThat(outcomes.values())
        .allSatisfy(ours -> {
          assertThat(ours.plan().count(Plan.EXCHANGE)).isOne();
          assertThat(ours.plan().shuffles()).isOne();
          assertThat(ours.plan().count(Plan.STOCK_SORT)).isZero();
        });
    assertThat(outcomes.get(Mode.DEFAULTS).plan().metric(Plan.WINDOW, "spillSize")).isZero();
    assertThat(outcomes.get(Mode.FORCED_SPILL).plan().metric(Plan.WINDOW, "spillSize"))
        .isPositive();
  }
}
