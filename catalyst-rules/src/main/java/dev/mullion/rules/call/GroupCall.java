package dev.mullion.rules.call;

import dev.mullion.rules.compat.CaseClass;
import dev.mullion.rules.compat.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ImperativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A call of a user's kernel in a GROUP BY. Where Spark's aggregate runs it, it takes a row at a
 * time.
 */
@SuppressWarnings({"MissingOverride", "EqualsHashCode", "overrides"}) // Shaped by Scala.
public final class GroupCall extends TypedImperativeAggregate<KernelAggregation.Running>
    implements CaseClass, Serializable {
  private static final long serialVersionUID = 1L;

  private final scala.collection.immutable.List<Expression> arguments;
  private final KernelAggregation aggregation;
  private final int mutableOffset;
  private final int inputOffset;

  public GroupCall(
      scala.collection.Seq<Expression> arguments,
      KernelAggregation aggregation,
      int mutableOffset,
      int inputOffset) {
    this.arguments = arguments.toList();
    this.aggregation = aggregation;
    this.mutableOffset = mutableOffset;
    this.inputOffset = inputOffset;
  }

  public KernelAggregation aggregation() {
    return aggregation;
  }

  @Override
  public KernelAggregation.Running createAggregationBuffer() {
    return aggregation.start();
  }

  @Override
  public KernelAggregation.Running update(KernelAggregation.Running buffer, InternalRow row) {
    buffer.add(Computed.evaluate(arguments, row));
    return buffer;
  }

  @Override
  public KernelAggregation.Running merge(
      KernelAggregation.Running buffer, KernelAggregation.Running later) {
    return buffer.merge(later.state());
  }

  @Override
  public @Nullable Object eval(KernelAggregation.Running buffer) {
    return buffer.result();
  }

  @Override
  public byte[] serialize(KernelAggregation.Running buffer) {
    return aggregation.write(buffer.state());
  }

  @Override
  public KernelAggregation.Running deserialize(byte[] bytes) {
    return aggregation.start().merge(aggregation.read(bytes));
  }

  @Override
  public int mutableAggBufferOffset() {
    return mutableOffset;
  }

  @Override
  public int inputAggBufferOffset() {
    return inputOffset;
  }

  @Override
  public ImperativeAggregate withNewMutableAggBufferOffset(int offset) {
    return new GroupCall(arguments, aggregation, offset, inputOffset);
  }

  @Override
  public ImperativeAggregate withNewInputAggBufferOffset(int offset) {
    return new GroupCall(arguments, aggregation, mutableOffset, offset);
  }

  @Override
  public DataType dataType() {
    return aggregation.dataType();
  }

  @Override
  public boolean nullable() {
    return true;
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
    return new GroupCall(children, aggregation, mutableOffset, inputOffset);
  }

  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return new GroupCall(children, aggregation, mutableOffset, inputOffset);
  }

  @Override
  public List<Object> fields() {
    return List.of(arguments, aggregation, mutableOffset, inputOffset);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return hasFieldsOf(other);
  }
}
