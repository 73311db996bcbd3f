package dev.mullion.testing;

import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.columnar.InMemoryTableScanExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/** An executed plan, seen through adaptive stages, subqueries, caches and commands. */
public record Plan(SparkPlan root) {
  public static final String WINDOW = "MullionWindow";
  public static final String EXCHANGE = "MullionExchange";
  public static final String AGGREGATE = "MullionAggregate";
  public static final String LOOKUP = "MullionLookup";
  public static final String COMBINE = "MullionCombine";
  public static final String TOP_K = "MullionTopK";
  public static final String STOCK_WINDOW = "Window";
  public static final String STOCK_SORT = "Sort";

  /** Every node, parents first. A reused exchange is listed once, where it runs. */
  public List<SparkPlan> nodes() {
    List<SparkPlan> nodes = new ArrayList<>();
    collect(root, nodes);
    return nodes;
  }

  public List<SparkPlan> nodes(String name) {
    return nodes().stream().filter(node -> node.nodeName().equals(name)).toList();
  }

  public int count(String name) {
    return nodes(name).size();
  }

  /** The shuffles, ours and Spark's. */
  public long shuffles() {
    return nodes().stream().filter(ShuffleExchangeLike.class::isInstance).count();
  }

  /** A metric, summed over the nodes of one name. */
  public long metric(String name, String key) {
    return nodes(name).stream().mapToLong(node -> node.longMetric(key).value()).sum();
  }

  @Override
  public String toString() {
    return root.toString();
  }

  private static void collect(SparkPlan node, List<SparkPlan> nodes) {
    nodes.add(node);
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      collect(adaptive.executedPlan(), nodes);
    } else if (node instanceof QueryStageExec stage) {
      collect(stage.plan(), nodes);
    } else if (node instanceof InMemoryTableScanExec scan) {
      collect(scan.relation().cachedPlan(), nodes);
    } else if (node instanceof CommandResultExec command) {
      collect(command.commandPhysicalPlan(), nodes);
    }
    for (SparkPlan child : Values.<SparkPlan>list(node.children())) {
      collect(child, nodes);
    }
    for (SparkPlan subquery : Values.<SparkPlan>list(node.subqueries())) {
      collect(subquery, nodes);
    }
  }
}
