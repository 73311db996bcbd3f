package dev.mullion.rules.call;

import org.apache.spark.sql.catalyst.expressions.AggregateWindowFunction;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A call of a recurrence. As with row_number, Spark requires an ORDER BY of it, and fixes its frame
 * to the rows up to the current one.
 */
@SuppressWarnings({"MissingOverride", "EqualsHashCode", "overrides"}) // Shaped by Scala.
public final class RecurrenceCall extends AggregateWindowFunction implements OwnCall {
  private static final long serialVersionUID = 1L;

  private final FrameCall running;

  public RecurrenceCall(scala.collection.Seq<Expression> arguments, Aggregation aggregation) {
    running = new FrameCall(arguments, aggregation);
  }

  @Override
  public Aggregation aggregation() {
    return running.aggregation();
  }

  @Override
  public scala.collection.immutable.List<AttributeReference> aggBufferAttributes() {
    return running.aggBufferAttributes();
  }

  @Override
  public scala.collection.immutable.List<Expression> initialValues() {
    return running.initialValues();
  }

  @Override
  public scala.collection.immutable.List<Expression> updateExpressions() {
    return running.updateExpressions();
  }

  @Override
  public Expression evaluateExpression() {
    return running.evaluateExpression();
  }

  @Override
  public DataType dataType() {
    return running.dataType();
  }

  @Override
  public boolean nullable() {
    return running.nullable();
  }

  @Override
  public String prettyName() {
    return running.prettyName();
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return running.children();
  }

  @Override
  public scala.collection.Iterator<Object> flatArguments() {
    return running.flatArguments();
  }

  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> children) {
    return new RecurrenceCall(children, aggregation());
  }

  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return new RecurrenceCall(children, aggregation());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return hasFieldsOf(other);
  }
}
