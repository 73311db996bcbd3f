package dev.mullion.rules.compat;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Corr;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.expressions.aggregate.PearsonCorrelation;
import org.apache.spark.sql.catalyst.expressions.aggregate.Percentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrR2;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSlope;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Answers of Spark's aggregates that have changed between releases. Where possible the aggregate
 * itself is asked, so that a fix in a maintenance release is followed too.
 */
public final class Quirks {
  private static final Expression DOUBLE = new BoundReference(0, DataTypes.DoubleType, false);

  /** Whether regr_slope and regr_intercept skip x where y is null. Spark 3.5.0 does not. */
  public static final boolean REGRESSION_SKIPS_INCOMPLETE_PAIRS = regressionSkipsIncompletePairs();

  private Quirks() {}

  /** Whether the correlation with a constant is null. Otherwise it is a division by zero. */
  public static boolean flatCorrelationIsNull(Corr corr) {
    try {
      return ofFlatFirstInput(corr, 0) == null;
    } catch (ArithmeticException e) {
      return false;
    }
  }

  /** Whether regr_r2 of a constant is 1. The first releases of each line give null. */
  public static boolean fitsConstantExactly(RegrR2 function) {
    return ofFlatFirstInput(function, 1) != null;
  }

  private static boolean regressionSkipsIncompletePairs() {
    Expression y = new BoundReference(1, DataTypes.DoubleType, true);
    return new RegrSlope(y, DOUBLE).updateExpressions().last().exists(y::equals);
  }

  private static @Nullable Object ofFlatFirstInput(
      PearsonCorrelation function, double secondSquares) {
    List<Attribute> fields = Scala.list(function.aggBufferAttributes());
    Object[] buffer = new Object[fields.size()];
    Arrays.fill(buffer, 0.0);
    buffer[fields.indexOf(function.n())] = 2.0;
    buffer[fields.indexOf(function.yMk())] = secondSquares;
    return Fields.binder(fields, 0)
        .apply(function.evaluateExpression())
        .eval(new GenericInternalRow(buffer));
  }

  /** Whether a percentile is {@code low + share * (high - low)}, rather than a weighted sum. */
  public static boolean percentileSteps() {
    Percentile median = new Percentile(DOUBLE, new Literal(0.5, DataTypes.DoubleType));
    // The distance overflows, where the weighted sum is zero.
    return !evaluate(median, -Double.MAX_VALUE, Double.MAX_VALUE).equals(0.0);
  }

  /** Whether collect_set keeps one NaN and one zero. */
  public static boolean setsNormalizeFloats() {
    Object set = evaluate(new CollectSet(DOUBLE), Double.NaN, Double.NaN, 0.0, -0.0);
    return ((ArrayData) set).numElements() == 2;
  }

  /** Whether collect_set uses Scala 2.13's hash set, whose order of elements a kernel follows. */
  public static boolean setsChainByHash() {
    return scala.util.Properties.versionNumberString().startsWith("2.13.");
  }

  /** Whether a tie for the mode goes to the least value or the greatest. Null if to neither. */
  public static @Nullable Boolean prefersLeast(Mode mode) {
    // Spark 4 adds this as the last field.
    return mode.productElement(mode.productArity() - 1) instanceof Option<?> reverse
        ? (Boolean) Scala.orNull(reverse)
        : null;
  }

  private static <T> Object evaluate(TypedImperativeAggregate<T> function, double... values) {
    T buffer = function.createAggregationBuffer();
    for (double value : values) {
      buffer = function.update(buffer, new GenericInternalRow(new Object[] {value}));
    }
    return function.eval(buffer);
  }
}
