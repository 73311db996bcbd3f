package dev.mullion.exec.split;

import dev.mullion.exec.node.BatchOperator;
import dev.mullion.exec.node.MullionPlan;
import dev.mullion.exec.node.RowOrderUse;
import dev.mullion.exec.shuffle.MullionExchange;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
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
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.RDDScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.datasources.v2.BatchScanExec;
import org.apache.spark.sql.execution.datasources.v2.FileScan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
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

  public static Repeatability of(SparkPlan node) {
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
    }
    Repeatability input = ofInput(node);
    boolean fixed = input == SAME_ORDER;
    return switch (RowOrderUse.of(node)) {
      case KEEPS -> input;
      case NUMBERS_ROWS -> fixed ? SAME_ORDER : OTHER_ROWS;
      // A limit at the root of a cached plan has a shuffle inside it.
      case STOPS_EARLY -> fixed && node instanceof BaseLimitExec ? SAME_ORDER : OTHER_ROWS;
      case IGNORES ->
          fixed || (input == SAME_ROWS && !hasOrderQuirk(node)) ? SAME_ROWS : OTHER_ROWS;
      // Spark's sort and heap order their ties by what they have spilled or seen.
      case BREAKS_TIES, FOLLOWS -> fixed && node instanceof MullionPlan ? SAME_ROWS : OTHER_ROWS;
      case UNKNOWN -> OTHER_ROWS;
    };
  }

  /** Our exchange delivers rows to our operators in the order in which they were written. */
  private static Repeatability ofInput(SparkPlan node) {
    MullionExchange exchange =
        node instanceof BatchOperator ? Skew.exchange(node.children().head()) : null;
    List<SparkPlan> inputs = Scala.list((exchange != null ? exchange : node).children());
    return Collections.max(inputs.stream().map(Repeatability::of).toList());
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

  /** Whether an operator that ignores order gives other rows all the same. */
  private static boolean hasOrderQuirk(SparkPlan node) {
    if (node instanceof BaseAggregateExec aggregate) {
      // Of keys that are equal but differ, as collated strings can, the first one is kept.
      return !aggregate
          .groupingExpressions()
          .forall(key -> StorageType.isPlainKey(((Expression) key).dataType()));
    }
    return node instanceof ShuffleExchangeLike
        && node.outputPartitioning() instanceof RoundRobinPartitioning
        && !node.conf().sortBeforeRepartition();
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
