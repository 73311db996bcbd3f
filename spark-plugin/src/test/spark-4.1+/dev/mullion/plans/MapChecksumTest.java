package dev.mullion.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Spark reruns a stage's readers if a retried map task reports another checksum. */
class MapChecksumTest {
  @ParameterizedTest
  @ValueSource(strings = {"r > 1", "r = 1"})
  void followsTheRowsButNeitherTheirOrderNorTheirBlocks(String filter) {
    long checksum = checksum("id", filter, Mode.DEFAULTS);
    assertThat(checksum("id ^ 255", filter, Mode.FORCED_SPILL)).isEqualTo(checksum);
    assertThat(checksum("IF(id = 77, 600, id)", filter, Mode.DEFAULTS)).isNotEqualTo(checksum);
  }

  private static long checksum(String value, String filter, Mode mode) {
    Plan plan =
        Query.sql(
                """
                SELECT * FROM (
                  SELECT x, rank() OVER (PARTITION BY x %% 7 ORDER BY x) AS r
                  FROM (SELECT nullif(%s, -1) AS x FROM range(0, 512, 1, 2)))
                WHERE %s\
                """
                    .formatted(value, filter))
            .under(mode)
            .with("spark.sql.shuffle.orderIndependentChecksum.enabled", true)
            .assertSameAsStock()
            .plan();
    ShuffleExchangeLike exchange = (ShuffleExchangeLike) plan.nodes(Plan.EXCHANGE).get(0);
    MapOutputTrackerMaster tracker = (MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker();
    return tracker.shuffleStatuses().apply(exchange.shuffleId()).mapStatuses()[0].checksumValue();
  }
}
