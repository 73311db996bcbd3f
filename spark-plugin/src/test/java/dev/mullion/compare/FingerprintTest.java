package dev.mullion.compare;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.compare.Agreement.Kind;
import dev.mullion.testing.Sessions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
  @Test
  @Tag("smoke")
  void ignoresOrderAndPartitioning() {
    String columns =
        "SELECT id, id / 7, string(id), binary(string(id)), id % 2 = 0, decimal(id) / 3,"
            + " cast(id AS DECIMAL(30, 3)), array(id, NULL), map(id, struct(id)), NULL,"
            + " make_interval(1, int(id)), timestamp_seconds(id)";
    assertThat(
            compare(
                columns + " FROM range(0, 500, 1, 7)", columns + " FROM range(499, -1, -1, 2)", 0))
        .isEqualTo(new Agreement(Kind.IDENTICAL, "identical"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          SELECT 1 a, int(NULL) b           | SELECT int(NULL) a, 1 b           | values in a, b
          SELECT 0D x                       | SELECT -0D x                      | values in x
          SELECT array(1, NULL) x           | SELECT array(NULL, 1) x           | values in x
          SELECT map(1, 'a') x              | SELECT map(1, 'b') x              | values in x
          SELECT struct(1.5, 'a') x         | SELECT struct(2.5, 'a') x         | values in x
          SELECT timestamp_micros(1) x      | SELECT timestamp_micros(2) x      | values in x
          SELECT 1234567890123456789012.5 x | SELECT 1234567890123456789012.6 x | values in x
          SELECT 1 x                        | SELECT 1L x                       | struct<x:bigint>
          VALUES (1)                        | VALUES (1), (1)                   | 2 rows in place
          VALUES (1), (1)                   | VALUES (2), (2)                   | values in col1
          VALUES (1, 'a'), (2, 'b')         | VALUES (1, 'b'), (2, 'a')         | on other rows
          """)
  void seesSmallDifferences(String expected, String actual, String detail) {
    Agreement agreement = compare(expected, actual, 0);
    assertThat(agreement.kind()).isEqualTo(Kind.DIFFERENT);
    assertThat(agreement.detail()).contains(detail);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          x * (1 + 1e-12)              | 1e-9 | ROUNDED
          x * (1 + 1e-12)              | 0    | DIFFERENT
          x * (1 + 1e-7)               | 1e-9 | DIFFERENT
          IF(id = 77, x * 1.001, x)    | 1e-9 | DIFFERENT
          IF(id = 77, NULL, x)         | 1e-9 | DIFFERENT
          IF(id = 0, double('NaN'), x) | 1e-9 | DIFFERENT
          (19999 - id) / 7D            | 1e-9 | DIFFERENT
          """)
  void allowsRoundingAndNothingMore(String changed, double allowed, Kind kind) {
    String input = " FROM (SELECT id, id / 7D AS x FROM range(20000))";
    assertThat(
            compare("SELECT id, x" + input, "SELECT id, " + changed + " AS x" + input, allowed)
                .kind())
        .isEqualTo(kind);
  }

  @Test
  void anEqualTotalIsNoRounding() {
    assertThat(compare("VALUES (1D), (3D)", "VALUES (2D), (2D)", 1e-9).kind())
        .isEqualTo(Kind.DIFFERENT);
  }

  private static Agreement compare(String expected, String actual, double allowed) {
    return fingerprint(expected).compare(fingerprint(actual), column -> allowed);
  }

  private static Fingerprint fingerprint(String sql) {
    return Fingerprint.of(Sessions.shared().stock().sql(sql));
  }
}
