package dev.mullion.rules.group;

import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.stack.KeyStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.DateFormatClass;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetDateField;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.TruncTimestamp;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Finds the aggregates that can shuffle by the keys of the window above them, which then needs no
 * exchange. That must cost no parallelism: either those keys are known to have many values, or the
 * other keys are days or longer periods, so that a window key has few groups and is never hot.
 */
public final class SharedExchange {
  private static final TreeNodeTag<List<Expression>> KEYS = new TreeNodeTag<>("mullion.sharedKeys");

  /** The letters of a datetime pattern that stand for parts of a day. */
  private static final Pattern TIME_OF_DAY = Pattern.compile("[hHkKmsSAnN]");

  private SharedExchange() {}

  /** The group keys that the aggregate is to shuffle by. None if it is to shuffle by all. */
  public static List<Expression> keys(Aggregate aggregate) {
    return Objects.requireNonNullElse(Scala.orNull(aggregate.getTagValue(KEYS)), List.of());
  }

  /** Marks the aggregate beneath {@code input}, if it can shuffle by a window's keys. */
  public static void offer(LogicalPlan input, List<Expression> windowKeys, int shufflePartitions) {
    if (!windowKeys.stream().allMatch(Attribute.class::isInstance)) {
      return;
    }
    if (input instanceof Project project) {
      offer(project.child(), defined(windowKeys, project.projectList()), shufflePartitions);
    } else if (input instanceof Filter || input instanceof WindowGroupLimit) {
      offer(input.children().head(), windowKeys, shufflePartitions);
    } else if (input instanceof Aggregate aggregate && !windowKeys.isEmpty()) {
      List<Expression> shared = defined(windowKeys, aggregate.aggregateExpressions());
      Set<Expression> canonical =
          shared.stream().map(Expression::canonicalized).collect(Collectors.toSet());
      List<Expression> others = Scala.list(aggregate.groupingExpressions());
      others.removeIf(key -> canonical.contains(key.canonicalized()));
      if (others.size() + shared.size() == aggregate.groupingExpressions().size()
          && canonical.size() == shared.size()
          && (arePeriodsOfOneDate(others, aggregate.child())
              || KeyStatistics.showEnoughValues(aggregate.child(), canonical, shufflePartitions))) {
        aggregate.setTagValue(KEYS, shared);
      }
    }
  }

  /** Each key as {@code columns} define it. */
  private static List<Expression> defined(
      List<Expression> keys, scala.collection.Seq<NamedExpression> columns) {
    Map<ExprId, Expression> values = new HashMap<>();
    for (NamedExpression column : Scala.<NamedExpression>list(columns)) {
      if (column instanceof Alias alias) {
        values.put(alias.exprId(), alias.child());
      }
    }
    return keys.stream()
        .map(key ->
            key instanceof Attribute column ? values.getOrDefault(column.exprId(), key) : key)
        .toList();
  }

  private static boolean arePeriodsOfOneDate(List<Expression> keys, LogicalPlan input) {
    if (input instanceof Project project) {
      return arePeriodsOfOneDate(defined(keys, project.projectList()), project.child());
    }
    return keys.stream().allMatch(SharedExchange::isPeriod)
        && AttributeSet.apply(Scala.seq(keys)).size() <= 1;
  }

  private static boolean isPeriod(Expression key) {
    if (key instanceof TruncTimestamp truncated) {
      return truncated.format() instanceof Literal unit
          && unit.value() instanceof UTF8String text
          && DateTimeUtils.parseTruncLevel(text)
              >= DateTimeUtils.parseTruncLevel(UTF8String.fromString("DAY"));
    } else if (key instanceof DateFormatClass formatted) {
      return formatted.right() instanceof Literal pattern
          && !TIME_OF_DAY.matcher(String.valueOf(pattern.value())).find();
    }
    return key instanceof GetDateField || key.dataType() instanceof DateType;
  }
}
