package dev.mullion.answers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.rules.Rewrite;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.group.AggregateScope;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Resources;
import dev.mullion.testing.Sessions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import scala.Function1;
import scala.runtime.BoxedUnit;

/** The files with which Spark tests its own windows, from the tests jar of the line under test. */
class SparkSqlFilesTest {
  private static final Pattern OVER = Pattern.compile("(?i)\\bover\\b|v_window");
  private static final Pattern GROUPS = Pattern.compile("(?i)group\\s+by|distinct");
  private static final Pattern QUERY = Pattern.compile("(?i)\\(*\\s*(select|with)\\b");

  /** Of stock's refusals in these files, Mullion lifts one on purpose: the moving median. */
  private static boolean isLifted(String statement, Outcome stock, Outcome ours) {
    return stock.errorClass().equals("INVALID_WINDOW_SPEC_FOR_AGGREGATION_FUNC")
        && statement.contains("median(")
        && !statement.contains("percentile_")
        && !ours.failed();
  }

  @ParameterizedTest
  @CsvSource({
    "window.sql, 0, 52",
    "window-with-aggregates.sql, 3, 9",
    "postgreSQL/window_part1.sql, 0, 35",
    "postgreSQL/window_part2.sql, 0, 24",
    "postgreSQL/window_part3.sql, 0, 8",
    "postgreSQL/window_part4.sql, 0, 38",
    "percentiles.sql, 0, 3",
    "qualify.sql, 3, 5",
    "counter-diff.sql, 3, 39",
    "typeCoercion/native/windowFrameCoercion.sql, 0, 20"
  })
  void everyWindowStatementGivesStocksOutcomeOnOurOperator(
      String file, int sinceSpark4Minor, int plansOnLatest) {
    assumeTrue(Sessions.sparkAtLeast(4, sinceSpark4Minor));
    List<String> statements = statements(file);
    Sessions sessions = Sessions.isolated();
    if (statements.stream().anyMatch(statement -> statement.contains("tenk1"))) {
      sessions.onBoth(SparkSqlFilesTest::prepare);
    }
    List<String> faults = new ArrayList<>();
    int windowPlans = 0;
    for (String statement : statements) {
      if (QUERY.matcher(statement).lookingAt() && !OVER.matcher(statement).find()) {
        continue;
      }
      Query query = Query.sql(statement).on(sessions);
      Outcome stock = query.runStock();
      Outcome ours = query.runMullion();
      if (!isLifted(statement, stock, ours)) {
        Optional<String> difference = query.difference(stock, ours);
        difference.ifPresent(text -> faults.add(statement + "\n" + text + "\n"));
      }
      if (stock.executed() != null && stock.plan().count(Plan.STOCK_WINDOW) > 0) {
        windowPlans++;
        if (ours.executed() == null
            || ours.plan().count(Plan.STOCK_WINDOW) > 0
            || ours.plan().count(Plan.WINDOW) == 0) {
          faults.add(statement + "\nwas left to stock's operator\n");
        }
      }
    }
    assertThat(faults).isEmpty();
    // A set-up that failed in both sessions would void the statements after it.
    assertThat(windowPlans).isGreaterThanOrEqualTo(Sessions.sparkAtLeast(4, 3) ? plansOnLatest : 1);
  }

  /** Has Mullion take every GROUP BY with keys, whether or not it stands beside a window. */
  public static final class EveryAggregate implements Function1<SparkSessionExtensions, BoxedUnit> {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
      extensions.injectPlannerStrategy(session ->
          new SparkStrategy() {
            @Override
            public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
              AggregateScope.markBeneath(plan, Rewrite.AGGREGATE_BENEATH_WINDOW);
              return Scala.seq(List.of());
            }
          });
      return BoxedUnit.UNIT;
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "group-by.sql",
        "group-by-alias.sql",
        "group-by-all.sql",
        "group-by-all-duckdb.sql",
        "group-by-all-mosha.sql",
        "group-by-filter.sql",
        "group-by-ordinal.sql",
        "group-analytics.sql",
        "grouping_set.sql",
        "listagg.sql",
        "having.sql"
      })
  void everyGroupByStatementGivesStocksOutcome(String file) {
    assumeTrue(Sessions.sparkAtLeast(4, 3));
    Sessions sessions =
        Sessions.withExtensions(EveryAggregate.class.getName() + "," + Sessions.EXTENSION, "");
    List<String> faults = new ArrayList<>();
    int onOurs = 0;
    for (String statement : statements(file)) {
      if (QUERY.matcher(statement).lookingAt() && !GROUPS.matcher(statement).find()) {
        continue;
      }
      Query query = Query.sql(statement).on(sessions);
      Outcome ours = query.runMullion();
      query
          .difference(query.runStock(), ours)
          .ifPresent(text -> faults.add(statement + "\n" + text + "\n"));
      onOurs += ours.executed() != null && ours.plan().count(Plan.AGGREGATE) > 0 ? 1 : 0;
    }
    assertThat(faults).isEmpty();
    assertThat(onOurs).isGreaterThanOrEqualTo(3);
  }

  private static List<String> statements(String file) {
    String text = Resources.text("sql-tests/inputs/" + file).replaceAll("(?m)^\\s*--.*$", "");
    return Arrays.stream(text.split("(?m);\\s*(--.*)?$"))
        .map(String::strip)
        .filter(statement -> !statement.isEmpty())
        .toList();
  }

  /** The table that Spark's own runner provides. */
  private static void prepare(SparkSession session) {
    session
        .read()
        .option("delimiter", "\t")
        .schema(
            """
            unique1 int, unique2 int, two int, four int, ten int, twenty int, hundred int,
            thousand int, twothousand int, fivethous int, tenthous int, odd int, even int,
            stringu1 string, stringu2 string, string4 string\
            """)
        .csv(Resources.url("test-data/postgresql/tenk.data").toString())
        .localCheckpoint()
        .createOrReplaceTempView("tenk1");
  }
}
