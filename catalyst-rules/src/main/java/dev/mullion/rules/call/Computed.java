package dev.mullion.rules.call;

import dev.mullion.rules.compat.CaseClass;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenFallback;
import org.apache.spark.sql.catalyst.expressions.codegen.ExprCode;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** A Java function of the values of some expressions. */
@SuppressWarnings({"MissingOverride", "EqualsHashCode", "overrides"}) // Shaped by Scala.
public final class Computed extends Expression implements CodegenFallback, CaseClass, Serializable {
  private static final long serialVersionUID = 1L;

  private final scala.collection.immutable.List<Expression> inputs;
  private final DataType type;
  private final Formula formula;

  /** Takes and gives values in Catalyst's internal form. */
  public interface Formula extends Serializable {
    @Nullable Object apply(@Nullable Object[] values);
  }

  public Computed(scala.collection.Seq<Expression> inputs, DataType type, Formula formula) {
    this.inputs = inputs.toList();
    this.type = type;
    this.formula = formula;
  }

  @Override
  public @Nullable Object eval(InternalRow row) {
    return formula.apply(evaluate(inputs, row));
  }

  static @Nullable Object[] evaluate(
      scala.collection.immutable.List<Expression> inputs, InternalRow row) {
    @Nullable Object[] values = new Object[inputs.length()];
    for (int i = 0; i < values.length; i++) {
      values[i] = inputs.apply(i).eval(row);
    }
    return values;
  }

  @Override
  public ExprCode doGenCode(CodegenContext context, ExprCode code) {
    return CodegenFallback.super.doGenCode(context, code);
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public DataType dataType() {
    return type;
  }

  @Override
  public scala.collection.immutable.List<Expression> children() {
    return inputs;
  }

  public Expression withNewChildrenInternal(scala.collection.IndexedSeq<Expression> children) {
    return new Computed(children, type, formula);
  }

  public Expression withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<Expression> children) {
    return new Computed(children, type, formula);
  }

  @Override
  public List<Object> fields() {
    return List.of(inputs, type, formula);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return hasFieldsOf(other);
  }
}
