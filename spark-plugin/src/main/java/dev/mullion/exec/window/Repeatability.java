package dev.mullion.exec.window;

import dev.mullion.exec.shuffle.MullionExchange;
import dev.mullion.exec.topk.MullionTopK;
import dev.mullion.exec.transition.MullionColumns;
import dev.mullion.exec.transition.MullionRows;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.kernel.Layout;
import dev.mullion.rules.stack.TieOrder;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.expressions.CallMethodViaReflection;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.Invoke;
import org.apache.spark.sql.catalyst.expressions.objects.StaticInvoke;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.execution.BaseLimitExec;
import org.apache.spark.sql.execution.CoalesceExec;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.FileScan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;
import org.apache.spark.sql.execution.joins.BroadcastNestedLoopJoinExec;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ObjectType;
import org.jspecify.annotations.Nullable;

/**
 * What a task gives when it is run again. Only what is known to repeat counts as repeating: Spark
 * calls a database determinate, though it may give its rows in any order, and takes a user's word
 * for a function.
 */
public enum Repeatability {
  SAME_ORDER,
  SAME_ROWS,
  OTHER_ROWS;

  /** Operators whose output repeats as far as their input does. */
  private static final List<Class<?>> KEEP_ORDER =
      List.of(
          ProjectExec.class,
          FilterExec.class,
          GenerateExec.class,
          ExpandExec.class,
          UnionExec.class,
          CoalesceExec.class,
          CollectMetricsExec.class,
          BroadcastHashJoinExec.class,
          BroadcastNestedLoopJoinExec.class,
          WholeStageCodegenExec.class,
          InputAdapter.class,
          ColumnarToRowExec.class,
          RowToColumnarExec.class,
          AQEShuffleReadExec.class,
          MullionColumns.class,
          MullionTopK.class,
          MullionRows.class,
          MullionResult.class);

  /** Operators that repeat their rows, in an order that depends on fetches and spills. */
  private static final List<Class<?>> KEEP_ROWS =
      List.of(
          SortExec.class,
          SortMergeJoinExec.class,
          ShuffledHashJoinExec.class,
          CartesianProductExec.class);

  static Repeatability of(SparkPlan node) {
    SparkPlan inside = inside(node);
    if (inside != null) {
      return of(inside);
    } else if (node instanceof BroadcastExchangeLike) {
      // The driver has collected it, once.
      return SAME_ORDER;
    } else if (!node.expressions().forall(Repeatability::repeats)) {
      return OTHER_ROWS;
    } else if (node.children().isEmpty()) {
      return readsFixedRows(node) ? SAME_ORDER : OTHER_ROWS;
    } else if (node instanceof MullionWindow window) {
      return ofWindow(window);
    }
    Repeatability input =
        Collections.max(
            Scala.<SparkPlan>list(node.children()).stream().map(Repeatability::of).toList());
    if (KEEP_ORDER.stream().anyMatch(type -> type.isInstance(node))) {
      return input;
    } else if (node instanceof SampleExec || node instanceof BaseLimitExec) {
      return input == SAME_ORDER ? SAME_ORDER : OTHER_ROWS;
    }
    return input != OTHER_ROWS && keepsRows(node, input) ? SAME_ROWS : OTHER_ROWS;
  }

  /** Whether the plan has a nondeterministic expression. */
  public static boolean isRandom(SparkPlan node) {
    SparkPlan inside = node instanceof InMemoryTableScanExec ? null : inside(node);
    return inside != null
        ? isRandom(inside)
        : !node.expressions().forall(Expression::deterministic)
            || node.children().exists(Repeatability::isRandom);
  }

  /** The plan that a leaf stands for. A cache is computed again when its executor is lost. */
  private static @Nullable SparkPlan inside(SparkPlan node) {
    if (node instanceof QueryStageExec stage) {
      return stage.plan();
    } else if (node instanceof ReusedExchangeExec reused) {
      return reused.child();
    } else if (node instanceof AdaptiveSparkPlanExec adaptive) {
      return adaptive.executedPlan();
    }
    return node instanceof InMemoryTableScanExec scan ? scan.relation().cachedPlan() : null;
  }

  private static boolean readsFixedRows(SparkPlan leaf) {
    if (leaf instanceof FileSourceScanExec scan) {
      return skipsNoFile(new FileSourceOptions(scan.relation().options()));
    } else if (leaf instanceof BatchScanExec scan) {
      return scan.scan() instanceof FileScan
          ? skipsNoFile(leaf.conf())
          : scan.scan().getClass().getName().startsWith("org.apache.iceberg.");
    } else if (leaf instanceof RDDScanExec scan) {
      return scan.rdd().isCheckpointed() || scan.output().isEmpty();
    }
    return switch (leaf.getClass().getSimpleName()) {
      case "RangeExec", "LocalTableScanExec", "OneRowRelationExec", "EmptyRelationExec" -> true;
      case "HiveTableScanExec" -> skipsNoFile(leaf.conf());
      default -> false;
    };
  }

  /** A file that was skipped for a passing fault may be read by the next attempt. */
  private static boolean skipsNoFile(FileSourceOptions options) {
    return !options.ignoreCorruptFiles() && !options.ignoreMissingFiles();
  }

  private static boolean skipsNoFile(SQLConf conf) {
    return !conf.ignoreCorruptFiles() && !conf.ignoreMissingFiles();
  }

  private static boolean keepsRows(SparkPlan node, Repeatability input) {
    if (node instanceof ShuffleExchangeLike) {
      return !(node.outputPartitioning() instanceof RoundRobinPartitioning)
          || input == SAME_ORDER
          || node.conf().sortBeforeRepartition();
    } else if (node instanceof BaseAggregateExec aggregate) {
      // Of keys that are equal but differ, as collated strings can, the first one is kept.
      return TieOrder.areCommutative(Scala.list(aggregate.aggregateExpressions()))
          && aggregate
              .groupingExpressions()
              .forall(key -> Layout.isPlainKey(((Expression) key).dataType()));
    }
    return KEEP_ROWS.stream().anyMatch(type -> type.isInstance(node));
  }

  /** Our exchange delivers tied rows in the order in which they were written. */
  private static Repeatability ofWindow(MullionWindow window) {
    MullionExchange exchange = Skew.exchange(window.child());
    Repeatability input = of(exchange != null ? exchange.child() : window.child());
    if (input == SAME_ORDER) {
      // How many rows top-K lets through depends on memory, and decides the order of the keys.
      return exchange == null && !window.hasTopK() ? SAME_ORDER : SAME_ROWS;
    }
    return input == SAME_ROWS && window.windows().layers().stream().allMatch(TieOrder::isBlind)
        ? SAME_ROWS
        : OTHER_ROWS;
  }

  private static boolean repeats(Expression expression) {
    return expression.deterministic() && !expression.exists(Repeatability::mayVary);
  }

  private static boolean mayVary(Expression part) {
    if (part instanceof StaticInvoke call) {
      // Encryption draws a new initialization vector each time.
      return !isSparks(call.staticObject()) || call.functionName().equals("aesEncrypt");
    } else if (part instanceof Invoke call) {
      return call.targetObject().dataType() instanceof ObjectType target && !isSparks(target.cls());
    }
    return part instanceof UserDefinedExpression || part instanceof CallMethodViaReflection;
  }

  private static boolean isSparks(Class<?> type) {
    return type.getName().startsWith("org.apache.spark.");
  }
}
