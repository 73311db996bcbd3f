package dev.mullion.exec.plan;

import dev.mullion.exec.node.BatchOperator;
import dev.mullion.exec.shuffle.MullionExchange;
import dev.mullion.exec.split.Repeatability;
import dev.mullion.exec.topk.MullionTopK;
import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/** Swaps the exchange that Spark put beneath one of our windows for ours. */
final class ReplaceExchanges {
  /** The exchanges that no window of ours reads. */
  private final List<SparkPlan> others = new ArrayList<>();

  private ReplaceExchanges() {}

  static SparkPlan swap(SparkPlan plan) {
    ReplaceExchanges exchanges = new ReplaceExchanges();
    exchanges.noteOthers(plan, false);
    return Plans.transformDown(
        plan,
        node ->
            node instanceof BatchOperator ? Plans.mapChildren(node, exchanges::swapInput) : node);
  }

  private void noteOthers(SparkPlan node, boolean windowReadsIt) {
    if (node instanceof ShuffleExchangeExec && !windowReadsIt) {
      others.add(node);
    }
    boolean feedsWindow =
        node instanceof BatchOperator || (windowReadsIt && node instanceof MullionTopK);
    Scala.<SparkPlan>list(node.children()).forEach(child -> noteOthers(child, feedsWindow));
  }

  /**
   * Spark runs equal exchanges once. That saves computing their input again, and it is how the
   * readers of a nondeterministic view, in subqueries too, see the same rows.
   */
  private boolean mayBeShared(ShuffleExchangeExec exchange) {
    return (!(exchange.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$)
            && Repeatability.isRandom(exchange))
        || (exchange.conf().exchangeReuseEnabled()
            && others.stream().anyMatch(exchange::sameResult));
  }

  private SparkPlan swapInput(SparkPlan input) {
    if (input instanceof MullionTopK topK
        && (topK.child() instanceof ShuffleExchangeLike
            || topK.child() instanceof ShuffleQueryStageExec)) {
      // The user's own repartition has already moved the rows that it was to hold back.
      return swapInput(topK.child());
    }
    if (input instanceof ShuffleExchangeExec exchange
        && (exchange.outputPartitioning().getClass() == HashPartitioning.class
            || exchange.outputPartitioning() instanceof SinglePartition$)
        && !mayBeShared(exchange)) {
      return Plans.inPlaceOf(
          exchange,
          new MullionExchange(
              exchange.outputPartitioning(),
              exchange.shuffleOrigin(),
              exchange.advisoryPartitionSize(),
              exchange.child()));
    }
    return input;
  }
}
