package dev.mullion.plans;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Outcome;
import dev.mullion.testing.Query;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The expressions that have loops of ours give Spark's values and errors. */
class ColumnarExpressionsTest {
  /** Hours over four years, some a microsecond early, and far ones that share their slots. */
  private static final Sessions INSTANTS =
      Sessions.isolated()
          .parquetView(
              "t",
              """
              SELECT id, timestamp_micros(IF(id % 101 = 0, NULL,
                (1262304000 + id * 3600) * 1000000 - id % 2 - IF(id % 7 = 0, shiftleft(id % 4, 50), 0))) AS ts
              FROM range(0, 35000, 1, 2)""");

  /**
   * Each pair is a batch of its own, so that one that needs Spark's code does not hide the rest.
   */
  @Tag("smoke")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "INT | a + b; a - b; 5 - a; a / nullif(b, 0)",
        "LONG | a + b; a - b; a - 7; double(a)",
        "DOUBLE | a + b; a - b; a * b; a / b; 2 * a / nullif(b, 0)",
        "FLOAT | a - b; double(a) * 0.5D",
        "MONEY | a + b; a - b; double(a)",
        "LONG_DECIMAL | a - b; double(a)",
        "DATE | datediff(a, b); datediff(a, DATE '2020-01-01')",
        "TIMESTAMP | a - b; date(a); year(a); datediff(a, b)",
        "TIMESTAMP_NTZ | a - b; date(a)",
        "DURATION | a + b; a - b"
      })
  void everyPairOfAwkwardValues(SampleType type, String expressions) {
    String values = "VALUES (" + String.join("), (", type.literals()) + ")";
    Sessions pairs =
        Sessions.isolated()
            .parquetView(
                "t",
                "SELECT monotonically_increasing_id() AS id, * FROM (SELECT /*+ COALESCE(1) */ a, b FROM %s AS x(a), %1$s AS y(b))"
                    .formatted(values));
    List<String> each = List.of(expressions.split(";", -1));
    String lagged =
        IntStream.range(0, each.size())
            .mapToObj(e -> "lag(%s) OVER (ORDER BY id) AS c%d".formatted(each.get(e), e))
            .collect(joining(", "));
    for (boolean ansi : List.of(false, true)) {
      Query query =
          Query.sql("SELECT id, " + lagged + " FROM t")
              .on(pairs)
              .with("spark.sql.ansi.enabled", ansi)
              .with("spark.sql.session.timeZone", "Europe/Berlin")
              .with("spark.sql.parquet.columnarReaderBatchSize", 1);
      Outcome ours =
          (ansi || type == SampleType.DURATION ? query.mayFail() : query).assertSameAsStock();
      assertThat(ours.plan().count("MullionColumns")).isOne();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"UTC", "-09:30", "America/Sao_Paulo", "Australia/Lord_Howe", "Pacific/Apia"})
  void datesAndDistancesFollowTheLocalClock(String zone) {
    Outcome ours =
        Query.sql(
                """
                SELECT id, date(ts) AS day, ts - before AS gap, datediff(ts, before) AS days, before + INTERVAL '2 03' DAY TO HOUR AS later
                FROM (SELECT *, lag(ts) OVER (ORDER BY id) AS before FROM t)""")
            .on(INSTANTS)
            .with("spark.sql.session.timeZone", zone)
            .assertSameAsStock();
    assertThat(ours.plan().nodes("MullionRows")).isEmpty();
  }
}
