package dev.mullion.rules.group;

import dev.mullion.kernels.group.GroupFunction;
import dev.mullion.kernels.group.GroupProgram;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;

/**
 * One shuffle and the merging on both sides of it.
 *
 * @param input the keys, and then a single row's state for each function
 * @param output the keys, and then the results of each function
 */
public record AggregateLevel(
    List<NamedExpression> input, GroupProgram program, List<Attribute> output) {
  static AggregateLevel of(List<NamedExpression> keys, States states) {
    List<NamedExpression> input = new ArrayList<>(keys);
    List<Attribute> output =
        new ArrayList<>(keys.stream().map(NamedExpression::toAttribute).toList());
    for (States.State state : states.all()) {
      state.initial().forEach(value -> input.add(States.column("state", value)));
      output.addAll(state.results());
    }
    List<GroupFunction> functions = states.all().stream().map(States.State::function).toList();
    return new AggregateLevel(input, new GroupProgram(keys.size(), functions), output);
  }
}
