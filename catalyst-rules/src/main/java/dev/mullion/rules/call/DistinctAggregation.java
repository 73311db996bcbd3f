package dev.mullion.rules.call;

import dev.mullion.kernels.holistic.DistinctTotal;
import dev.mullion.rules.compat.Fields;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DoubleType;
import org.jspecify.annotations.Nullable;

/**
 * One of Spark's aggregates, shown each value only where it first appears in the frame. Values are
 * equal as they are for DISTINCT in a GROUP BY.
 *
 * @param function reads argument i from field i of a row
 * @param foldLimit that of the {@link DistinctTotal}, if the result is a double
 */
public record DistinctAggregation(DeclarativeAggregate function, int foldLimit)
    implements Aggregation {
  @Override
  public String name() {
    return function.prettyName() + "_distinct";
  }

  @Override
  public DataType dataType() {
    return function.dataType();
  }

  @Override
  public boolean nullable() {
    return function.nullable();
  }

  @Override
  public Accumulator start() {
    Accumulator inner = dataType() instanceof DoubleType ? floating() : sparks();
    List<DataType> types =
        Scala.<Expression>list(function.children()).stream().map(Expression::dataType).toList();
    Set<InternalRow> seen = new TreeSet<>(InterpretedOrdering.forSchema(Scala.seq(types)));
    return new Accumulator() {
      @Override
      public void add(@Nullable Object[] values) {
        if (seen.add(new GenericInternalRow(values).copy())) {
          inner.add(values);
        }
      }

      @Override
      public @Nullable Object result() {
        return inner.result();
      }
    };
  }

  private Accumulator floating() {
    DistinctTotal total = new DistinctTotal(function instanceof Average, foldLimit);
    return new Accumulator() {
      @Override
      public void add(@Nullable Object[] values) {
        if (values[0] instanceof Number number) {
          total.add(number.doubleValue());
        }
      }

      @Override
      public @Nullable Object result() {
        return total.isEmpty() ? null : total.result();
      }
    };
  }

  private Accumulator sparks() {
    List<Expression> arguments = Scala.list(function.children());
    List<Attribute> buffer = Scala.list(function.aggBufferAttributes());
    UnaryOperator<Expression> bind = Fields.binder(buffer, arguments.size());
    List<Expression> updates =
        Scala.<Expression>list(function.updateExpressions()).stream().map(bind).toList();
    Expression result = bind.apply(function.evaluateExpression());
    // The arguments, then the function's buffer.
    @Nullable Object[] fields = new Object[arguments.size() + buffer.size()];
    InternalRow row = new GenericInternalRow(fields);
    store(Scala.list(function.initialValues()), row, fields);
    return new Accumulator() {
      @Override
      public void add(@Nullable Object[] values) {
        System.arraycopy(values, 0, fields, 0, values.length);
        store(updates, row, fields);
      }

      @Override
      public @Nullable Object result() {
        return result.eval(row);
      }
    };
  }

  private static void store(List<Expression> buffer, InternalRow row, @Nullable Object[] fields) {
    Object[] values = buffer.stream().map(e -> e.eval(row)).toArray();
    System.arraycopy(values, 0, fields, fields.length - values.length, values.length);
  }
}
