package dev.mullion.rules.call;

import dev.mullion.rules.compat.Refusal;
import dev.mullion.rules.compat.Scala;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A call of an {@link Aggregation} over any frame. */
@SuppressWarnings({"MissingOverride", "EqualsHashCode", "overrides"}) // Shaped by Scala.
public final class FrameCall extends DeclarativeAggregate implements OwnCall {
  private static final long serialVersionUID = 1L;

  private final scala.collection.immutable.List<Expression> arguments;
  private final Aggregation aggregation;
  private final AccumulatorBuffer buffer;

  public FrameCall(scala.collection.Seq<Expression> arguments, Aggregation aggregation) {
    this.arguments = arguments.toList();
    this.aggregation = aggregation;
    this.buffer = new AccumulatorBuffer(aggregation);
  }

  @Override
  public Aggregation aggregation() {
    return aggregation;
  }

  @Override
  public scala.collection.immutable.List<Expression> mergeExpressions() {
    throw Refusal.ofMissingOver(prettyName());
  }

  @Override
  public scala.collection.immutable.List<AttributeReference> aggBufferAttributes() {
    return buffer.fields();
  }

  @Override
  public scala.collection.immutable.List<Expression> initialValues() {
    return buffer.initialValues();
  }

  @Override
  public scala.collection.immutable.List<Expression> updateExpressions() {
    return buffer.updates(arguments);
  }

  @Override
  public Expression evaluateExpression() {
    return buffer.result();
  }

  @Override
  public DataType dataType() {
    return aggregation.dataType();
  }

  @Override
  public boolean nullable() {
    return aggregation.nullable();
  }

  @Override
  public String prettyName() {
    return aggregation.name();
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return arguments;
  }

  @Override
  public scala.collection.Iterator<Object> flatArguments() {
    return Scala.<Object>seq(Scala.list(arguments)).iterator();
  }

  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> children) {
    return new FrameCall(children, aggregation);
  }

  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return new FrameCall(children, aggregation);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return hasFieldsOf(other);
  }
}
