package dev.mullion.compare;

import dev.mullion.compare.Report.Decision;
import dev.mullion.compare.Report.Times;
import dev.mullion.rules.Settings;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.StructField;

/** Runs one query with Mullion off and on. The runs that check it also warm it up for timing. */
final class Comparison {
  private static final double DOUBLE_ROUNDING = 1e-9;
  private static final double FLOAT_ROUNDING = 1e-6;

  private final SparkSession spark;
  private final QueryFile query;
  private final Arguments arguments;
  private final PrintStream progress;

  Comparison(SparkSession spark, QueryFile query, Arguments arguments, PrintStream progress) {
    this.spark = spark;
    this.query = query;
    this.arguments = arguments;
    this.progress = progress;
  }

  Report run() {
    String name = query.path().toString();
    LogicalPlan analyzed = query.analyze(spark);
    step("checking with Mullion off");
    Fingerprint expected = Fingerprint.of(plan(false));
    List<String> open = new ArrayList<>(openReasons(analyzed));

    long lastDecision =
        spark.sql("SELECT coalesce(max(id), -1) FROM mullion_decisions()").head().getLong(0);
    step("checking with Mullion on");
    Dataset<Row> checked = plan(true);
    Fingerprint actual;
    try {
      actual = Fingerprint.of(checked);
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      if (arguments.verbose) {
        e.printStackTrace(progress);
      }
      Agreement failed =
          Agreement.different("it fails with Mullion on: " + CompareException.oneLine(e));
      return new Report(
          name, expected.rows(), failed, List.of(), null, decisionsAfter(lastDecision), null);
    }
    List<Decision> decisions = decisionsAfter(lastDecision);
    Agreement agreement = expected.compare(actual, Comparison::allowedRounding);
    if (!agreement.holds() && open.isEmpty() && isIdenticalWithStrictFloat(expected)) {
      open.add(
          "it is identical with "
              + Settings.STRICT_FLOAT.key()
              + "=true, so it derives from floating sums that are added in another order");
    }
    String plan = arguments.plan ? finalPlan(checked) : null;
    return new Report(name, expected.rows(), agreement, open, time(), decisions, plan);
  }

  private List<String> openReasons(LogicalPlan analyzed) {
    step("looking for tied rows");
    try {
      return OpenAnswer.reasons(spark, analyzed);
    } catch (Exception e) {
      // The search also reads rows that the query's filters discard.
      step("could not look for tied rows: " + CompareException.oneLine(e));
      return List.of();
    }
  }

  private boolean isIdenticalWithStrictFloat(Fingerprint expected) {
    String key = Settings.STRICT_FLOAT.key();
    String before = spark.conf().get(key);
    step("checking with strict floating point");
    spark.conf().set(key, true);
    try {
      return expected.compare(Fingerprint.of(plan(true)), column -> 0).holds();
    } finally {
      spark.conf().set(key, before);
    }
  }

  private Times time() {
    step("timing, " + arguments.runs + (arguments.runs == 1 ? " run" : " runs") + " each way");
    Timing off = Timing.of(plan(false));
    Timing on = Timing.of(plan(true));
    for (int run = 1; run < arguments.runs; run++) {
      off = off.best(Timing.of(plan(false)));
      on = on.best(Timing.of(plan(true)));
    }
    return new Times(off, on);
  }

  private Dataset<Row> plan(boolean enabled) {
    spark.conf().set(Settings.ENABLED.key(), enabled);
    return spark.sql(query.sql());
  }

  private void step(String action) {
    progress.println(query.path().getFileName() + ": " + action);
  }

  private List<Decision> decisionsAfter(long id) {
    // Adaptive execution may plan a window more than once.
    return spark
        .sql("SELECT outcome, `window`, detail FROM mullion_decisions() WHERE id > " + id)
        .collectAsList()
        .stream()
        .map(row -> new Decision(row.getString(0), row.getString(1), row.getString(2)))
        .distinct()
        .toList();
  }

  private static String finalPlan(Dataset<Row> executed) {
    SparkPlan plan = executed.queryExecution().executedPlan();
    return (plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.executedPlan() : plan)
        .treeString();
  }

  private static double allowedRounding(StructField column) {
    if (column.dataType() instanceof DoubleType) {
      return DOUBLE_ROUNDING;
    }
    return column.dataType() instanceof FloatType ? FLOAT_ROUNDING : 0;
  }
}
