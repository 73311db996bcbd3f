package dev.mullion.rules.columnar;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.kernel.Layout;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DecimalAddNoOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/**
 * Compiles an expression to loops over columns. A loop throws {@link NeedsGeneralPath} where Spark
 * would wrap, give null or raise an error; the caller then lets Spark evaluate those rows.
 */
public final class Columnar {
  private final ToIntFunction<Attribute> slots;

  public Columnar(ToIntFunction<Attribute> slots) {
    this.slots = slots;
  }

  public static boolean supports(Expression expression) {
    return new Columnar(column -> 0).compile(expression) != null;
  }

  /** Whether a part of the expression has a loop that is much faster than Spark's code. */
  public static boolean speedsUp(Expression expression) {
    return expression.exists(
        part ->
            (part instanceof SubtractTimestamps
                    || (part instanceof Cast cast && cast.dataType() instanceof DateType))
                && supports(part));
  }

  /** Null unless there is a loop for every part of the expression. */
  public @Nullable ColumnFunction compile(Expression expression) {
    if (expression instanceof Attribute column) {
      return new ColumnFunction.Slot(slots.applyAsInt(column));
    }
    UnaryOperator<ColumnFunction> unary = unary(expression);
    if (unary != null) {
      ColumnFunction operand = compile(expression.children().head());
      return operand == null ? null : unary.apply(operand);
    }
    if (expression instanceof If choice && isNullIfZero(choice)) {
      ColumnFunction operand = compile(choice.falseValue());
      return operand == null ? null : rows -> operand.apply(rows).nullIfZero(rows.size());
    }
    BinaryOperator<ColumnFunction> binary = Arithmetic.of(expression);
    if (binary == null || expression.foldable()) {
      return null;
    }
    ColumnFunction left = operand(expression.children().head());
    ColumnFunction right = operand(expression.children().last());
    return left == null || right == null ? null : binary.apply(left, right);
  }

  /** A constant is a column only here, since Spark's other expressions may rely on seeing it. */
  private @Nullable ColumnFunction operand(Expression expression) {
    if (!(expression instanceof Literal literal && literal.value() instanceof Number number)) {
      return compile(expression);
    }
    long word =
        number instanceof Double real ? Double.doubleToRawLongBits(real) : number.longValue();
    ValueType type = Layout.of(literal.dataType()).valueType();
    return rows -> {
      long[] words = new long[rows.size()];
      Arrays.fill(words, word);
      return Column.of(type, words);
    };
  }

  /** What {@code nullif(x, 0)} becomes, as it guards a division. */
  private static boolean isNullIfZero(If choice) {
    return choice.predicate() instanceof EqualTo test
        && test.left().equals(choice.falseValue())
        && test.right() instanceof Literal zero
        && ((zero.value() instanceof Decimal decimal && decimal.isZero())
            || (zero.value() instanceof Number number && number.doubleValue() == 0))
        && choice.trueValue() instanceof Literal missing
        && missing.value() == null;
  }

  /** For an expression whose first child is its only one that is not constant. */
  private static @Nullable UnaryOperator<ColumnFunction> unary(Expression expression) {
    if (expression instanceof UnscaledValue unscaled) {
      return Layout.of(unscaled.child().dataType()) == Layout.DECIMAL ? operand -> operand : null;
    } else if (expression instanceof MakeDecimal decimal
        && decimal.precision() <= Decimal.MAX_LONG_DIGITS()) {
      return operand ->
          new Shift(operand, 0, BigInteger.TEN.pow(decimal.precision()).longValueExact() - 1);
    } else if (expression instanceof Cast cast) {
      return Casts.of(cast);
    }
    return shift(expression);
  }

  private static @Nullable UnaryOperator<ColumnFunction> shift(Expression sum) {
    if (!(sum instanceof Add
        || sum instanceof DateAdd
        || sum instanceof DecimalAddNoOverflowCheck
        || Shims.isIntervalAddition(sum))) {
      return null;
    }
    DataType type = sum.children().head().dataType();
    Expression addend = sum.children().last();
    Layout layout = Layout.of(type);
    Object value = Layout.of(addend.dataType()) == layout ? constant(addend) : null;
    if (value instanceof Decimal decimal
        && sum instanceof DecimalAddNoOverflowCheck
        && layout == Layout.DECIMAL
        && addend.dataType().equals(type)) {
      long amount =
          decimal.toJavaBigDecimal().movePointRight(((DecimalType) type).scale()).longValueExact();
      return operand -> new Shift(operand, amount, Long.MAX_VALUE);
    }
    long limit = layout == Layout.INT ? Integer.MAX_VALUE : Long.MAX_VALUE / 2;
    if (!(value instanceof Number number)
        || (layout != Layout.INT && layout != Layout.LONG)
        || number.longValue() < -limit
        || number.longValue() > limit) {
      return null;
    }
    if (type instanceof TimestampType && sum instanceof TimeZoneAwareExpression zoned) {
      return operand ->
          new ZonedShift(new Shift(operand, number.longValue(), limit), zoned.zoneId());
    }
    return operand -> new Shift(operand, number.longValue(), limit);
  }

  private static @Nullable Object constant(Expression expression) {
    try {
      return expression.foldable() ? expression.eval(null) : null;
    } catch (ArithmeticException e) {
      // Negating the least integer, say. Spark raises it again if it evaluates the expression.
      return null;
    }
  }
}
