package dev.mullion.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Query;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Input that is already partitioned and sorted is evaluated as it arrives. */
class StreamingInputTest {
  private static final String FAILS_LATE =
      "(SELECT id, 1 / (id - 900) AS v FROM range(0, 1000, 1, 1))";

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT v, count(*) OVER (PARTITION BY id) FROM " + FAILS_LATE + " LIMIT 1",
        "SELECT * FROM (SELECT max(v) OVER (ORDER BY id ROWS 1 PRECEDING), rank() OVER (ORDER BY id) AS r FROM "
            + FAILS_LATE
            + ") WHERE r <= 3",
        "SELECT v, count(*) OVER (PARTITION BY id) FROM " + FAILS_LATE + " LIMIT 899",
        "SELECT * FROM (SELECT *, max(v) OVER (PARTITION BY id) AS m FROM "
            + FAILS_LATE
            + ") WHERE m < -0.002 LIMIT 3",
        """
        SELECT id, sum(n) OVER (PARTITION BY k ORDER BY id) FROM (
          SELECT id, id DIV 10 AS k, rank() OVER (PARTITION BY id DIV 10 ORDER BY id) AS n FROM range(0, 1000, 1, 1))
        WHERE 1 / (id - 900 + n - n) != 0 LIMIT 25\
        """,
      })
  void aLimitStopsBeforeARowThatFails(String sql) {
    Query query =
        Query.sql(sql)
            .with("spark.sql.ansi.enabled", true)
            .with("spark.sql.shuffle.partitions", 1)
            .inOrder();
    // Some lines sort the input again, and fail.
    if (query.runStock().failed()) {
      query.with("spark.sql.ansi.enabled", false);
    }
    query.assertSameAsStockInEveryMode();
  }

  @Tag("smoke")
  @Test
  void theErrorIsRaisedOnceItsGroupIsRead() {
    Outcome ours =
        Query.sql("SELECT v, count(*) OVER (PARTITION BY id) FROM " + FAILS_LATE + " LIMIT 950")
            .with("spark.sql.ansi.enabled", true)
            .mayFail()
            .assertSameAsStock();
    assertThat(ours.errorClass()).isEqualTo("DIVIDE_BY_ZERO");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "id DIV 7",
        "id DIV 3000",
        "IF(id % 5 = 0, NULL, string(id % 700))",
        "array(id % 9)"
      })
  void groupsMaySpanBatches(String key) {
    Query.of(session ->
            session
                .sql("SELECT id, " + key + " AS k FROM range(0, 9000, 1, 2)")
                .repartition(functions.col("k"))
                .sortWithinPartitions("k", "id")
                .localCheckpoint()
                .selectExpr("*", "sum(id) OVER (PARTITION BY k ORDER BY -id) AS s")
                .withColumn("r", functions.expr("rank() OVER (PARTITION BY k ORDER BY s)"))
                .where("r <= 2500"))
        .under(Mode.AQE_OFF)
        .assertSameAsStockIn(Mode.DEFAULTS, Mode.FORCED_SPILL)
        .values()
        .forEach(ours -> assertThat(ours.plan().toString()).contains("streamed"));
  }
}
