package dev.mullion.rules.group;

import dev.mullion.kernels.group.GroupFunction;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.stack.Declines;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/** The functions of one aggregate as they are found, each once, with its state and its results. */
final class States {
  /** What a single row has where combined rows have their state as bytes. */
  static final Literal NO_SUMMARY = new Literal(null, DataTypes.BinaryType);

  /**
   * One function.
   *
   * @param initial a single row's state, from the columns of the input
   */
  record State(GroupFunction function, List<Expression> initial, List<Attribute> results) {}

  private final List<State> states = new ArrayList<>();

  List<State> all() {
    return states;
  }

  /** For a function whose results have the types of its state. */
  List<Attribute> add(GroupFunction function, List<Expression> initial) {
    return add(function, initial, initial.stream().map(Expression::dataType).toList());
  }

  List<Attribute> add(
      GroupFunction function, List<Expression> initial, List<DataType> resultTypes) {
    for (State known : states) {
      if (known.function.equals(function)
          && known.initial.equals(initial)
          && known.results.stream().map(Attribute::dataType).toList().equals(resultTypes)) {
        return known.results;
      }
    }
    List<Attribute> results = new ArrayList<>();
    for (DataType type : resultTypes) {
      if (!Declines.canCarry(type)) {
        throw new Unsupported("the type " + type.simpleString() + " has no binary row format");
      }
      results.add(column("result", new Literal(null, type)).toAttribute());
    }
    states.add(new State(function, initial, results));
    return results;
  }

  static Alias column(String name, Expression value) {
    return Shims.alias(value, name, NamedExpression.newExprId());
  }
}
