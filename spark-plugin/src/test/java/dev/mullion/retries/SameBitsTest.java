package dev.mullion.retries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.Mullion;
import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.api.Signature;
import dev.mullion.kernels.api.SqlType;
import dev.mullion.testing.Faults;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Reordered;
import dev.mullion.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A floating frame gives the same bits however its task cuts the partition. */
class SameBitsTest {
  private static final int ROWS = 12_000;
  private static final Sessions SESSIONS = Sessions.isolated();

  private static final String CALLS =
      """
      sum(x) OVER w AS s, avg(x) OVER w AS a, stddev(x) OVER w AS d, kurtosis(x) OVER w AS k,
      covar_pop(x, y) OVER w AS c, sum_bits(x) OVER w AS own\
      """;

  /** A kernel of the user's that rounds, though its result is an integer. */
  @Signature(arguments = SqlType.DOUBLE, result = SqlType.BIGINT)
  public static final class SumBits implements FrameKernel<double[]> {
    private static final long serialVersionUID = 1L;

    @Override
    public double[] newState() {
      return new double[1];
    }

    @Override
    public void add(double[] state, Input row) {
      state[0] += row.getDouble(0);
    }

    @Override
    public void merge(double[] state, double[] later) {
      state[0] += later[0];
    }

    @Override
    public void result(double[] state, Output out) {
      out.setLong(Double.doubleToLongBits(state[0]));
    }
  }

  static {
    Mullion.register(SESSIONS.mullion(), "sum_bits", new SumBits());
  }

  /** An infinite {@code y} leaves its frames to the general path, which is slow on wide ones. */
  private static Query query(String frame) {
    String infinite =
        frame.contains("00 PRECEDING") && !frame.contains("FOLLOWING")
            ? "id % 6000 = 5800"
            : "false";
    return Query.of(
            session -> {
              Reordered.ids(session, ROWS)
                  .selectExpr(
                      "id",
                      "IF(id % 11 = 0, NULL, sin(id)) AS x",
                      "IF(" + infinite + ", double('inf'), cos(id)) AS y")
                  .createOrReplaceTempView("t");
              return session.sql(
                  "SELECT id, %s FROM t WINDOW w AS (PARTITION BY id DIV 11000 ORDER BY id %s)"
                      .formatted(CALLS, frame));
            })
        .on(SESSIONS);
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROWS 100 PRECEDING",
        "ROWS BETWEEN 4500 PRECEDING AND 700 FOLLOWING",
        "ROWS BETWEEN 3 FOLLOWING AND UNBOUNDED FOLLOWING",
        "RANGE BETWEEN 300 PRECEDING AND 40 PRECEDING",
        "RANGE BETWEEN UNBOUNDED PRECEDING AND 90 FOLLOWING",
        "ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING"
      })
  void whereverThePartitionIsCut(String frame) {
    Query query = query(frame).with("spark.sql.shuffle.partitions", 1);
    Outcome whole = query.runMullion();
    assertThat(whole.rows()).hasSize(ROWS);
    assertThat(whole.plan().metric(Plan.WINDOW, "numSlices")).isZero();
    List<Outcome> cut =
        List.of(
            query.despite(new Faults(1, 0)).runMullion(),
            query.despite(Faults.NONE).with("spark.mullion.sliceRows", 30).runMullion());
    for (Outcome ours : cut) {
      assertThat(ours.plan().metric(Plan.WINDOW, "numSlices")).isPositive();
      assertThat(query.difference(whole, ours)).isEmpty();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ROWS 100 PRECEDING",
        "RANGE BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING",
        "RANGE UNBOUNDED PRECEDING"
      })
  void inTheRangesOfASplit(String frame) {
    Query query =
        Query.sql(
                """
                SELECT id, sum(sin(id)) OVER w AS s, stddev(sin(id)) OVER w AS d
                FROM range(0, 60000, 1, 2) WINDOW w AS (ORDER BY hash(id), id %s)\
                """
                    .formatted(frame))
            .with("spark.mullion.slots", 4)
            .with("spark.mullion.sliceRows", 1000);
    Outcome roomy = query.runMullion();
    Outcome starved = query.despite(new Faults(12, 0)).runMullion();
    assertThat(starved.lostShuffles()).isTrue();
    assertThat(roomy.plan().metric(Plan.WINDOW, "numKeysSplit")).isEqualTo(1);
    assertThat(starved.plan().metric(Plan.WINDOW, "numSlices"))
        .isGreaterThan(roomy.plan().metric(Plan.WINDOW, "numSlices"));
    assertThat(query.difference(roomy, starved)).isEmpty();
  }

  /** Spark deals rows out by sorting their bytes, so other bits would send them to other tasks. */
  @Tag("smoke")
  @Test
  void noRowIsLostBeneathARepartition() {
    SparkSession session = Sessions.isolated().mullion();
    session.conf().set("spark.mullion.sliceRows", 100);
    JavaRDD<Row> rows =
        Reordered.ids(session, ROWS)
            .selectExpr(
                "id", "avg(sin(id)) OVER (PARTITION BY id DIV 6000 ORDER BY id ROWS 100 PRECEDING)")
            .repartition(8)
            .javaRDD();
    List<Row> read = new ArrayList<>();
    Stream.of(rows.collectPartitions(new int[] {0, 1, 2, 3})).forEach(read::addAll);
    Faults.loseShuffles(rows.rdd());
    Stream.of(rows.collectPartitions(new int[] {4, 5, 6, 7})).forEach(read::addAll);
    assertThat(read.stream().map(row -> row.getLong(0)).distinct()).hasSize(ROWS);
    assertThat(session.sql("SELECT outcome FROM mullion_decisions()").first().get(0))
        .isEqualTo("rewritten");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rank() OVER (PARTITION BY id % 5000 ORDER BY id)",
        "rank() OVER (PARTITION BY id % 50 ORDER BY id), rank() OVER (PARTITION BY id % 7, id % 50 ORDER BY -id)"
      })
  void rowsLeaveInTheSameOrderWhateverTheMemory(String calls) {
    for (int sliceRows : new int[] {2000, 65_536}) {
      Query query =
          Query.of(session ->
                  Reordered.ids(session, 40_000)
                      .selectExpr(("id; " + calls.replace("), ", "); ")).split(";")))
              .with("spark.sql.shuffle.partitions", 1)
              .with("spark.mullion.sliceRows", sliceRows)
              .inOrder();
      Outcome roomy = query.runMullion();
      assertThat(roomy.plan().metric(Plan.WINDOW, "numOutputRows")).isPositive();
      assertThat(query.difference(roomy, query.despite(new Faults(0, 0)).runMullion())).isEmpty();
    }
  }
}
