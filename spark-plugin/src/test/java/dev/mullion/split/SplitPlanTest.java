package dev.mullion.split;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** When a window splits, and that the plan above it stays right either way. */
class SplitPlanTest {
  private static final String KEYED =
      "(SELECT id, k, o, row_number() OVER (PARTITION BY k ORDER BY u) AS n FROM t)";
  private static final String GLOBAL = "(SELECT id, k, o, ntile(4) OVER (ORDER BY u) AS n FROM t)";
  private static final String SHUFFLED = "(SELECT /*+ REPARTITION(3, id) */ * FROM t)";

  @ParameterizedTest
  @Tag("smoke")
  @EnumSource(
      value = Mode.class,
      names = {"DEFAULTS", "AQE_OFF"})
  void aGlobalWindowLeavesInOrderAcrossItsTasks(Mode mode) {
    Outcome ours =
        Skewed.query("SELECT id, rank() OVER (ORDER BY o) AS r FROM t")
            .under(mode)
            .inOrder()
            .assertSameAsStock();
    assertThat(Skewed.keysSplit(ours)).isEqualTo(1);
    assertThat(ours.plan().metric(Plan.WINDOW, "largestSplitRange"))
        .isBetween(1L, Skewed.ROWS / 8L);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT o, sum(n) AS s FROM " + KEYED + " GROUP BY o",
        "SELECT n, count(*) AS c, max(id) AS m FROM " + GLOBAL + " GROUP BY n",
        "SELECT sum(n) AS s FROM " + GLOBAL,
        "SELECT /*+ MERGE(b) */ a.id, b.s, n FROM " + KEYED + " a JOIN t b ON a.n = b.id",
        "SELECT id, n FROM " + KEYED + " ORDER BY n DESC, id LIMIT 5",
        "SELECT id, lag(n) OVER (PARTITION BY o ORDER BY id) AS p FROM " + GLOBAL,
        "SELECT /*+ REPARTITION(3) */ id, n FROM " + GLOBAL,
        "SELECT * FROM (SELECT /*+ REPARTITION(3) */ id, n FROM " + GLOBAL + ") SORT BY id",
        "SELECT id, n FROM " + KEYED + " UNION ALL SELECT id, -n FROM " + KEYED,
        "SELECT id, dense_rank() OVER (PARTITION BY k ORDER BY o) AS r FROM " + SHUFFLED,
        "SELECT id, lag(v) OVER (PARTITION BY k ORDER BY u) AS p FROM " + SHUFFLED,
      })
  void splitsBeneath(String sql) {
    assertThat(Skewed.keysSplit(Skewed.query(sql).assertSameAsStock())).isPositive();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT k, sum(n) AS s FROM " + KEYED + " GROUP BY k",
        "SELECT /*+ MERGE(b) */ a.id, b.id AS other, n FROM "
            + KEYED
            + " a LEFT JOIN t b ON a.k = b.k AND b.id < 30",
        "SELECT o, collect_list(id + n) AS ids FROM " + GLOBAL + " GROUP BY o",
        "SELECT id, n, monotonically_increasing_id() AS m, rand(7) AS r FROM " + GLOBAL,
        "SELECT count(*) AS c, sum(id + n) AS s FROM (SELECT * FROM " + GLOBAL + " LIMIT 300)",
        "SELECT id, n FROM " + GLOBAL + " LIMIT 300",
        "SELECT /*+ REPARTITION(1) */ id, n FROM " + GLOBAL,
        "SELECT id, k, explode(array(n, n)) FROM " + KEYED + " DISTRIBUTE BY k",
        "SELECT id, row_number() OVER (PARTITION BY id ORDER BY u) AS n FROM t",
      })
  void staysWholeBeneath(String sql) {
    Outcome ours = Skewed.query(sql).assertSameAsStock();
    assertThat(ours.plan().metric(Plan.WINDOW, "numSplitRanges")).isZero();
  }

  @Test
  void staysWholeWhereItStandsInForARepartition() {
    Outcome ours =
        Query.of(
                session -> session.sql(KEYED).withColumnRenamed("k", "key").repartition(col("key")))
            .on(Skewed.SESSIONS)
            .with(Skewed.SPLITS)
            .assertSameAsStock();
    assertThat(Skewed.keysSplit(ours)).isZero();
  }

  @Test
  void findsSkewAmongThousandsOfReducers() {
    assertThat(
            Skewed.keysSplit(
                Skewed.query(KEYED).with("spark.sql.shuffle.partitions", 2500).assertSameAsStock()))
        .isEqualTo(1);
  }

  @Test
  void evenReducersAreNotSplitHoweverManySlotsThereAre() {
    Outcome ours =
        Skewed.query("SELECT id, rank() OVER (PARTITION BY u ORDER BY o) AS r FROM t")
            .with("spark.mullion.slots", 1000)
            .assertSameAsStock();
    assertThat(ours.plan().metric(Plan.WINDOW, "numSplitRanges")).isZero();
  }

  @Test
  void topKThinsAHotKeyAmongTooManyKeysToTrack() {
    Outcome ours =
        Query.sql(
                """
                SELECT count(*) AS c, sum(id) AS s FROM (
                  SELECT id, row_number() OVER (PARTITION BY IF(id % 5 < 2, NULL, id) ORDER BY id DESC) AS n FROM range(0, 50000, 1, 1))
                WHERE n = 1\
                """)
            .with("spark.mullion.sliceRows", 64)
            .assertSameAsStock();
    assertThat(ours.plan().metric(Plan.TOP_K, "numFlushes")).isPositive();
    assertThat(ours.plan().metric(Plan.TOP_K, "numOutputRows")).isBetween(30_001L, 30_100L);
  }

  @Test
  void splitsAboveOurOwnFloatingSum() {
    Outcome ours =
        Skewed.query(
                "SELECT rank() OVER (ORDER BY id) AS c FROM (SELECT id, sum(f) AS s FROM t GROUP BY id) WHERE s >= 0")
            .aggregating()
            .assertSameAsStock();
    assertThat(Skewed.keysSplit(ours)).isOne();
  }

  @Test
  void staysWholeWithTooFewSlots() {
    assertThat(
            Skewed.keysSplit(
                Skewed.query(GLOBAL).with("spark.mullion.slots", 0).assertSameAsStock()))
        .isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "SELECT approx_count_distinct(v) OVER (ORDER BY u) AS c FROM t | without a kernel",
        "SELECT count(*) OVER (ORDER BY id + 2147483000 - 60 RANGE BETWEEN CURRENT ROW AND 9223372034707292500 FOLLOWING) AS c FROM t | moves backwards",
        "SELECT lag(o) OVER (ORDER BY o) AS c FROM " + SHUFFLED + " | has ties",
        "SELECT rank() OVER (ORDER BY id) AS c FROM (SELECT id, covar_pop(f, f) AS s FROM t GROUP BY id) WHERE s >= 0 | could give other rows",
        "SELECT id FROM " + GLOBAL + " WHERE n > 1 ORDER BY k, id | relies on its partitioning",
        "SELECT try_sum(u * 100000000000000L) OVER (ORDER BY u) AS c FROM t | may overflow",
        "SELECT rank() OVER (ORDER BY u) AS c FROM t WHERE rand() < id + 1 | could give other rows",
      })
  void saysWhyItCannotSplit(String sql, String reason) {
    Outcome ours = Skewed.query(sql).with("spark.sql.ansi.enabled", false).assertSameAsStock();
    assertThat(Skewed.keysSplit(ours)).isZero();
    List<Row> decisions =
        Skewed.SESSIONS
            .mullion()
            .sql("SELECT outcome, detail FROM mullion_decisions() ORDER BY id")
            .collectAsList();
    Row last = decisions.get(decisions.size() - 1);
    assertThat(last.getString(0)).isEqualTo("not split");
    assertThat(last.getString(1)).contains(reason);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "one"})
  void aWriteGetsEveryRowFromSeveralTasks(String partitionColumn) {
    Outcome ours =
        Query.of(
                session -> {
                  String path = Sessions.temporaryDirectory().resolve("out").toString();
                  session
                      .sql(GLOBAL)
                      .withColumn("one", expr("sign(n)"))
                      .write()
                      .partitionBy(StringUtils.split(partitionColumn))
                      .parquet(path);
                  assertThat(session.read().parquet(path).inputFiles().length > 1)
                      .isEqualTo(session.equals(Skewed.SESSIONS.mullion()));
                  return session
                      .read()
                      .parquet(path)
                      .selectExpr("*", "max(n) OVER (PARTITION BY id) AS m");
                })
            .on(Skewed.SESSIONS)
            .with(Skewed.SPLITS)
            .assertSameAsStock();
    assertThat(ours.rows()).hasSize(Skewed.ROWS);
  }

  @Test
  void aCachedWindowServesAnAggregateOnItsKey() {
    try {
      Query.of(session -> session.sql(KEYED).cache().groupBy("k").sum("n"))
          .on(Skewed.SESSIONS)
          .with(Skewed.SPLITS)
          .assertSameAsStock();
    } finally {
      Skewed.SESSIONS.onBoth(session -> session.catalog().clearCache());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"n", "lag(n) OVER (PARTITION BY o ORDER BY id)"})
  void staysWholeWhereASortByOrdersAllRows(String column) {
    Outcome ours =
        Skewed.query("SELECT id, " + column + " FROM " + GLOBAL + " SORT BY id")
            .under(Mode.AQE_OFF)
            .inOrder()
            .assertSameAsStock();
    assertThat(Skewed.keysSplit(ours)).isZero();
  }
}
