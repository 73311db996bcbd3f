package dev.mullion.exec.plan;

import dev.mullion.exec.catalog.Functions;
import dev.mullion.exec.node.MullionPlan;
import dev.mullion.exec.window.MullionResult;
import dev.mullion.rules.Settings;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.execution.ColumnarRule;
import org.apache.spark.sql.execution.SparkPlan;

/** Everything that Mullion adds to a session. */
public final class Injections {
  private Injections() {}

  public static void into(SparkSessionExtensions extensions) {
    Settings.register();
    extensions.injectPlannerStrategy(session -> new WindowStrategy());
    extensions.injectPlannerStrategy(session -> new AggregateStrategy());
    // Adaptive execution runs the first of these on whole plans, and the second on each stage.
    // Without it, only the second runs.
    extensions.injectQueryStagePrepRule(session -> rule(plan -> prepare(plan, true)));
    extensions.injectColumnar(session ->
        new ColumnarRule() {
          @Override
          public Rule<SparkPlan> preColumnarTransitions() {
            return rule(plan -> prepare(plan, false));
          }

          @Override
          public Rule<SparkPlan> postColumnarTransitions() {
            return rule(plan ->
                MullionResult.above(
                    InsertTransitions.insert(
                        PushDownRowLimits.pushDown(
                            StreamAdjacentKeys.whereKeysAreAdjacent(plan)))));
          }
        });
    Functions.injectInto(extensions);
  }

  private static SparkPlan prepare(SparkPlan plan, boolean adaptive) {
    SparkPlan shuffled =
        ShuffleOnceForOrderBy.wherePossible(
            ShareExchangesWithJoin.wherePossible(ReplaceExchanges.swap(plan)));
    SparkPlan delivered =
        AllowSkewSplit.allowWhereUnseen(UseWindowOrdering.deliverWhereUsed(shuffled), adaptive);
    return adaptive ? LookUpTotals.whereUnseen(delivered) : delivered;
  }

  private static Rule<SparkPlan> rule(UnaryOperator<SparkPlan> rewrite) {
    return new Rule<>() {
      @Override
      public SparkPlan apply(SparkPlan plan) {
        return plan.exists(node -> node instanceof MullionPlan) ? rewrite.apply(plan) : plan;
      }
    };
  }
}
