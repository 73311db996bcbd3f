package dev.mullion.retries;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Faults;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Reader;
import dev.mullion.testing.Reordered;
import dev.mullion.testing.Sessions;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** A window splits only an input that a lost task would give again. */
class SplitInputTest {
  private static final int ROWS = 2000;
  private static final Sessions SESSIONS =
      Sessions.isolated().parquetView("files", "SELECT id FROM range(0, " + ROWS + ", 1, 4)");

  static Stream<Arguments> inputsThatMayChange() {
    return Stream.of(
        input("a source in any order", session -> Reordered.ids(session, ROWS)),
        input(
            "a sample after a shuffle",
            session -> session.table("files").repartition(8, functions.col("id")).sample(0.9, 42)),
        input(
            "a de-duplication with ties",
            session ->
                session
                    .table("files")
                    .repartition(3)
                    .selectExpr(
                        "id", "row_number() OVER (PARTITION BY id DIV 4 ORDER BY id % 1) AS n")
                    .where("n <= 3")),
        input(
            "a cached limit",
            session -> session.table("files").limit(ROWS - 100).cache().repartition(3)),
        input(
            "a cache of random values",
            session ->
                session
                    .table("files")
                    .selectExpr("id", "reflect('java.util.UUID', 'randomUUID') AS u")
                    .cache()),
        input(
            "a function that only claims to be deterministic",
            session -> {
              UDF1<Long, Long> clock = id -> System.nanoTime();
              session.udf().register("clock", clock, DataTypes.LongType);
              return session.table("files").selectExpr("id", "clock(id) AS t");
            }),
        input(
            "encrypted values",
            session ->
                session
                    .table("files")
                    .selectExpr("id", "aes_encrypt(string(id), repeat('k', 16)) AS e")));
  }

  static Stream<Arguments> inputsThatRepeat() {
    return Stream.of(
        input("files", session -> session.table("files")),
        input("a sample of files", session -> session.table("files").sample(0.9, 42)),
        input("a cache of files", session -> session.table("files").where("id > 1").cache()),
        input("a checkpoint", session -> Reordered.ids(session, ROWS).localCheckpoint()),
        input(
            "a join and a count",
            session ->
                session.sql(
                    "SELECT /*+ MERGE(a) */ id, count(*) AS c FROM files a JOIN files b USING (id) GROUP BY id")));
  }

  private static Arguments input(String name, Function<SparkSession, Dataset<Row>> definition) {
    return Arguments.of(name, definition);
  }

  @AfterEach
  void dropCaches() {
    SESSIONS.mullion().catalog().clearCache();
  }

  @Tag("smoke")
  @ParameterizedTest(name = "{0}")
  @MethodSource("inputsThatMayChange")
  void staysWholeAbove(String name, Function<SparkSession, Dataset<Row>> input) {
    assertThat(numberRows(input, 1).plan().metric(Plan.WINDOW, "numSplitRanges")).isZero();
  }

  @Tag("smoke")
  @ParameterizedTest(name = "{0}")
  @MethodSource("inputsThatRepeat")
  void splitsAndRecoversAbove(String name, Function<SparkSession, Dataset<Row>> input) {
    assertThat(numberRows(input, 30).plan().metric(Plan.WINDOW, "numKeysSplit")).isEqualTo(1);
  }

  /** Each row must be written once, with a number of its own. */
  private static Outcome numberRows(Function<SparkSession, Dataset<Row>> input, int loseAt) {
    Outcome ours =
        Query.of(session ->
                input
                    .apply(session)
                    .selectExpr("id AS key", "row_number() OVER (ORDER BY id % 3) AS r", "*"))
            .on(SESSIONS)
            .with("spark.mullion.slots", 8)
            .with("spark.mullion.sliceRows", 4)
            .readBy(Reader.WRITE)
            .despite(new Faults(loseAt, -1))
            .runMullion();
    assertThat(ours.error()).isNull();
    assertThat(ours.lostShuffles()).isTrue();
    assertThat(ours.rows().stream().map(row -> row.getLong(0)))
        .hasSizeGreaterThan(ROWS / 2)
        .doesNotHaveDuplicates();
    assertThat(ours.rows().stream().map(row -> row.getInt(1)).sorted())
        .isEqualTo(IntStream.rangeClosed(1, ours.rows().size()).boxed().toList());
    assertThat(ours.plan().metric(Plan.WINDOW, "numOutputRows")).isPositive();
    return ours;
  }
}
