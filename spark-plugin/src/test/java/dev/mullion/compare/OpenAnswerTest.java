package dev.mullion.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Sessions;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OpenAnswerTest {
  @ParameterizedTest
  @Tag("smoke")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELECT ntile(2) OVER (PARTITION BY k ORDER BY d DESC) FROM t | d DESC within PARTITION BY k;
          SELECT lag(id) OVER (ORDER BY abs(d)) FROM t                 | tie on ORDER BY abs(t.d);
          SELECT sum(id) OVER (ORDER BY d ROWS 1 PRECEDING) FROM t     | tie on ORDER BY d;
          SELECT last(id) OVER (ORDER BY d) FROM t                     | tie on ORDER BY d;
          SELECT * FROM (SELECT id, row_number() OVER (ORDER BY d) r FROM t) WHERE r = 1 | ORDER BY d;
          SELECT id FROM t WHERE id IN (SELECT lead(id) OVER (ORDER BY d) FROM t)        | ORDER BY d;
          SELECT first(id) OVER (PARTITION BY k) FROM t                | BY k, but has no ORDER BY
          SELECT collect_list(id) OVER () FROM t                       | has no ORDER BY
          SELECT id FROM t LIMIT 3                                     | LIMIT without ORDER BY
          SELECT any_value(id) OVER (PARTITION BY k) FROM t            | has no ORDER BY
          SELECT max_by(id, d) OVER (PARTITION BY k) FROM t            | has no ORDER BY
          SELECT id FROM t TABLESAMPLE (10 PERCENT)                    | TABLESAMPLE
          SELECT rand() FROM t                                         | varies by run
          SELECT now() FROM t                                          | varies by run
          """)
  void namesWhatLeavesTheAnswerOpen(String sql, String reason) {
    assertThat(reasons(sql)).singleElement().asString().contains(reason);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT row_number() OVER (PARTITION BY k ORDER BY d, id) FROM t",
        "SELECT rank() OVER (ORDER BY d), cume_dist() OVER (ORDER BY d) FROM t",
        "SELECT sum(id) OVER (ORDER BY d), max(id) OVER (PARTITION BY k) FROM t",
        "SELECT lag(id) OVER (ORDER BY d) FROM t WHERE id < 3",
        "SELECT id FROM t ORDER BY id LIMIT 3",
        ", s AS (SELECT id FROM t ORDER BY id) SELECT * FROM s LIMIT 3",
        "SELECT current_date() FROM t"
      })
  void findsNothingWhenTiesAreAbsentOrCannotShow(String sql) {
    assertThat(reasons(sql)).isEmpty();
  }

  private static List<String> reasons(String sql) {
    SparkSession spark = Sessions.shared().stock();
    String table = "WITH t AS (SELECT id, id % 2 AS k, id % 3 AS d FROM range(12)) ";
    return OpenAnswer.reasons(spark, spark.sql(table + sql).queryExecution().analyzed());
  }
}
