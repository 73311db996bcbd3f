package dev.mullion.rules.stack;

import dev.mullion.rules.compat.Scala;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeMap;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.ColumnStat;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** What column statistics say about the keys of an exchange. */
public final class KeyStatistics {
  /** With this many keys for each shuffle partition, hashing fills the partitions evenly. */
  private static final int KEYS_PER_PARTITION = 4;

  private KeyStatistics() {}

  /** Whether one of the canonicalized {@code keys} is a column that can fill all the partitions. */
  public static boolean showEnoughValues(
      LogicalPlan input, Set<Expression> keys, int shufflePartitions) {
    AttributeMap<ColumnStat> statistics = input.stats().attributeStats();
    return Scala.<Attribute>list(input.output()).stream()
        .filter(column -> keys.contains(column.canonicalized()) && statistics.contains(column))
        .map(column -> statistics.get(column).get().distinctCount())
        .anyMatch(count ->
            count.isDefined()
                && count.get().doubleValue() >= (double) KEYS_PER_PARTITION * shufflePartitions);
  }
}
