package dev.mullion.exec.node;

import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.stack.TieOrder;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.command.DataWritingCommandExec;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.v2.V2TableWriteExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.python.AttachDistributedSequenceExec;
import org.apache.spark.sql.execution.python.EvalPythonExec;

/** What an operator makes of the order in which its rows arrive. */
public enum RowOrderUse {
  /** It works row by row, and its output is in the same order. */
  KEEPS,
  /** It gives the same rows for any order, in an order of its own. */
  IGNORES,
  /** The order decides only among rows that tie on its sort keys. */
  BREAKS_TIES,
  /** Its result depends on the order, and is the same for the same order. */
  FOLLOWS,
  /** It numbers or samples the rows by their positions. */
  NUMBERS_ROWS,
  /** It reads only the first rows. */
  STOPS_EARLY,
  /** Any other way, as a floating sum does, or any operator that is not listed here. */
  UNKNOWN;

  private static final List<Class<?>> ROW_BY_ROW =
      List.of(
          ProjectExec.class,
          FilterExec.class,
          GenerateExec.class,
          ExpandExec.class,
          UnionExec.class,
          CoalesceExec.class,
          CollectMetricsExec.class,
          EvalPythonExec.class,
          BroadcastHashJoinExec.class,
          BroadcastNestedLoopJoinExec.class,
          WholeStageCodegenExec.class,
          InputAdapter.class,
          ColumnarToRowExec.class,
          RowToColumnarExec.class,
          AQEShuffleReadExec.class);

  private static final List<Class<?>> ORDER_BLIND =
      List.of(
          SortExec.class,
          Exchange.class,
          BaseJoinExec.class,
          WriteFilesExec.class,
          DataWritingCommandExec.class,
          V2TableWriteExec.class);

  public static RowOrderUse of(SparkPlan node) {
    if (node instanceof SampleExec
        || node instanceof AttachDistributedSequenceExec
        || !node.expressions().forall(Expression::deterministic)) {
      return NUMBERS_ROWS;
    } else if (ORDER_BLIND.stream().anyMatch(type -> type.isInstance(node))
        && ROW_BY_ROW.stream().noneMatch(type -> type.isInstance(node))) {
      return IGNORES;
    } else if (node instanceof MullionPlan own) {
      return own.rowOrderUse();
    } else if (node instanceof BaseAggregateExec aggregate) {
      return TieOrder.areCommutative(Scala.list(aggregate.aggregateExpressions()))
          ? IGNORES
          : UNKNOWN;
    } else if (node instanceof TakeOrderedAndProjectExec) {
      return BREAKS_TIES;
    } else if (node instanceof LimitExec) {
      return STOPS_EARLY;
    }
    return ROW_BY_ROW.stream().anyMatch(type -> type.isInstance(node)) ? KEEPS : UNKNOWN;
  }
}
