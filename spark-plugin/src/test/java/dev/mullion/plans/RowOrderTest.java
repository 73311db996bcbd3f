package dev.mullion.plans;

import static dev.mullion.plans.Events.SESSIONS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Query;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Row order that SQL does not promise, and that jobs rely on all the same. */
class RowOrderTest {
  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "lag(v) OVER (PARTITION BY a ORDER BY o DESC)",
        "count(*) OVER (PARTITION BY a)",
        "rank() OVER (PARTITION BY a ORDER BY v) + rank() OVER (PARTITION BY a ORDER BY o)",
        "rank() OVER (PARTITION BY a ORDER BY o, v) + rank() OVER (PARTITION BY a ORDER BY o)",
        "rank() OVER (PARTITION BY a ORDER BY v) + count(*) OVER (PARTITION BY a)",
        "rank() OVER (PARTITION BY a ORDER BY v) + rank() OVER (PARTITION BY a, b ORDER BY o)"
      })
  void collectListAfterAWindowSeesStocksOrder(String calls) {
    Query.sql(
            "SELECT a, collect_list(struct(id, x)) FROM (SELECT *, %s AS x FROM t) GROUP BY a"
                .formatted(calls))
        .on(SESSIONS)
        .assertSameAsStockInEveryMode();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT *, lag(v) OVER (PARTITION BY a ORDER BY o) FROM t",
        "SELECT *, max(v) OVER (PARTITION BY o, b) FROM t",
        "SELECT *, max(v) OVER (PARTITION BY b, a), lag(v) OVER (PARTITION BY a, b ORDER BY o) FROM t",
        "SELECT *, lag(v) OVER (PARTITION BY b ORDER BY o) FROM t LIMIT 21",
        "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY a ORDER BY o) AS r FROM t) WHERE r < 3"
      })
  void aSmallResultPrintsAsItDidBefore(String sql) {
    for (Mode mode : List.of(Mode.DEFAULTS, Mode.AQE_OFF)) {
      Query.sql(sql).on(SESSIONS).under(mode).inOrder().assertSameAsStock();
    }
  }

  @Tag("smoke")
  @Test
  void aGlobalWindowLeavesInOrderWithTiesAsTheyArrived() {
    Query.sql("SELECT id, row_number() OVER (ORDER BY o DESC) FROM t")
        .on(SESSIONS)
        .inOrder()
        .assertSameAsStockInEveryMode();
  }

  @Test
  void aLaterWindowOfTheSameTaskBreaksTiesByTheKeysBefore() {
    Query.sql(
            """
            SELECT id, row_number() OVER (PARTITION BY a ORDER BY b) FROM (
              SELECT *, lag(id) OVER (PARTITION BY a, o ORDER BY id) AS x FROM (TABLE t DISTRIBUTE BY a))
            WHERE x IS NULL\
            """)
        .on(SESSIONS)
        .with("spark.mullion.sliceRows", 50)
        .assertSameAsStock();
  }

  @Test
  void aKeysRowsLeaveTogether() {
    Query query =
        Query.sql(
            "SELECT id % 3001, lag(id) OVER (PARTITION BY id % 3001 ORDER BY id) FROM range(9000)");
    for (Outcome ours : query.assertSameAsStockInEveryMode().values()) {
      Set<Long> finished = new HashSet<>();
      long current = -1;
      for (Row row : ours.rows()) {
        if (row.getLong(0) != current) {
          current = row.getLong(0);
          assertThat(finished.add(current)).as("key %d starts only once", current).isTrue();
        }
      }
    }
  }

  /** Stock drops each of these sorts, on the strength of the window's own. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT * FROM %s SORT BY a, o",
        "SELECT a, max(string(r)) FROM %s GROUP BY a SORT BY a",
        "SELECT /*+ MERGE(y) */ x.id, x.r FROM %s x JOIN range(15) y ON x.a = int(y.id)"
      })
  void aParentThatNeedsSortedKeysGetsThem(String sql) {
    String ranked = "(SELECT *, rank() OVER (PARTITION BY a ORDER BY o) AS r FROM t)";
    Query.sql(sql.formatted(ranked))
        .on(SESSIONS)
        .with("spark.sql.shuffle.partitions", 1)
        .inOrder()
        .assertSameAsStockInEveryMode();
  }
}
