package dev.mullion.exec.plan;

import dev.mullion.exec.aggregate.MullionAggregate;
import dev.mullion.exec.aggregate.MullionCombine;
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
 * Lets an aggregate work as its rows arrive, if a window or an aggregate beneath it in the same
 * task gives one key's rows after another. With no shuffle between them, combining first saves
 * nothing.
 */
final class StreamAggregates {
  private StreamAggregates() {}

  static SparkPlan whereKeysAreAdjacent(SparkPlan plan) {
    return Plans.transformUp(plan, StreamAggregates::stream);
  }

  private static SparkPlan stream(SparkPlan node) {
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
      // Its groups ascend, so the adjacent keys stay together only if they come first.
      List<Attribute> adjacent = aggregate.adjacentKeys();
      return aggregate.keys().subList(0, adjacent.size()).containsAll(adjacent)
          ? adjacent
          : List.of();
    }
    return node instanceof ProjectExec || node instanceof FilterExec
        ? adjacentKeys(node.children().head())
        : List.of();
  }
}
