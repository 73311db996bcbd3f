package dev.mullion.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Faults;
import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Reader;
import dev.mullion.testing.Sessions;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An ORDER BY that begins with a window's keys shares the window's shuffle. */
class OrderByTest {
  /** {@code hot} is null in a third of the rows and 500 in another. */
  private static final Sessions SESSIONS =
      Sessions.isolated()
          .parquetView(
              "t",
              """
              SELECT id, id % 16 AS k, concat('s', pmod(hash(id), 300)) AS s, hash(id) / 7D AS f,
                CASE id % 3 WHEN 0 THEN NULL WHEN 1 THEN 500 ELSE pmod(hash(id), 1000) END AS hot
              FROM range(0, 3000, 1, 3)
              """);

  private static Query ordered(String keys) {
    return Query.sql(
            "SELECT *, sum(id) OVER (PARTITION BY %s ORDER BY f, id) + 1 AS total FROM t ORDER BY %1$s, f, id"
                .formatted(keys))
        .on(SESSIONS)
        .with("spark.sql.shuffle.partitions", 20)
        .inOrder();
  }

  private static void assertOneShuffle(Outcome ours) {
    assertThat(ours.plan().shuffles()).as("%s", ours.plan()).isOne();
    assertThat(ours.plan().count(Plan.STOCK_SORT)).isZero();
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"k", "s", "hot", "s, k"})
  void needsNoSecondShuffleAndSort(String keys) {
    ordered(keys).assertSameAsStockInEveryMode().values().forEach(OrderByTest::assertOneShuffle);
  }

  @Test
  void rangesAreEvenAlthoughKeysComeInTurns() {
    Plan plan = ordered("k").under(Mode.AQE_OFF).assertSameAsStock().plan();
    List<Integer> sizes = plan.root().execute().toJavaRDD().glom().map(List::size).collect();
    assertThat(sizes).allMatch(size -> size < 3000 / 5);
  }

  @Tag("smoke")
  @ParameterizedTest
  @EnumSource(
      value = Reader.class,
      names = {"COLLECT", "RDD"})
  void hotKeysAreSplitAndStayInOrder(Reader reader) {
    Outcome ours =
        ordered("hot")
            .with("spark.mullion.slots", 16)
            .with("spark.mullion.sliceRows", 10)
            .readBy(reader)
            .despite(new Faults(40, -1))
            .assertSameAsStock();
    assertOneShuffle(ours);
    assertThat(ours.plan().metric(Plan.WINDOW, "numKeysSplit")).isEqualTo(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WHERE f > 0 ORDER BY k, f, id",
        "ORDER BY k DESC, f, id",
        "ORDER BY k, id",
        "ORDER BY s, id"
      })
  void otherOrdersAndFilteredScansKeepTheirSort(String rest) {
    Outcome ours =
        Query.sql("SELECT *, rank() OVER (PARTITION BY k ORDER BY f, id) FROM t " + rest)
            .on(SESSIONS)
            .inOrder()
            .assertSameAsStock();
    assertThat(ours.plan().count(Plan.STOCK_SORT)).isOne();
  }

  @Test
  void itCanBeSwitchedOff() {
    Outcome ours =
        ordered("k")
            .with("spark.mullion.disabledRewrites", "order-by-window-keys")
            .assertSameAsStock();
    assertThat(ours.plan().shuffles()).isEqualTo(2);
  }

  @Test
  void anEmptyTable() {
    Query.sql("SELECT *, rank() OVER (PARTITION BY k ORDER BY id) FROM e ORDER BY k, id")
        .on(Sessions.isolated().parquetView("e", "SELECT id, id AS k FROM range(0)"))
        .under(Mode.AQE_OFF)
        .assertSameAsStock();
  }
}
