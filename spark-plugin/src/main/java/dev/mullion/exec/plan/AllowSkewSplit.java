package dev.mullion.exec.plan;

import dev.mullion.exec.node.BatchOperator;
import dev.mullion.exec.shuffle.MullionExchange;
import dev.mullion.exec.split.Skew;
import dev.mullion.exec.window.MullionWindow;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ValidateRequirements;
import scala.Option;

/**
 * Lets a window split its hot keys if nothing above it can tell. A split window gives up its
 * partitioning, and one key's rows leave from several tasks.
 */
final class AllowSkewSplit {

  private AllowSkewSplit() {}

  /** {@code adaptive} says that {@code plan} is a whole query; else it may be one stage of one. */
  static SparkPlan allowWhereUnseen(SparkPlan plan, boolean adaptive) {
    // Spark turns this off to keep the partitioning of a plan that it caches.
    String mayChangeOutput =
        plan.conf().getConfString("spark.sql.adaptive.applyFinalStageShuffleOptimizations", "true");
    if (!Skew.canPay(plan) || !Boolean.parseBoolean(mayChangeOutput.trim())) {
      return plan;
    }
    List<MullionWindow> candidates = new ArrayList<>();
    findCandidates(plan, ParentRequirements.NONE, adaptive, candidates);
    SparkPlan result = plan;
    for (MullionWindow window : candidates) {
      SparkPlan tried = allow(result, window);
      result = ValidateRequirements.validate(tried) ? tried : result;
    }
    return result;
  }

  /** Upper windows come first, so that rewriting one leaves the rest as they are. */
  private static void findCandidates(
      SparkPlan node, ParentRequirements readers, boolean adaptive, List<MullionWindow> found) {
    if (node instanceof MullionWindow window
        && readers.cannotTellTasksOf(window)
        && isCandidate(window, adaptive)) {
      found.add(window);
    }
    ParentRequirements beneath = readers.beneath(node);
    Scala.<SparkPlan>list(node.children())
        .forEach(child -> findCandidates(child, beneath, adaptive, found));
  }

  private static boolean isCandidate(MullionWindow window, boolean adaptive) {
    // Without adaptive execution, finding skew takes a job of its own, so it must be likely.
    boolean statisticsPay =
        adaptive
            || (window.child() instanceof MullionExchange && window.isGlobal() && isLarge(window));
    return window.delivery() == MullionWindow.Delivery.BY_PARTITION
        && !window.hasTopK()
        && Skew.exchange(window.child()) != null
        && statisticsPay;
  }

  private static boolean isLarge(MullionWindow window) {
    return window
        .logicalLink()
        .exists(logical ->
            logical.stats().sizeInBytes().doubleValue()
                >= Skew.minBytes(Settings.of(window.conf())));
  }

  /** Aggregates and windows get the exchange that they did not need above a single partition. */
  @SuppressWarnings("ReferenceEquality") // An equal window may stand beneath other operators.
  private static SparkPlan allow(SparkPlan plan, MullionWindow window) {
    boolean mayAddExchange = window.isGlobal() && isLarge(window);
    return Plans.transformUp(
        plan,
        node -> {
          if (node == window) {
            return window.delivering(MullionWindow.Delivery.MAY_SPLIT);
          } else if (mayAddExchange
              && (node instanceof BaseAggregateExec || node instanceof BatchOperator)) {
            Distribution required = node.requiredChildDistribution().head();
            return Plans.mapChildren(
                node,
                child ->
                    child.outputPartitioning().satisfies(required)
                        ? child
                        : exchange(required, child));
          }
          return node;
        });
  }

  private static SparkPlan exchange(Distribution required, SparkPlan child) {
    int partitions =
        required.requiredNumPartitions().isDefined()
            ? (Integer) required.requiredNumPartitions().get()
            : child.conf().numShufflePartitions();
    return new MullionExchange(
        required.createPartitioning(partitions),
        ENSURE_REQUIREMENTS$.MODULE$,
        Option.empty(),
        child);
  }
}
