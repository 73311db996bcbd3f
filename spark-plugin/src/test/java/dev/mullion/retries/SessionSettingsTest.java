package dev.mullion.retries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.exec.task.SessionSettings;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Reader;
import java.util.TimeZone;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tasks follow the session's settings, also where Spark does not send them along. */
class SessionSettingsTest {
  /** Three days of hours around a change of clocks in Berlin. */
  private static final String DAY_BEFORE =
      """
      SELECT id, count(*) OVER (ORDER BY ts RANGE BETWEEN INTERVAL 1 DAY PRECEDING AND CURRENT ROW) AS n,
        approx_count_distinct(id) OVER (PARTITION BY id DIV 100 ORDER BY ts RANGE INTERVAL 1 DAY PRECEDING) AS general
      FROM (SELECT id, timestamp_seconds(1711753200 + id * 3600) AS ts FROM range(0, 72, 1, 2))\
      """;

  @Tag("smoke")
  @ParameterizedTest
  @EnumSource(Reader.class)
  void aRangeBoundIsInTheSessionsTimeZone(Reader reader) {
    Query.sql(DAY_BEFORE)
        .with("spark.sql.session.timeZone", "Europe/Berlin")
        .readBy(reader)
        .assertSameAsStockInEveryMode();
  }

  @Test
  void soItIsInTheTasksOfASplit() {
    Outcome ours =
        Query.sql("SELECT /*+ REPARTITION(3) */ id, n FROM (" + DAY_BEFORE + ")")
            .with("spark.sql.session.timeZone", "Europe/Berlin")
            .with("spark.mullion.slots", 8)
            .with("spark.mullion.sliceRows", 1)
            .readBy(Reader.RDD)
            .assertSameAsStock();
    assertThat(ours.plan().metric(Plan.WINDOW, "numKeysSplit")).isEqualTo(1);
  }

  /** Spark sends no default along, and an executor's own zone may be any. */
  @Test
  void aZoneThatIsNotSetIsTheDrivers() {
    SessionSettings sent = new SessionSettings(new SQLConf());
    assertThat(sent.during(() -> SQLConf.get().settings().get("spark.sql.session.timeZone")))
        .isEqualTo(TimeZone.getDefault().getID());
  }
}
