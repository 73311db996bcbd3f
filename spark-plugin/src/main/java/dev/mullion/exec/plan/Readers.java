package dev.mullion.exec.plan;

import dev.mullion.exec.compat.MullionPlan;
import dev.mullion.exec.window.Repeatability;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.stack.TieOrder;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.v2.V2TableWriteExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;

/**
 * What the operators above a node can tell of how its rows are laid out. Copies of a plan that
 * Spark shares must be judged alike, or they stop being equal and each is computed.
 *
 * @param seeOrder whether one of them depends on the order of the rows
 * @param sortPartitions whether a SORT BY would order all rows of a single partition
 * @param groupFiles whether the parent is a write, which has its rows sorted into files
 */
record Readers(boolean seeOrder, boolean sortPartitions, boolean groupFiles, boolean broadcast) {
  static final Readers NONE = new Readers(false, false, false, false);

  private static final List<Class<?>> ORDER_BLIND =
      List.of(
          MullionPlan.class,
          ProjectExec.class,
          FilterExec.class,
          GenerateExec.class,
          ExpandExec.class,
          UnionExec.class,
          SortExec.class,
          Exchange.class,
          BaseJoinExec.class,
          EvalPythonExec.class,
          TakeOrderedAndProjectExec.class,
          WriteFilesExec.class,
          DataWritingCommandExec.class,
          V2TableWriteExec.class);

  /** The readers of the node's children. */
  Readers beneath(SparkPlan node) {
    if (node instanceof BroadcastExchangeLike) {
      // Partition pruning plans its copy of this input with nothing above it.
      return new Readers(false, false, false, true);
    }
    boolean sorts =
        node instanceof SortExec sort
            && !sort.global()
            && !groupFiles
            && node.logicalLink().exists(logical -> logical instanceof Sort);
    return new Readers(
        seeOrder || seesRowOrder(node),
        sorts || (sortPartitions && !(node instanceof ShuffleExchangeLike)),
        node instanceof WriteFilesExec write
            && write.child() instanceof SortExec sort
            && (write.bucketSpec().isDefined()
                || sort.sortOrder().size() <= write.partitionColumns().size()),
        broadcast);
  }

  /** True for every operator that is not known to treat its rows as a bag. */
  private static boolean seesRowOrder(SparkPlan node) {
    if (!Scala.<Expression>list(node.expressions()).stream().allMatch(Expression::deterministic)) {
      return true;
    } else if (node instanceof BaseAggregateExec aggregate) {
      return !TieOrder.areCommutative(Scala.list(aggregate.aggregateExpressions()));
    } else if (node instanceof ShuffleExchangeLike shuffle
        && !(shuffle.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$)) {
      // A user's repartition keeps the order of each map task's rows, unless it deals them out.
      // Spark shares a nondeterministic view through one, and its other readers are not known here.
      return !(node.outputPartitioning() instanceof RoundRobinPartitioning)
          || Repeatability.isRandom(node);
    }
    return ORDER_BLIND.stream().noneMatch(type -> type.isInstance(node));
  }
}
