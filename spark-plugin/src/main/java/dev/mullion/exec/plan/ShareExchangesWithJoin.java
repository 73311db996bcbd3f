package dev.mullion.exec.plan;

import dev.mullion.exec.aggregate.MullionAggregate;
import dev.mullion.exec.topk.MullionTopK;
import dev.mullion.exec.window.MullionWindow;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ValidateRequirements;
import org.apache.spark.sql.execution.joins.ShuffledJoin;

/**
 * A join of two windows on their partition keys and more, such as this year's running total beside
 * last year's, finds its rows together already. Spark shuffles them again, in case those keys are
 * too few. Windows that share the exchange of an aggregate have enough keys or few rows, so they
 * are joined where they are.
 */
final class ShareExchangesWithJoin {
  private ShareExchangesWithJoin() {}

  static SparkPlan wherePossible(SparkPlan plan) {
    return Plans.transformUpIfValid(plan, ShareExchangesWithJoin::rewrite);
  }

  private static SparkPlan rewrite(SparkPlan node) {
    if (!(node instanceof ShuffledJoin)) {
      return node;
    }
    SparkPlan inPlace = Plans.mapChildren(node, ShareExchangesWithJoin::unshuffled);
    return !inPlace.fastEquals(node) && ValidateRequirements.validate(inPlace) ? inPlace : node;
  }

  private static SparkPlan unshuffled(SparkPlan side) {
    if (side instanceof SortExec) {
      return Plans.mapChildren(side, ShareExchangesWithJoin::unshuffled);
    }
    return side instanceof ShuffleExchangeExec shuffle
            && shuffle.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
            && beneathProjections(shuffle.child()) instanceof MullionWindow window
            && readsSharedExchange(window)
            && !window.logicalLink().exists(logical -> UserRepartitionTag.isSet(logical, false))
        ? shuffle.child()
        : side;
  }

  static boolean readsSharedExchange(MullionWindow window) {
    return beneathProjections(window.child()) instanceof MullionAggregate aggregate
        && aggregate.sharesExchange();
  }

  private static SparkPlan beneathProjections(SparkPlan node) {
    return node instanceof ProjectExec || node instanceof FilterExec || node instanceof MullionTopK
        ? beneathProjections(node.children().head())
        : node;
  }
}
