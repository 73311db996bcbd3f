package dev.mullion.exec.plan;

import dev.mullion.exec.aggregate.MullionAggregate;
import dev.mullion.exec.aggregate.MullionCombine;
import dev.mullion.exec.expression.ProjectionPlan;
import dev.mullion.exec.window.MullionWindow;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Lets an aggregate or a window work as its rows arrive, if another beneath it in the same task
 * gives one key's rows after another. With no shuffle between them, combining first saves nothing.
 */
final class StreamAdjacentKeys {
  private StreamAdjacentKeys() {}

  static SparkPlan whereKeysAreAdjacent(SparkPlan plan) {
    return Plans.transformUp(plan, StreamAdjacentKeys::stream);
  }

  private static SparkPlan stream(SparkPlan node) {
    if (node instanceof MullionWindow window
        && window.delivery() == MullionWindow.Delivery.BY_PARTITION
        && window.windows().groupsBy(adjacentKeys(window.child()))
        && ShareExchangesWithJoin.readsSharedExchange(window)) {
      return window.delivering(MullionWindow.Delivery.AS_INPUT);
    }
    if (!(node instanceof MullionAggregate aggregate
        && aggregate.child() instanceof MullionCombine combine
        && !combine.hasGroupingSets())) {
      return node;
    }
    List<Attribute> keys = aggregate.keys();
    List<Integer> positions = new ArrayList<>();
    for (Expression adjacent : adjacentKeys(combine.child())) {
      positions.add(
          IntStream.range(0, keys.size())
              .filter(k -> keys.get(k).semanticEquals(adjacent))
              .findFirst()
              .orElse(-1));
    }
    return positions.isEmpty() || positions.contains(-1)
        ? node
        : aggregate.streaming(positions, combine.child());
  }

  private static List<? extends Expression> adjacentKeys(SparkPlan node) {
    if (node instanceof MullionWindow window) {
      return window.adjacentKeys();
    } else if (node instanceof MullionAggregate aggregate) {
      return aggregate.adjacentKeys();
    } else if (node instanceof ProjectExec project) {
      return adjacentKeys(project.child()).stream().map(key -> renamed(key, project)).toList();
    }
    return node instanceof FilterExec filter ? adjacentKeys(filter.child()) : List.of();
  }

  private static Expression renamed(Expression key, ProjectExec project) {
    int column = ProjectionPlan.values(project.projectList()).indexOf(key);
    return column < 0 || key.references().subsetOf(project.outputSet())
        ? key
        : project.output().apply(column);
  }
}
