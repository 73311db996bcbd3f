package dev.mullion.rules.call;

import dev.mullion.rules.compat.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.ObjectType;
import org.jspecify.annotations.Nullable;

/**
 * The expressions of a declarative aggregate whose buffer holds an {@link Aggregation.Accumulator}.
 * Spark may evaluate an update twice when a call is repeated, so the buffer also counts the rows,
 * and a row that the accumulator has seen is ignored.
 */
final class AccumulatorBuffer implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final DataType OBJECT = new ObjectType(Object.class);

  private final Aggregation aggregation;
  private final AttributeReference state = field("state", OBJECT);
  private final AttributeReference rows = field("rows", DataTypes.LongType);

  private static final class State {
    private final Aggregation.Accumulator accumulator;
    private long rows;

    State(Aggregation.Accumulator accumulator) {
      this.accumulator = accumulator;
    }
  }

  AccumulatorBuffer(Aggregation aggregation) {
    this.aggregation = aggregation;
  }

  private static AttributeReference field(String name, DataType type) {
    return new AttributeReference(
        name, type, true, Metadata.empty(), NamedExpression.newExprId(), Scala.seq(List.of()));
  }

  scala.collection.immutable.List<AttributeReference> fields() {
    return Scala.seq(List.of(state, rows));
  }

  scala.collection.immutable.List<Expression> initialValues() {
    return Scala.seq(List.of(new Literal(null, OBJECT), new Literal(0L, DataTypes.LongType)));
  }

  scala.collection.immutable.List<Expression> updates(scala.collection.Seq<Expression> arguments) {
    List<Expression> inputs = new ArrayList<>(List.of(state, rows));
    inputs.addAll(Scala.list(arguments));
    return Scala.seq(
        List.of(
            new Computed(Scala.seq(inputs), OBJECT, this::update),
            new Add(rows, new Literal(1L, DataTypes.LongType))));
  }

  private State update(@Nullable Object[] values) {
    State current = stateOf(values[0]);
    if (Objects.equals(values[1], current.rows)) {
      current.accumulator.add(Arrays.copyOfRange(values, 2, values.length));
      current.rows++;
    }
    return current;
  }

  Expression result() {
    return new Computed(
        Scala.seq(List.of(state)),
        aggregation.dataType(),
        values -> stateOf(values[0]).accumulator.result());
  }

  private State stateOf(@Nullable Object stored) {
    return stored instanceof State current ? current : new State(aggregation.start());
  }
}
