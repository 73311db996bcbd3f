package dev.mullion.rules.group;

import dev.mullion.kernels.group.GroupFunction;
import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.jspecify.annotations.Nullable;

/**
 * A ROLLUP, a CUBE or GROUPING SETS, whose rows can be combined by all its keys before they are
 * copied for each set.
 *
 * @param input all the keys, and then a single row's states, from the columns beneath the expansion
 * @param keysOfEachSet one set after another, as columns of {@code input} or constants
 */
public record GroupingSets(List<NamedExpression> input, List<Expression> keysOfEachSet) {

  /**
   * Null unless the sets differ only in their keys, and no function needs the rows in their order.
   */
  public static @Nullable GroupingSets of(AggregateLevel level, Expand expand) {
    List<Attribute> expanded = Scala.list(expand.output());
    List<List<Expression>> sets = new ArrayList<>();
    expand.projections().foreach(set -> sets.add(Scala.list(set)));
    int keys = level.program().keys();
    List<NamedExpression> states = level.input().subList(keys, level.input().size());
    boolean statesAreShared =
        states.stream()
            .flatMap(state -> Scala.<Attribute>list(((Expression) state).references()).stream())
            .allMatch(column ->
                sets.stream()
                    .allMatch(set -> set.get(position(expanded, column)).semanticEquals(column)));
    if (!statesAreShared
        || !level.program().functions().stream().allMatch(GroupFunction::isCommutative)) {
      return null;
    }
    Set<NamedExpression> input = new LinkedHashSet<>();
    List<Expression> keysOfEachSet = new ArrayList<>();
    for (List<Expression> set : sets) {
      for (NamedExpression key : level.input().subList(0, keys)) {
        Expression value =
            key instanceof Attribute column ? set.get(position(expanded, column)) : null;
        if (value instanceof Attribute column) {
          input.add(column);
        } else if (!(value instanceof Literal)) {
          return null;
        }
        keysOfEachSet.add(value);
      }
    }
    boolean hasKeys = !input.isEmpty();
    input.addAll(states);
    return hasKeys ? new GroupingSets(List.copyOf(input), keysOfEachSet) : null;
  }

  private static int position(List<Attribute> columns, Attribute wanted) {
    return columns.stream().map(Attribute::exprId).toList().indexOf(wanted.exprId());
  }
}
