package dev.mullion.rules.expression;

import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.expression.Branches;
import dev.mullion.kernels.expression.CastLoops;
import dev.mullion.kernels.expression.InChunks;
import dev.mullion.kernels.expression.LogicLoops;
import dev.mullion.kernels.expression.Operation;
import dev.mullion.kernels.expression.Shift;
import dev.mullion.kernels.expression.ZonedShift;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.type.StorageType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.DateAdd;
import org.apache.spark.sql.catalyst.expressions.DecimalAddNoOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.SubtractTimestamps;
import org.apache.spark.sql.catalyst.expressions.TimeZoneAwareExpression;
import org.apache.spark.sql.catalyst.expressions.UnixSeconds;
import org.apache.spark.sql.catalyst.expressions.UnixTimestamp;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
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
public final class VectorExpressionCompiler {
  /** Each node is a pass over the rows, so on more than this Spark's one pass is faster. */
  private static final int MAX_NODES = 64;

  /** The columns of so few nodes fit the working memory that a slice has for each row. */
  private static final int MAX_UNCHUNKED_NODES = 5;

  private final Function<Expression, ColumnFunction> leaves;

  /** {@code leaves} gives the columns of attributes and literals. */
  public VectorExpressionCompiler(Function<Expression, ColumnFunction> leaves) {
    this.leaves = leaves;
  }

  /** Whether there are loops for all the expressions, and few enough. */
  public static boolean supports(List<Expression> expressions) {
    VectorExpressionCompiler unbound =
        new VectorExpressionCompiler(leaf -> new ColumnFunction.Channel(0));
    return areFew(expressions)
        && expressions.stream().allMatch(expression -> unbound.loops(expression) != null);
  }

  /** Whether the expressions are small enough to compute a node at a time. */
  public static boolean areFew(List<Expression> expressions) {
    return expressions.stream()
            .filter(expression -> !(expression instanceof Attribute))
            .mapToInt(VectorExpressionCompiler::nodes)
            .sum()
        <= MAX_NODES;
  }

  private static int nodes(Expression expression) {
    return 1
        + Scala.<Expression>list(expression.children()).stream()
            .mapToInt(VectorExpressionCompiler::nodes)
            .sum();
  }

  /** Whether the node has a loop that is worth using even if Spark's code computes its parent. */
  public static boolean isMuchFaster(Expression node) {
    boolean slowInSpark =
        node instanceof SubtractTimestamps
            || DateParts.includes(node)
            || Shims.isIntervalAddition(node)
            || (node instanceof Cast cast && cast.dataType() instanceof DateType)
            || ((node instanceof Divide || node instanceof Multiply)
                && node.dataType() instanceof DecimalType);
    return slowInSpark && !node.foldable() && supports(List.of(node));
  }

  /** Null unless {@link #supports} holds. */
  public @Nullable ColumnFunction compile(Expression expression) {
    int nodes = nodes(expression);
    ColumnFunction loops = nodes <= MAX_NODES ? loops(expression) : null;
    return loops == null || nodes <= MAX_UNCHUNKED_NODES
        ? loops
        : new InChunks(loops, valueType(expression));
  }

  private static ValueType valueType(Expression expression) {
    return StorageType.of(expression.dataType()).valueType();
  }

  private @Nullable ColumnFunction loops(Expression expression) {
    if (expression instanceof Attribute || expression instanceof Literal) {
      return leaves.apply(expression);
    }
    UnaryOperator<ColumnFunction> unary = unary(expression);
    if (unary != null) {
      ColumnFunction operand = loops(expression.children().head());
      return operand == null ? null : unary.apply(operand);
    }
    Operation arithmetic = Arithmetic.of(expression);
    Operation operation = arithmetic != null ? arithmetic : Conditions.of(expression);
    if (operation == null && !isBranching(expression)) {
      return null;
    }
    List<ColumnFunction> operands = new ArrayList<>();
    for (Expression child : Scala.<Expression>list(expression.children())) {
      ColumnFunction operand = loops(child);
      if (operand == null) {
        return null;
      }
      operands.add(operand);
    }
    if (operation == null && choosesBetweenConstants(expression)) {
      return rows ->
          LogicLoops.choose(
              operands.get(0).apply(rows),
              operands.get(1).apply(rows),
              operands.get(2).apply(rows),
              rows.size());
    } else if (operation == null) {
      return new Branches(expression instanceof Coalesce, operands, valueType(expression));
    }
    return rows ->
        operation.apply(
            operands.stream().map(operand -> operand.apply(rows)).toList(), rows.size());
  }

  /**
   * An IF, or a CASE of one condition, between two numbers of one word. Counts are made of these.
   */
  private static boolean choosesBetweenConstants(Expression branches) {
    List<Expression> children = Scala.list(branches.children());
    ValueType type = valueType(branches);
    return !(branches instanceof Coalesce)
        && children.size() == 3
        && (type == ValueType.LONG || type == ValueType.DOUBLE)
        && children.stream()
            .skip(1)
            .allMatch(value -> value instanceof Literal constant && constant.value() != null);
  }

  private static boolean isBranching(Expression expression) {
    boolean isCoalesce = expression instanceof Coalesce;
    if (!(isCoalesce || expression instanceof If || expression instanceof CaseWhen)) {
      return false;
    }
    List<Expression> children = Scala.list(expression.children());
    DataType type = expression.dataType();
    // Only constant text is copied, whose size is known.
    return IntStream.range(0, children.size())
        .filter(c -> isCoalesce || !Branches.isCondition(c, children.size()))
        .mapToObj(children::get)
        .allMatch(value ->
            value.dataType().equals(type)
                && (value instanceof Literal
                    || StorageType.of(type).valueType() != ValueType.BYTES));
  }

  /** For an expression whose first child is its only one that is not constant. */
  private static @Nullable UnaryOperator<ColumnFunction> unary(Expression expression) {
    if (expression instanceof UnscaledValue unscaled) {
      return StorageType.of(unscaled.child().dataType()) == StorageType.DECIMAL
          ? operand -> operand
          : null;
    } else if (expression instanceof MakeDecimal decimal
        && decimal.precision() <= Decimal.MAX_LONG_DIGITS()) {
      return operand ->
          new Shift(operand, 0, BigInteger.TEN.pow(decimal.precision()).longValueExact() - 1);
    } else if (DateParts.includes(expression)) {
      return operand -> DateParts.of(expression, operand);
    } else if (expression instanceof Cast cast) {
      return Casts.of(cast);
    } else if (expression instanceof UnixSeconds
        || (expression instanceof UnixTimestamp unix && unix.format() instanceof Literal)) {
      return expression.children().head().dataType() instanceof TimestampType
          ? CastLoops::toSeconds
          : null;
    }
    return shift(expression);
  }

  /** The sums that bound RANGE frames, whose offset may be a constant that is not yet folded. */
  private static @Nullable UnaryOperator<ColumnFunction> shift(Expression sum) {
    if (!(sum instanceof Add
        || sum instanceof DateAdd
        || sum instanceof DecimalAddNoOverflowCheck
        || Shims.isIntervalAddition(sum))) {
      return null;
    }
    DataType type = sum.children().head().dataType();
    Expression addend = sum.children().last();
    StorageType layout = StorageType.of(type);
    Object value = StorageType.of(addend.dataType()) == layout ? constant(addend) : null;
    if (value instanceof Decimal decimal
        && sum instanceof DecimalAddNoOverflowCheck
        && layout == StorageType.DECIMAL
        && addend.dataType().equals(type)) {
      long amount =
          decimal.toJavaBigDecimal().movePointRight(((DecimalType) type).scale()).longValueExact();
      return operand -> new Shift(operand, amount, Long.MAX_VALUE);
    }
    long limit = layout == StorageType.INT ? Integer.MAX_VALUE : Long.MAX_VALUE / 2;
    if (!(value instanceof Number number)
        || (layout != StorageType.INT && layout != StorageType.LONG)
        || number.longValue() < -limit
        || number.longValue() > limit) {
      return null;
    }
    if (type instanceof TimestampType && sum instanceof TimeZoneAwareExpression zoned) {
      return operand ->
          new ZonedShift(
              new Shift(operand, number.longValue(), limit),
              zoned.zoneId(),
              time -> DateTimeUtils.timestampAddDayTime(time, number.longValue(), zoned.zoneId()));
    }
    return operand -> new Shift(operand, number.longValue(), limit);
  }

  private static @Nullable Object constant(Expression expression) {
    try {
      return expression.foldable() ? expression.eval(null) : null;
    } catch (Exception e) {
      // A bad cast, say. Spark raises it again if it ever evaluates the expression.
      return null;
    }
  }
}
