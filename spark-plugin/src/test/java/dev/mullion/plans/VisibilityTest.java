package dev.mullion.plans;

import static dev.mullion.plans.Events.SESSIONS;
import static org.apache.spark.sql.functions.udaf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.io.IOException;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.python.PythonEvalType;
import org.apache.spark.api.python.SimplePythonFunction;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.python.UserDefinedPythonFunction;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user can see and set: EXPLAIN, metrics, decisions and settings. */
@Tag("smoke")
class VisibilityTest {
  private static final String SQL =
      """
      SELECT hash(id, before) FROM (SELECT id, rank() OVER w AS r, lag(v) OVER w AS before FROM t
        WINDOW w AS (PARTITION BY a ORDER BY o DESC)) WHERE r <= 2\
      """;

  @ParameterizedTest
  @ValueSource(strings = {"", "EXTENDED", "FORMATTED", "COST", "CODEGEN"})
  void explainNamesOurNodesKeysAndFunctions(String kind) {
    for (Mode mode : List.of(Mode.DEFAULTS, Mode.AQE_OFF)) {
      Outcome outcome =
          Query.sql("EXPLAIN " + kind + " " + SQL).on(SESSIONS).under(mode).runMullion();
      assertThat(outcome.error()).isNull();
      // Under AQE, no code is generated before the query runs.
      if (!kind.equals("CODEGEN") || mode == Mode.AQE_OFF) {
        assertThat(outcome.rows().get(0).getString(0))
            .contains(Plan.WINDOW, Plan.EXCHANGE, Plan.TOP_K)
            .containsPattern("(?s)MullionWindow.*a#\\d+.*o#\\d+L DESC")
            .containsPattern("(?s)MullionWindow.*lag\\(");
      }
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"DEFAULTS", "AQE_OFF"})
  void everyNodeHasJsonAndEqualsItsClone(Mode mode) throws IOException {
    Plan plan = Query.sql(SQL).on(SESSIONS).under(mode).assertSameAsStock().plan();
    for (SparkPlan node : plan.nodes()) {
      if (node.nodeName().startsWith("Mullion")) {
        JsonNode json = new ObjectMapper().readTree(node.toJSON());
        assertThat(json.get(0).get("class").asText()).isEqualTo(node.getClass().getName());
        assertThat(node.sameResult(node.clone())).as("%s", node).isTrue();
      }
    }
  }

  @Test
  void metricsTellThePathsApart() {
    Map<Mode, Outcome> outcomes =
        Query.sql("SELECT id, sum(v) OVER (PARTITION BY b ORDER BY id) FROM t")
            .on(SESSIONS)
            .assertSameAsStockInEveryMode();
    Plan plain = outcomes.get(Mode.DEFAULTS).plan();
    assertThat(plain.metric(Plan.WINDOW, "numOutputRows")).isEqualTo(Events.ROWS);
    assertThat(plain.metric(Plan.WINDOW, "peakMemory")).isPositive();
    assertThat(plain.metric(Plan.EXCHANGE, "dataSize")).isPositive();
    assertThat(List.of("spillSize", "numSlices", "numGeneralRows"))
        .allMatch(key -> plain.metric(Plan.WINDOW, key) == 0);
    assertThat(outcomes.get(Mode.TINY_SLICES).plan().metric(Plan.WINDOW, "numSlices")).isPositive();
    assertThat(outcomes.get(Mode.FORCED_SPILL).plan().metric(Plan.WINDOW, "spillSize"))
        .isPositive();
  }

  @Test
  void aFunctionWithNoKernelRunsInsideOurOperator() {
    Plan plan =
        Query.sql("SELECT id, approx_count_distinct(v) OVER (PARTITION BY b ORDER BY id) FROM t")
            .on(SESSIONS)
            .assertSameAsStock()
            .plan();
    assertThat(plan.metric(Plan.WINDOW, "numGeneralRows")).isEqualTo(Events.ROWS);
  }

  @Test
  void soDoesAUsersAggregator() {
    Sessions sessions =
        Sessions.isolated()
            .onBoth(session ->
                session.udf().register("spelled", udaf(new Spelling(), Encoders.STRING())));
    Query.sql(
            "SELECT id, spelled(string(id)) OVER (PARTITION BY id % 3 ORDER BY id ROWS 2 PRECEDING) FROM range(40)")
        .on(sessions)
        .assertSameAsStockInEveryMode()
        .values()
        .forEach(
            ours -> assertThat(ours.plan().metric(Plan.WINDOW, "numGeneralRows")).isEqualTo(40));
  }

  /** Joins its inputs in order. */
  private static final class Spelling extends Aggregator<String, String, String> {
    private static final long serialVersionUID = 1L;

    @Override
    public String zero() {
      return "";
    }

    @Override
    public String reduce(String sofar, String next) {
      return sofar + "," + next;
    }

    @Override
    public String merge(String earlier, String later) {
      return earlier + later;
    }

    @Override
    public String finish(String all) {
      return all;
    }

    @Override
    public Encoder<String> bufferEncoder() {
      return Encoders.STRING();
    }

    @Override
    public Encoder<String> outputEncoder() {
      return Encoders.STRING();
    }
  }

  @Test
  void aCallThatFoldsToAConstantKeepsItsNeighboursOnOurOperator() {
    Query.sql(
            "SELECT id, count(NULL) OVER w, rank() OVER w FROM t WINDOW w AS (PARTITION BY a ORDER BY o)")
        .on(SESSIONS)
        .assertSameAsStock();
  }

  @Test
  void aWindowWithNoCallLeftIsDeclinedWithItsReason() {
    Query query = Query.sql("SELECT id, count(NULL) OVER (PARTITION BY a) FROM t").on(SESSIONS);
    assertThat(query.difference(query.runStock(), query.runMullion())).isEmpty();
    assertThat(query.with("spark.mullion.failOnDecline", true).runMullion().error())
        .hasMessageContaining("it has no window function");
  }

  @Test
  void theSwitchActsAtOnce() {
    Query query = Query.sql(SQL).on(SESSIONS);
    Plan off = query.with("spark.mullion.enabled", false).runMullion().plan();
    assertThat(off.nodes()).noneMatch(node -> node.nodeName().startsWith("Mullion"));
    query.with("spark.mullion.enabled", true).assertSameAsStock();
  }

  @ParameterizedTest
  @CsvSource({
    "spark.mullion.enabled, ture, false",
    "spark.mullion.strictFloat, 1, true",
    "spark.mullion.failOnDecline, no, true",
    "spark.mullion.sliceRows, 0, whole number",
    "spark.mullion.sliceRows, many, whole number",
    "spark.mullion.spillBytes, -1, positive"
  })
  void aBadSettingIsNamedWithWhatItAccepts(String key, String value, String accepted) {
    Outcome outcome = Query.sql(SQL).on(SESSIONS).with(key, value).runMullion();
    assertThat(outcome.error()).hasMessageContainingAll(key, value, accepted);
  }

  @Test
  void decisionsBelongToTheirSession() {
    Sessions sessions = Sessions.isolated();
    assertThat(decisions(sessions.mullion())).isEmpty();
    Query.sql("SELECT ntile(2) OVER (ORDER BY id) FROM range(5)").on(sessions).assertSameAsStock();
    assertThat(decisions(sessions.mullion()))
        .singleElement()
        .satisfies(row -> {
          assertThat(row.<String>getAs("outcome")).isEqualTo("rewritten");
          assertThat(row.<String>getAs("window") + row.getAs("detail")).contains("ntile");
        });
  }

  /** The query is only planned, so it needs no Python. */
  @Test
  void aPandasWindowStaysWithSparkAndSaysWhy() throws ReflectiveOperationException {
    Sessions sessions = Sessions.isolated();
    SparkSession session = sessions.mullion();
    session.sessionState().udfRegistration().registerPython("pandas_mean", pandasAggregate());
    String sql =
        """
        SELECT pandas_mean(id) OVER w, lag(id) OVER w FROM range(9)
        WINDOW w AS (PARTITION BY id % 2 ORDER BY id)\
        """;
    Plan plan = new Plan(session.sql(sql).queryExecution().executedPlan());
    assertThat(plan.count(Plan.WINDOW)).isOne();
    assertThat(plan.nodes())
        .anyMatch(node -> node.nodeName().contains("Python") || node.nodeName().contains("Pandas"));
    assertThat(plan.shuffles()).isOne();
    assertThat(decisions(session))
        .filteredOn(row -> row.getAs("outcome").equals("declined"))
        .singleElement()
        .satisfies(row -> assertThat(row.<String>getAs("detail")).contains("Python UDF"));

    Query strict = Query.sql(sql).on(sessions).with("spark.mullion.failOnDecline", true);
    assertThat(strict.runMullion().error())
        .hasMessageContainingAll("Python UDF", "spark.mullion.failOnDecline");
  }

  /** The last arguments are for the Spark lines whose constructor has them. */
  private static UserDefinedPythonFunction pandasAggregate() throws ReflectiveOperationException {
    Object[] arguments = {
      "pandas_mean",
      new SimplePythonFunction(new byte[0], Map.of(), List.of(), "python3", "3", List.of(), null),
      DataTypes.DoubleType,
      PythonEvalType.SQL_GROUPED_AGG_PANDAS_UDF(),
      true,
      List.of(),
      List.of()
    };
    Constructor<?> constructor = UserDefinedPythonFunction.class.getConstructors()[0];
    return (UserDefinedPythonFunction)
        constructor.newInstance(Arrays.copyOf(arguments, constructor.getParameterCount()));
  }

  private static List<Row> decisions(SparkSession session) {
    return session.sql("SELECT * FROM mullion_decisions() ORDER BY id").collectAsList();
  }
}
