package dev.mullion.compare;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.testing.Sessions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CompareCommandTest {
  private static final String LAG = "SELECT id, lag(id) OVER (PARTITION BY k ORDER BY id) p FROM t";

  private final SparkSession spark = Sessions.isolated().mullion();
  @TempDir Path folder;

  private record Run(int status, String out, String err) {
    void assertError(String message) {
      assertThat(status).isEqualTo(1);
      assertThat(out).isEmpty();
      assertThat(err.lines().reduce((first, last) -> last).orElseThrow())
          .startsWith("error: ")
          .contains(message);
    }
  }

  @ParameterizedTest
  @Tag("smoke")
  @ValueSource(strings = {"parquet", "orc", "csv", "json"})
  void comparesAQueryOverFiles(String format) throws IOException {
    String path = folder.resolve("day=1").toString();
    spark
        .range(50)
        .selectExpr("id", "id % 3 k")
        .write()
        .option("header", true)
        .format(format)
        .save(path);

    Run run = compare(LAG, "t=" + path, "--plan");

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.out())
        .contains("agree: 50 rows, identical", "largest task", "rewritten", "MullionWindow")
        .doesNotContain("open answer");
    assertThat(run.err()).contains("checking with Mullion off", "timing, 1 run each way");
  }

  @Test
  void printsJson() throws IOException {
    Run run =
        compare(
            "\uFEFF-- A comment.\r\n" + LAG + "; -- Another.\r\n",
            table(),
            "--json",
            "--runs",
            "2");

    assertThat(run.status()).as(run.err()).isZero();
    JsonNode report = new ObjectMapper().readTree(run.out());
    assertThat(report.get("result").asText()).isEqualTo("identical");
    assertThat(report.get("rows").asLong()).isEqualTo(3);
    assertThat(report.at("/on/largestTaskSeconds").asDouble())
        .isPositive()
        .isLessThan(report.at("/on/seconds").asDouble());
    assertThat(report.get("decisions")).hasSize(1);
    assertThat(report.at("/decisions/0/outcome").asText()).isEqualTo("rewritten");
  }

  @Test
  void tellsADifferenceFromAnOpenAnswer() throws IOException {
    UDF1<Integer, Integer> fault = id -> enabled() ? -id : id;
    spark.udf().register("fault", fault, DataTypes.IntegerType);

    Run wrong = compare("SELECT fault(id) f, rank() OVER (ORDER BY k) r FROM t", table());
    Run open = compare("SELECT fault(id) f, row_number() OVER (ORDER BY k) r FROM t", table());

    assertThat(wrong.status()).isEqualTo(2);
    assertThat(wrong.out()).contains("DIFFER: other values in f");
    assertThat(open.status()).isEqualTo(3);
    assertThat(open.out()).contains("DIFFER", "rows tie on ORDER BY k");
  }

  @Test
  void countsAFailureWithMullionAloneAsADifference() throws IOException {
    UDF1<Integer, Integer> fault = id -> id / (enabled() ? 0 : 1);
    spark.udf().register("fault", fault, DataTypes.IntegerType);

    Run run = compare("SELECT fault(id) FROM t", table());

    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).contains("it fails with Mullion on");
  }

  @ParameterizedTest
  @Tag("smoke")
  @ValueSource(
      strings = {
        "INSERT INTO kept VALUES (2)",
        "WITH a AS (SELECT 2) INSERT INTO kept SELECT * FROM a",
        "FROM range(2) INSERT INTO kept SELECT id",
        "INSERT OVERWRITE kept VALUES (2), (3)",
        "SELECT 1; DROP TABLE kept",
        "DROP TABLE kept",
        "EXECUTE IMMEDIATE 'DROP TABLE kept'",
        "BEGIN DROP TABLE kept; END"
      })
  void neverWrites(String statement) throws IOException {
    spark.sql("CREATE TABLE kept USING parquet AS SELECT 1L AS id");
    try {
      Run run = compare(statement);

      run.assertError("query.sql: ");
      assertThat(run.err()).containsAnyOf("not a query", "PARSE_SYNTAX_ERROR");
      assertThat(spark.table("kept").count()).isEqualTo(1);
    } finally {
      spark.sql("DROP TABLE IF EXISTS kept");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SELEC 1                           | PARSE_SYNTAX_ERROR
          SELECT nope FROM t                | UNRESOLVED_COLUMN
          SELECT * FROM nope                | TABLE_OR_VIEW_NOT_FOUND
          SELECT raise_error('ouch') FROM t | ouch
          """)
  void namesTheFaultOfAQuery(String sql, String message) throws IOException {
    compare(sql, table()).assertError(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          missing.sql       | missing.sql: no such file
          t=missing.parquet | table t: [PATH_NOT_FOUND]
          --runs 0          | --runs takes a whole number from 1
          --runs            | --runs needs a value
          --fast            | unknown option --fast
          --option sep=;    | expected --option NAME.KEY=VALUE
          --format u=csv    | there is no u=PATH
          t=a.csv t=b.csv   | given twice for t
          """)
  void namesTheFaultOfAnArgument(String words, String message) throws IOException {
    compare(LAG, words.split(" ")).assertError(message);
  }

  @Test
  void namesTheFixForAMisreadFile() throws IOException {
    String semicolons = "t=" + Files.writeString(folder.resolve("t.csv"), "id;k\n1;2\n");
    String pretty =
        "t=" + Files.writeString(folder.resolve("t.json"), "{\n\"id\": 1,\n\"k\": 2\n}\n");
    String unnamed = "t=" + Files.writeString(folder.resolve("t.txt"), "1,2\n");

    compare(LAG, semicolons).assertError("read as one column, 'id;k'");
    compare(LAG, pretty).assertError("--option t.multiLine=true");
    compare(LAG, unnamed).assertError("--format t=");

    assertThat(
            List.of(
                compare(LAG, semicolons, "--option", "t.sep=;"),
                compare(LAG, pretty, "--option", "t.multiLine=true"),
                compare(
                    LAG,
                    unnamed,
                    "--format",
                    "t=csv",
                    "--option",
                    "t.HEADER=false",
                    "--schema",
                    "t=id INT, k INT")))
        .allSatisfy(run -> assertThat(run.out()).contains("agree: 1 row,"));
  }

  @Test
  void printsHelp() throws IOException {
    assertThat(compare("", "--help")).isEqualTo(new Run(0, Arguments.HELP, ""));
  }

  @Test
  void tracesADifferenceToRegroupedSums() throws IOException {
    Run run =
        compare(
            "SELECT id, string(sum(id / 7D) OVER (ORDER BY id ROWS 199 PRECEDING)) FROM range(900)");

    assertThat(run.status()).as(run.out()).isEqualTo(3);
    assertThat(run.out()).contains("identical with spark.mullion.strictFloat=true");
  }

  @Test
  void goesOnIfTheSearchForTiesFails() throws IOException {
    Run run =
        compare(
            """
            SELECT * FROM (SELECT k, lag(id) OVER (PARTITION BY k ORDER BY IF(k = 1, id, raise_error('no'))) FROM t)
            WHERE k = 1\
            """,
            table());

    assertThat(run.status()).as(run.err()).isZero();
    assertThat(run.err()).contains("could not look for tied rows");
  }

  @Test
  void refusesWhatIsNoSqlFile() throws IOException {
    Path latin = Files.writeString(folder.resolve("latin.sql"), "SELECT 'Zürich'", ISO_8859_1);

    compare(LAG, latin.toString()).assertError("latin.sql: not text in UTF-8");
    compare(LAG, folder.toString()).assertError("a table is given as NAME=PATH");
  }

  private static boolean enabled() {
    return SQLConf.get().getConfString("spark.mullion.enabled").equals("true");
  }

  private String table() throws IOException {
    return "t=" + Files.writeString(folder.resolve("table.csv"), "id,k\n1,1\n2,1\n3,2\n");
  }

  private Run compare(String sql, String... more) throws IOException {
    List<String> words = new ArrayList<>();
    words.add(Files.writeString(folder.resolve("query.sql"), sql).toString());
    words.addAll(List.of(more));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int status =
        new CompareCommand(new PrintStream(out, true, UTF_8), new PrintStream(err, true, UTF_8))
            .run(words, () -> spark);
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }
}
