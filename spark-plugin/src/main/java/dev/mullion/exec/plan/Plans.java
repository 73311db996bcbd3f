package dev.mullion.exec.plan;

import dev.mullion.rules.compat.Scala;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ValidateRequirements;

/** Rewriting physical plans from Java. */
final class Plans {
  private Plans() {}

  static SparkPlan mapChildren(SparkPlan node, UnaryOperator<SparkPlan> rewrite) {
    return node.children().isEmpty()
        ? node
        : node.withNewChildren(
            Scala.seq(Scala.<SparkPlan>list(node.children()).stream().map(rewrite).toList()));
  }

  static SparkPlan transformUp(SparkPlan node, UnaryOperator<SparkPlan> rewrite) {
    return rewrite.apply(mapChildren(node, child -> transformUp(child, rewrite)));
  }

  /** Leaves the plan as it is if an operator would lose the partitioning or order that it needs. */
  static SparkPlan transformUpIfValid(SparkPlan plan, UnaryOperator<SparkPlan> rewrite) {
    SparkPlan rewritten = transformUp(plan, rewrite);
    return rewritten.fastEquals(plan) || !ValidateRequirements.validate(rewritten)
        ? plan
        : rewritten;
  }

  static SparkPlan transformDown(SparkPlan node, UnaryOperator<SparkPlan> rewrite) {
    return mapChildren(rewrite.apply(node), child -> transformDown(child, rewrite));
  }

  /** Adaptive execution finds a node's logical plan through its tags. */
  static SparkPlan inPlaceOf(SparkPlan old, SparkPlan replacement) {
    replacement.copyTagsFrom(old);
    return replacement;
  }
}
