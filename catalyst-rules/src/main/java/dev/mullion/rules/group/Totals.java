package dev.mullion.rules.group;

import dev.mullion.kernels.aggregate.DecimalSumKernel;
import dev.mullion.kernels.aggregate.DoubleSumKernel;
import dev.mullion.kernels.aggregate.LongSumKernel;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.Fold;
import dev.mullion.kernels.group.CheckedSum;
import dev.mullion.kernels.group.Folded;
import dev.mullion.kernels.group.Variance;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.kernel.AggregateKernels;
import dev.mullion.rules.kernel.Choice;
import dev.mullion.rules.type.StorageType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.NumericType;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Counts, sums, averages and other aggregates whose state is one number that can be folded again.
 */
public final class Totals {
  /** Spark sums a decimal in ten digits more. With fewer to spare it may overflow on the way. */
  private static final int MAX_SUMMED_DIGITS = DecimalType.MAX_PRECISION() - 10;

  private static final Folded LONG_SUM =
      new Folded("long-sum", new LongSumKernel(LongSumKernel.WRAPS, false), ValueType.LONG);
  private static final Folded DOUBLE_SUM =
      new Folded("double-sum", new DoubleSumKernel(false), ValueType.DOUBLE);
  private static final Folded WIDE_SUM =
      new Folded(
          "decimal-sum", DecimalSumKernel.sum(DecimalType.MAX_PRECISION() + 1), ValueType.WIDE);
  private static final Literal ZERO = new Literal(0L, DataTypes.LongType);
  private static final Literal ONE = new Literal(1L, DataTypes.LongType);

  private final States states;
  private final boolean strictFloat;

  Totals(States states, boolean strictFloat) {
    this.states = states;
    this.strictFloat = strictFloat;
  }

  /**
   * The function's result, or null if it is of another kind.
   *
   * @param arguments null on the rows that a FILTER hides
   */
  @Nullable Expression of(AggregateFunction function, List<Expression> arguments) {
    if (function instanceof Count) {
      return count(arguments);
    } else if (function instanceof Sum sum) {
      return sum.dataType() instanceof LongType && !Shims.wrapsOnOverflow(sum)
          ? checkedSum(sum, arguments.get(0))
          : sum(arguments.get(0), sum.dataType());
    } else if (function instanceof Average average) {
      return average(average, arguments.get(0));
    } else if (function instanceof CentralMomentAgg moments
        && moments.aggBufferAttributes().size() == 3) {
      return variance(moments, arguments.get(0));
    } else if (function instanceof Min
        || function instanceof Max
        || function instanceof BitAggregate) {
      Choice choice = AggregateKernels.choose(function, false);
      return choice != null && choice.function() instanceof Fold<?> fold
          ? one(
              new Folded(
                  choice.name(), fold.kernel(), StorageType.of(function.dataType()).valueType()),
              arguments.get(0))
          : null;
    }
    return null;
  }

  /** Whether the type is a decimal whose partial sums may exceed what Spark sums it in. */
  public static boolean mayOverflowOnTheWay(DataType summed) {
    return summed instanceof DecimalType decimal && decimal.precision() > MAX_SUMMED_DIGITS;
  }

  private Attribute one(Folded function, Expression initial) {
    return states.add(function, List.of(initial)).get(0);
  }

  private Expression count(List<Expression> arguments) {
    List<Expression> nulls =
        arguments.stream()
            // As in Spark, an argument that cannot be null is not computed.
            .filter(Expression::nullable)
            .<Expression>map(IsNull::new)
            .toList();
    return one(LONG_SUM, zeroIfAny(nulls)).withNullability(false);
  }

  /** IF stops at the first null, as Spark's count does. Our loop for OR would not. */
  private static Expression zeroIfAny(List<Expression> conditions) {
    return conditions.isEmpty()
        ? ONE
        : new If(conditions.get(0), ZERO, zeroIfAny(conditions.subList(1, conditions.size())));
  }

  private Expression sum(Expression value, DataType type) {
    if (mayOverflowOnTheWay(value.dataType())) {
      throw new Unsupported(
          "a sum of decimals with more than "
              + MAX_SUMMED_DIGITS
              + " digits may overflow on the way");
    } else if (type instanceof DoubleType) {
      refuseIfStrict();
    } else if (!(type instanceof NumericType)) {
      throw new Unsupported("it sums values of the type " + type.simpleString());
    }
    Folded function =
        switch (StorageType.of(type).valueType()) {
          case DOUBLE -> DOUBLE_SUM;
          case WIDE -> WIDE_SUM;
          case LONG, BYTES -> LONG_SUM;
        };
    return one(function, widened(value, type));
  }

  void refuseIfStrict() {
    if (strictFloat) {
      throw new Unsupported(
          "spark.mullion.strictFloat requires floating values to be added in Spark's order");
    }
  }

  private static Expression widened(Expression value, DataType type) {
    return value.dataType().equals(type) ? value : new Cast(value, type, Option.empty());
  }

  private Expression checkedSum(Sum sum, Expression value) {
    boolean byTask =
        sum.child().dataType() instanceof LongType && !(sum.child() instanceof UnscaledValue);
    Expression initial = widened(value, DataTypes.LongType);
    List<Attribute> results =
        states.add(
            new CheckedSum(byTask),
            byTask ? List.of(initial, ZERO) : List.of(initial),
            List.of(DataTypes.LongType, DataTypes.LongType));
    if (Shims.givesNullOnOverflow(sum)) {
      return new If(
          new EqualTo(results.get(1), ZERO), results.get(0), new Literal(null, DataTypes.LongType));
    }
    // The sum's own addition raises the error that Spark would.
    Expression addition = sum.mergeExpressions().head().find(Add.class::isInstance).get();
    return addition.withNewChildren(Scala.seq(List.of(results.get(0), results.get(1))));
  }

  /** Spark's own last step, on our sum and count in place of its buffer. */
  private Expression average(Average average, Expression value) {
    return replaced(
        average.evaluateExpression(),
        average.aggBufferAttributes(),
        List.of(sum(value, average.sumDataType()), count(List.of(value))));
  }

  /** Spark merges into an empty buffer first, which gives NaN for a mean whose square overflows. */
  private Expression variance(CentralMomentAgg function, Expression value) {
    refuseIfStrict();
    Literal zero = new Literal(0.0, DataTypes.DoubleType);
    List<Attribute> ours =
        states.add(
            new Variance(),
            List.of(
                new If(new IsNull(value), zero, new Literal(1.0, DataTypes.DoubleType)),
                value,
                zero));
    Expression squares =
        replaced(
            replaced(
                function.mergeExpressions().last(),
                function.aggBufferAttributes(),
                List.of(zero, zero, zero)),
            function.inputAggBufferAttributes(),
            ours);
    return replaced(
        function.evaluateExpression(),
        function.aggBufferAttributes(),
        List.of(ours.get(0), ours.get(1), squares));
  }

  private static Expression replaced(
      Expression root,
      scala.collection.Seq<AttributeReference> buffer,
      List<? extends Expression> values) {
    List<Expression> fields = Scala.list(buffer);
    return Scala.transformUp(
        root, node -> fields.contains(node) ? values.get(fields.indexOf(node)) : node);
  }
}
