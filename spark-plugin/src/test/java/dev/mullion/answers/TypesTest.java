package dev.mullion.answers;

import static java.util.stream.Collectors.joining;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Query;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.test.ExamplePoint;
import org.apache.spark.sql.test.ExamplePointUDT;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every type as payload, and every orderable type as a key. */
class TypesTest {
  private static final Sessions SESSIONS = Sessions.isolated();

  @BeforeAll
  static void createTables() {
    // Each value stands on several rows, far apart.
    Function<SampleType, String> column =
        type ->
            "array(%s)[id * 43 %% %d] AS c_%s"
                .formatted(String.join(", ", type.literals()), type.literals().size(), type);
    SESSIONS
        .execute(
            "CREATE TEMP VIEW computed AS SELECT id, %s FROM range(0, 130, 1, 2)"
                .formatted(each(SampleType.available(), column)))
        .onBoth(session ->
            session.table("computed").localCheckpoint().createOrReplaceTempView("from_rows"))
        .parquetView(
            "from_parquet",
            "SELECT id, %s FROM from_rows".formatted(each(storable(), type -> "c_" + type)));
  }

  static List<SampleType> orderable() {
    return SampleType.available().stream().filter(SampleType::orderable).toList();
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"from_rows", "from_parquet"})
  void travelsAsPayloadAndThroughValueFunctions(String table) {
    List<SampleType> types = table.equals("from_rows") ? SampleType.available() : storable();
    Query.sql(
            "SELECT *, %s FROM %s WINDOW w AS (PARTITION BY id %% 5 ORDER BY id DESC)"
                .formatted(
                    each(
                        types,
                        type ->
                            "lag(c_#, 2) OVER w, last(c_#) IGNORE NULLS OVER w"
                                .replace("#", type.name())),
                    table))
        .on(SESSIONS)
        .assertSameAsStockInEveryMode();
  }

  @Tag("smoke")
  @ParameterizedTest
  @ValueSource(strings = {"from_rows", "from_parquet"})
  void travelsThroughTopK(String table) {
    Query.sql(
            """
            SELECT * FROM (SELECT *, rank() OVER (PARTITION BY id %% 40 ORDER BY id %% 3) AS r FROM %s)
            WHERE r <= 2\
            """
                .formatted(table))
        .on(SESSIONS)
        .assertSameAsStockInEveryMode();
  }

  @ParameterizedTest
  @MethodSource("orderable")
  void servesAsPartitionAndOrderKey(SampleType type) {
    String sql =
        """
        SELECT id, k,
          row_number() OVER (PARTITION BY k ORDER BY id) AS in_key,
          rank() OVER (PARTITION BY id %% 2 ORDER BY k) AS up,
          dense_rank() OVER (PARTITION BY id %% 2 ORDER BY k DESC NULLS FIRST, id %% 3) AS down,
          max(k) OVER (PARTITION BY id %% 2 ORDER BY k NULLS LAST, id ROWS 2 PRECEDING) AS high
        FROM (SELECT id, c_%s AS k FROM %s)\
        """;
    Query.sql(sql.formatted(type, type.fitsParquet() ? "from_parquet" : "from_rows"))
        .on(SESSIONS)
        .assertSameAsStock();
    Query.sql(sql.formatted(type, "from_rows"))
        .on(SESSIONS)
        .under(Mode.FORCED_SPILL)
        .under(Mode.TINY_SLICES)
        .assertSameAsStock();
  }

  @Test
  void charAndVarcharKeepTheirPadding() {
    SESSIONS.execute(
        "CREATE TABLE padded (id INT, c CHAR(4), v VARCHAR(4)) USING parquet",
        "INSERT INTO padded VALUES (1, 'a', 'a'), (2, 'a ', 'a '), (3, NULL, ''), (4, 'b', NULL)");
    Query.sql("SELECT *, lag(c) OVER (PARTITION BY c ORDER BY v, id) FROM padded")
        .on(SESSIONS)
        .assertSameAsStock();
  }

  @Tag("smoke")
  @Test
  void userDefinedTypesTravelAndServeAsKeys() {
    StructType schema = new StructType().add("id", "int").add("p", new ExamplePointUDT());
    List<Row> rows =
        IntStream.range(0, 20)
            .mapToObj(i -> RowFactory.create(i, i % 7 == 0 ? null : new ExamplePoint(i % 3, 1)))
            .toList();
    Query.of(session ->
            session
                .createDataFrame(rows, schema)
                .selectExpr(
                    "*",
                    "lead(p) OVER (PARTITION BY id % 2 ORDER BY p, id)",
                    "count(*) OVER (PARTITION BY p)"))
        .assertSameAsStockInEveryMode();
  }

  private static List<SampleType> storable() {
    return SampleType.available().stream().filter(SampleType::fitsParquet).toList();
  }

  private static String each(List<SampleType> types, Function<SampleType, String> column) {
    return types.stream().map(column).collect(joining(", "));
  }
}
