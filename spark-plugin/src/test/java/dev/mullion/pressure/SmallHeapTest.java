package dev.mullion.pressure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Greedy;
import dev.mullion.testing.Leaks;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.Iterator;
import java.util.stream.LongStream;
import org.apache.spark.SparkEnv;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.memory.MemoryManager;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Real shortage of memory, with no setting of Mullion's to warn it. */
class SmallHeapTest {
  private static final String HEAP = "-Xmx700m";

  @Test
  void aPartitionOfTwentyMillionRows() throws Exception {
    ForkedJvm.run(OnePartition.class, HEAP, "-Drows=20000000", "-Dwidth=8");
  }

  @Test
  @EnabledIfSystemProperty(named = "mullion.heavy", matches = "true")
  void aPartitionOfMoreThanTwoGigabytes() throws Exception {
    ForkedJvm.run(OnePartition.class, HEAP, "-Drows=2500000", "-Dwidth=1000");
  }

  @Test
  void twentyMillionGroups() throws Exception {
    ForkedJvm.run(ManyGroups.class, HEAP);
  }

  @Test
  @EnabledIfSystemProperty(named = "mullion.heavy", matches = "true")
  void aListOfMoreThanAGigabyte() throws Exception {
    ForkedJvm.run(LongList.class, "-Xmx6g");
  }

  static final class LongList {
    public static void main(String[] arguments) {
      Outcome ours =
          Query.sql(
                  """
                  SELECT size(list), substr(list[0], 1, 4), substr(list[1199], 1, 4) FROM (
                    SELECT sort_array(collect_list(rpad(9999 - id, 1000000, 'abcdefgh'))) AS list, max_by(id, id) AS latest
                    FROM range(0, 1200, 1, 8) GROUP BY id DIV 1200) WHERE latest = 1199\
                  """)
              .runMullion();
      assertThat(ours.error()).isNull();
      assertThat(ours.rows()).containsExactly(RowFactory.create(1200, "8800", "9999"));
      assertThat(ours.plan().metric(Plan.AGGREGATE, "numOutputRows")).isOne();
      Leaks.assertNone();
    }
  }

  /** Each key has the ids {@code i} and {@code i + 20M}. */
  static final class ManyGroups {
    public static void main(String[] arguments) {
      Outcome ours =
          Query.sql(
                  """
                  SELECT count(*), count_if(latest = k + 20000000 AND total = 2 * k + 20000000) FROM (
                    SELECT id % 20000000 AS k, max_by(id, id) AS latest, sum(id) AS total
                    FROM range(0, 40000000, 1, 8) GROUP BY 1)\
                  """)
              .runMullion();
      assertThat(ours.error()).isNull();
      assertThat(ours.rows()).containsExactly(RowFactory.create(20_000_000L, 20_000_000L));
      assertThat(ours.plan().metric(Plan.AGGREGATE, "spillSize")).isPositive();
      Leaks.assertNone();
    }
  }

  @Test
  void tasksAndOperatorsCompeteForMemory() throws Exception {
    ForkedJvm.run(
        Competition.class,
        HEAP,
        ForkedJvm.QUICK_START,
        "-Dspark.master=local[4]",
        "-Dspark.memory.fraction=0.2");
  }

  /** The order key is a permutation of 0 to rows - 1, so each result has a closed form. */
  static final class OnePartition {
    public static void main(String[] arguments) {
      long rows = Long.getLong("rows");
      Outcome ours =
          Query.sql(
                  """
                  SELECT count(*), count_if(rn = o + 1 AND running = o * (o + 1) DIV 2 AND n = ${n}
                    AND before <=> nullif(o - 1, -1) AND ahead = least(o + 5, ${n} - 1)
                    AND text = rpad(o, ${width}, ${letters}))
                  FROM (
                    SELECT o, last(text) OVER w AS text, row_number() OVER w AS rn, sum(o) OVER w AS running,
                      lag(o) OVER w AS before, count(*) OVER (PARTITION BY k) AS n,
                      max(o) OVER (PARTITION BY k ORDER BY o ROWS BETWEEN 5 PRECEDING AND 5 FOLLOWING) AS ahead
                    FROM (SELECT *, rpad(o, ${width}, ${letters}) AS text FROM (
                      SELECT id DIV ${n} AS k, id * 7368787 % ${n} AS o FROM range(0, ${n}, 1, 8)))
                    WINDOW w AS (PARTITION BY k ORDER BY o))\
                  """
                      .replace("${n}", Long.toString(rows))
                      // No encoding shrinks this text, and last() keeps it beneath the window.
                      .replace("${letters}", "'abcdefghijklmnopqrstuvwxyz'")
                      .replace("${width}", System.getProperty("width")))
              .runMullion();
      assertThat(ours.error()).isNull();
      assertThat(ours.rows()).containsExactly(RowFactory.create(rows, rows));
      assertThat(ours.plan().metric(Plan.WINDOW, "numOutputRows")).isGreaterThanOrEqualTo(rows);
      assertThat(ours.plan().metric(Plan.WINDOW, "spillSize")).isPositive();
      Leaks.assertNone();
    }
  }

  /** Four tasks share 80 MB, and in each a sort above the window asks for what the window holds. */
  static final class Competition {
    private static final long PAGE = 2 << 20;

    public static void main(String[] arguments) {
      Outcome ours =
          Query.sql(
                  """
                  SELECT count(*), sum(hash(id, before, r)) FROM (
                    SELECT *, monotonically_increasing_id() AS place FROM (
                      SELECT id, text, lag(text) OVER w AS before, rank() OVER w AS r
                      FROM (SELECT id, rpad(id, 100, '.') AS text FROM range(0, 1000000, 1, 4))
                      WINDOW w AS (PARTITION BY id % 5000 ORDER BY hash(id), id)
                      SORT BY text))
                  WHERE place >= 0\
                  """)
              .with("spark.sql.shuffle.partitions", 4)
              .with("spark.sql.adaptive.coalescePartitions.enabled", false)
              .assertSameAsStock();
      assertThat(ours.plan().count(Plan.STOCK_SORT)).isOne();
      assertThat(ours.plan().metric(Plan.WINDOW, "spillSize")).isPositive();
      moreTasksStart("lag(text) OVER (PARTITION BY id % 5000 ORDER BY id)");
      // These need more rows at once than the task's share holds.
      moreTasksStart("median(id) OVER ()");
      moreTasksStart("lag(text, 60000) OVER (ORDER BY id)");
      topKBorrowsForItsTable();
    }

    /** Three tasks start once there are rows, and then the operator above asks for a page. */
    private static <T> Iterator<T> askLate(Iterator<T> rows) {
      assertThat(rows.hasNext()).isTrue();
      MemoryManager manager = SparkEnv.get().memoryManager();
      LongStream.of(-1, -2, -3)
          .forEach(task -> manager.acquireExecutionMemory(1, task, MemoryMode.ON_HEAP));
      long granted = new Greedy().ask(PAGE);
      LongStream.of(-1, -2, -3).forEach(manager::releaseAllExecutionMemoryForTask);
      assertThat(granted).isEqualTo(PAGE);
      return rows;
    }

    private static void topKBorrowsForItsTable() {
      Plan plan =
          Query.sql(
                  """
                  SELECT sum(hash(id, text)) FROM (
                    SELECT *, rank() OVER (PARTITION BY id % 40000 ORDER BY hash(id)) AS r FROM texts)
                  WHERE r = 1\
                  """)
              .on(
                  Sessions.shared()
                      .parquetView(
                          "texts",
                          "SELECT id, rpad(id, 100, '.') AS text FROM range(0, 200000, 1, 1)"))
              .assertSameAsStock()
              .plan();
      assertThat(plan.metric(Plan.TOP_K, "numFlushes")).isZero();
      assertThat(
              plan.nodes(Plan.TOP_K)
                  .get(0)
                  .execute()
                  .toJavaRDD()
                  .mapPartitions(Competition::askLate)
                  .count())
          .isEqualTo(40_000);
    }

    private static void moreTasksStart(String call) {
      MapPartitionsFunction<Row, Row> asking = Competition::askLate;
      Plan plan =
          Query.of(
                  session -> {
                    Dataset<Row> rows =
                        session.sql(
                            "SELECT text, %s AS x FROM (SELECT id, rpad(id, 100, '.') AS text FROM range(0, 100000, 1, 1))"
                                .formatted(call));
                    return rows.mapPartitions(asking, rows.encoder())
                        .selectExpr("sum(hash(text, x))");
                  })
              .assertSameAsStock()
              .plan();
      assertThat(plan.metric(Plan.WINDOW, "numGeneralRows")).isZero();
    }
  }
}
