package dev.mullion.exec.plan;

import dev.mullion.exec.node.RowOrderUse;
import dev.mullion.exec.split.Repeatability;
import dev.mullion.exec.window.MullionWindow;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/**
 * What the operators above a node can tell of how its rows are laid out. Copies of a plan that
 * Spark shares must be judged alike, or they stop being equal and each is computed.
 *
 * @param seeOrder whether one of them depends on the order of the rows
 * @param sortPartitions whether a SORT BY would order all rows of a single partition
 * @param groupFiles whether the parent is a write, which has its rows sorted into files
 */
record ParentRequirements(
    boolean seeOrder, boolean sortPartitions, boolean groupFiles, boolean broadcast) {
  static final ParentRequirements NONE = new ParentRequirements(false, false, false, false);

  /** Whether one key's rows may leave the window from several tasks. */
  boolean cannotTellTasksOf(MullionWindow window) {
    return !seeOrder
        && !(sortPartitions && window.isGlobal())
        && !window.logicalLink().exists(logical -> UserRepartitionTag.isSet(logical, broadcast));
  }

  /** The readers of the node's children. */
  ParentRequirements beneath(SparkPlan node) {
    if (node instanceof BroadcastExchangeLike) {
      // Partition pruning plans its copy of this input with nothing above it.
      return new ParentRequirements(false, false, false, true);
    }
    boolean sorts =
        node instanceof SortExec sort
            && !sort.global()
            && !groupFiles
            && node.logicalLink().exists(logical -> logical instanceof Sort);
    return new ParentRequirements(
        seeOrder || seesRowOrder(node),
        sorts || (sortPartitions && !(node instanceof ShuffleExchangeLike)),
        node instanceof WriteFilesExec write
            && write.child() instanceof SortExec sort
            && (write.bucketSpec().isDefined()
                || sort.sortOrder().size() <= write.partitionColumns().size()),
        broadcast);
  }

  /** Whether the operator could tell that a key's rows come from several tasks. */
  private static boolean seesRowOrder(SparkPlan node) {
    if (node instanceof ShuffleExchangeLike shuffle
        && !(shuffle.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$)) {
      // A user's repartition keeps the order of each map task's rows, unless it deals them out.
      // Spark shares a nondeterministic view through one, and its other readers are not known here.
      return !(node.outputPartitioning() instanceof RoundRobinPartitioning)
          || Repeatability.isRandom(node);
    }
    return switch (RowOrderUse.of(node)) {
      // One merges tasks, and the other observes any aggregate of each task's rows.
      case KEEPS -> node instanceof CoalesceExec || node instanceof CollectMetricsExec;
      case IGNORES, BREAKS_TIES -> false;
      case FOLLOWS, NUMBERS_ROWS, STOPS_EARLY, UNKNOWN -> true;
    };
  }
}
