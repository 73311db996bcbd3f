package dev.mullion.exec.plan;

import dev.mullion.exec.shuffle.MullionExchange;
import dev.mullion.exec.split.Skew;
import dev.mullion.exec.window.MullionWindow;
import dev.mullion.rules.Rewrite;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.jspecify.annotations.Nullable;

/**
 * An ORDER BY that a window's own order satisfies needs no shuffle and sort of its own, if the
 * window's shuffle is by ranges of its keys. Finding those ranges reads the input once more, so
 * this is done only where that is cheap beside sorting it: for a columnar scan with no filter.
 */
final class ShuffleOnceForOrderBy {
  private ShuffleOnceForOrderBy() {}

  static SparkPlan wherePossible(SparkPlan plan) {
    if (Settings.disabledRewrites(plan.conf()).contains(Rewrite.ORDER_BY_WINDOW_KEYS)) {
      return plan;
    }
    return Plans.transformUpIfValid(plan, ShuffleOnceForOrderBy::rewrite);
  }

  private static SparkPlan rewrite(SparkPlan node) {
    if (!(node instanceof SortExec sort && sort.global())) {
      return node;
    }
    // When adaptive execution plans again, it finds the rows in ranges already, and adds no
    // shuffle.
    SparkPlan input =
        sort.child() instanceof ShuffleExchangeExec shuffle
                && shuffle.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
            ? shuffle.child()
            : sort.child();
    SparkPlan sorted = sorted(input, sort.sortOrder().size());
    return sorted != null && SortOrder.orderingSatisfies(sorted.outputOrdering(), sort.sortOrder())
        ? sorted
        : node;
  }

  private static @Nullable SparkPlan sorted(SparkPlan node, int sortKeys) {
    if (node instanceof ProjectExec project
        && project.projectList().forall(c -> ((Expression) c).deterministic())) {
      SparkPlan below = sorted(project.child(), sortKeys);
      return below == null ? null : Plans.mapChildren(project, child -> below);
    }
    // Spark keeps equal sort keys in one task, so a key may be split only if the order goes on
    // beyond it.
    if (!(node instanceof MullionWindow window
        && !window.isGlobal()
        && !window.hasTopK()
        && sortKeys > window.ascendingGroupKeys().size())) {
      return null;
    }
    SparkPlan input = inRanges(window.child(), window.ascendingGroupKeys());
    return input == null
        ? null
        : Plans.mapChildren(window.delivering(MullionWindow.Delivery.SORTED), child -> input);
  }

  private static @Nullable SparkPlan inRanges(SparkPlan input, List<SortOrder> keys) {
    if (input.outputPartitioning() instanceof RangePartitioning ranges) {
      return Skew.exchange(input) != null && Scala.list(ranges.ordering()).equals(keys)
          ? input
          : null;
    } else if (input instanceof MullionExchange exchange
        && exchange.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
        && keys.stream().allMatch(key -> StorageType.isPlainKey(key.dataType()))
        && FoldScanInput.isCheapToRead(exchange.child())) {
      return Plans.inPlaceOf(
          exchange,
          new MullionExchange(
              new RangePartitioning(Scala.seq(keys), exchange.numPartitions()),
              exchange.shuffleOrigin(),
              exchange.advisoryPartitionSize(),
              exchange.child()));
    }
    return null;
  }
}
