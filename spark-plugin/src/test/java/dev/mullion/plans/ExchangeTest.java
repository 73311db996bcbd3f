package dev.mullion.plans;

import static dev.mullion.plans.Events.SESSIONS;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.exec.shuffle.HeavyReducers;
import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.SampleType;
import java.util.List;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objenesis.ObjenesisStd;

/** What the rest of Spark assumes of any shuffle. */
class ExchangeTest {
  private static final String RANKED =
      "(SELECT *, rank() OVER (PARTITION BY a ORDER BY o) AS r FROM t)";

  static List<List<SampleType>> keys() {
    List<SampleType> all = SampleType.available().stream().filter(SampleType::orderable).toList();
    // The hash is a chain, so one wrong column shows. Flat and nested keys take different paths.
    return List.of(
        List.of(SampleType.INT),
        List.of(SampleType.LONG),
        List.of(SampleType.DOUBLE),
        List.of(SampleType.STRING),
        all.stream().filter(type -> type.compareTo(SampleType.ARRAY) < 0).toList(),
        all);
  }

  @Tag("smoke")
  @ParameterizedTest
  @MethodSource("keys")
  void placesRowsAsHashPartitioningDoes(List<SampleType> types) {
    String columns =
        types.stream()
            .map(type ->
                "array(%s)[id %% %d] AS k_%s"
                    .formatted(String.join(", ", type.literals()), type.literals().size(), type))
            .collect(joining(", "));
    String keys = types.stream().map(type -> "k_" + type).collect(joining(", "));
    Query.sql(
            """
            SELECT id, n, spark_partition_id() FROM (
              SELECT id, count(*) OVER (PARTITION BY %s) AS n FROM (SELECT id, %s FROM range(90)))\
            """
                .formatted(keys, columns))
        .under(Mode.AQE_OFF)
        .with("spark.sql.shuffle.partitions", 7)
        .assertSameAsStock();
  }

  /**
   * Before Spark 4.3, a heartbeat can read a task's accumulator before its fields are deserialized.
   */
  @Test
  void aHalfReadAccumulatorIsEmpty() {
    HeavyReducers halfRead = new ObjenesisStd().newInstance(HeavyReducers.class);
    assertThat(halfRead.isZero()).isTrue();
    assertThat(halfRead.value()).isEmpty();
  }

  @Tag("smoke")
  @Test
  void reportsRowsRatherThanBlocks() {
    Plan plan = Query.sql("SELECT * FROM " + RANKED).on(SESSIONS).assertSameAsStock().plan();
    ShuffleExchangeLike exchange = (ShuffleExchangeLike) plan.nodes(Plan.EXCHANGE).get(0);
    assertThat(exchange.runtimeStatistics().rowCount().get().toLong()).isEqualTo(Events.ROWS);
    assertThat(exchange.runtimeStatistics().sizeInBytes().toLong())
        .isGreaterThan(Events.ROWS * 32L);
    assertThat(plan.metric(Plan.EXCHANGE, "numRows")).isEqualTo(Events.ROWS);
    assertThat(plan.metric(Plan.EXCHANGE, "numBlocks")).isBetween(1L, 6L);
  }

  /** AQE drops these operators if it takes the single block for a single row. */
  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT count(*) FROM (SELECT * FROM %s LIMIT 5) WHERE n > 0",
        "SELECT DISTINCT n FROM %s",
        "SELECT * FROM %s ORDER BY id DESC",
        "SELECT * FROM %s ORDER BY id DESC LIMIT 3"
      })
  void keepsOperatorsAboveASingleBlock(String sql) {
    String oneBlock =
        "(SELECT id, count(*) OVER (PARTITION BY id DIV 100) AS n FROM range(0, 100, 1, 2) WHERE id < 50)";
    Plan plan =
        Query.sql(sql.formatted(oneBlock))
            .with("spark.mullion.disabledRewrites", "aggregate-above-window")
            .inOrder()
            .assertSameAsStock()
            .plan();
    assertThat(plan.metric(Plan.EXCHANGE, "numBlocks")).isOne();
  }

  @Tag("smoke")
  @Test
  void isCoalescedByAqe() {
    Plan plan =
        Query.sql("SELECT * FROM " + RANKED)
            .on(SESSIONS)
            .with("spark.sql.shuffle.partitions", 200)
            .assertSameAsStock()
            .plan();
    assertThat(plan.nodes("AQEShuffleRead"))
        .singleElement()
        .matches(read -> ((AQEShuffleReadExec) read).partitionSpecs().size() == 1);
  }

  @Tag("smoke")
  @ParameterizedTest
  @EnumSource(names = {"DEFAULTS", "AQE_OFF"})
  void isReusedInASelfJoin(Mode mode) {
    Plan plan =
        Query.sql(
                "SELECT * FROM %s x JOIN %1$s y ON x.a = y.a AND x.r > y.r + 25".formatted(RANKED))
            .on(SESSIONS)
            .under(mode)
            .with("spark.sql.autoBroadcastJoinThreshold", -1)
            .assertSameAsStock()
            .plan();
    assertThat(plan.count("ReusedExchange")).as("%s", plan).isOne();
    assertThat(plan.shuffles()).as("%s", plan).isOne();
  }

  @ParameterizedTest
  @EnumSource(names = {"DEFAULTS", "AQE_OFF"})
  void isNotReusedForAnotherLimitOrOrder(Mode mode) {
    String top =
        "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY a ORDER BY %s) AS r FROM t) WHERE r <= %d";
    Query.sql(
            String.join(
                " UNION ALL ",
                top.formatted("v", 1),
                top.formatted("v", 5),
                top.formatted("v DESC", 1),
                top.formatted("v", 5).replace("rank", "dense_rank")))
        .on(SESSIONS)
        .under(mode)
        .assertSameAsStock();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(SELECT a, max(o) AS o FROM t GROUP BY a)",
        "(SELECT /*+ REPARTITION(5, a) */ * FROM t)",
        "(SELECT /*+ COALESCE(1) */ * FROM t)",
        "(SELECT /*+ MERGE(x) */ x.a, y.o FROM t x JOIN t y ON x.a = y.a AND x.id = y.id + 20)"
      })
  void isNotAddedWhereTheChildIsPartitionedAlready(String child) {
    for (Mode mode : List.of(Mode.DEFAULTS, Mode.AQE_OFF)) {
      Query query =
          Query.sql("SELECT *, rank() OVER (PARTITION BY a ORDER BY o) FROM " + child)
              .on(SESSIONS)
              .under(mode);
      Outcome ours = query.assertSameAsStock();
      assertThat(ours.plan().shuffles())
          .as("%s", ours.plan())
          .isEqualTo(query.runStock().plan().shuffles());
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DEFAULTS", "AQE_OFF"})
  void servesAnAggregateOnTheSameKey(Mode mode) {
    Query query = Query.sql("SELECT a, sum(r) FROM " + RANKED + " GROUP BY a");
    assertThat(query.on(SESSIONS).under(mode).assertSameAsStock().plan().shuffles()).isOne();
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(ints = {3, 300})
  void blocksAreWrittenOnceWhateverTheNumberOfReducers(int reducers) {
    Plan plan =
        Query.sql("SELECT * FROM " + RANKED)
            .on(SESSIONS)
            .under(Mode.FORCED_SPILL)
            .with("spark.sql.shuffle.partitions", reducers)
            .assertSameAsStock()
            .plan();

    RDD<?> shuffled = plan.nodes(Plan.EXCHANGE).get(0).execute().dependencies().head().rdd();
    assertThat(((ShuffleDependency<?, ?, ?>) shuffled.dependencies().head()).shuffleHandle())
        .isExactlyInstanceOf(BaseShuffleHandle.class);
  }
}
