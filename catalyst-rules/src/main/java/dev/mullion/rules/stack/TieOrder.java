package dev.mullion.rules.stack;

import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.Ranking;
import dev.mullion.rules.kernel.Kernels;
import dev.mullion.rules.type.StorageType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecialFrameBoundary;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;

/** Which calls give the same result however tied rows are ordered. */
public final class TieOrder {
  private TieOrder() {}

  /** Whether what tasks tell each other of their rows is the same however each orders its ties. */
  public static boolean isBlindAcrossTasks(WindowStage stage) {
    return stage.windowExpressions().stream().allMatch(TieOrder::isBlindAcrossTasks);
  }

  private static boolean isBlindAcrossTasks(WindowExpression call) {
    if (!(call.windowFunction() instanceof AggregateExpression aggregate)) {
      return call.windowFunction() instanceof NTile
          || Kernels.rankingKind(call.windowFunction()) != null;
    }
    AggregateFunction function = aggregate.aggregateFunction();
    // A split may regroup floating sums in any case.
    return (isCommutative(function) || function instanceof Sum || function instanceof Average)
        && call.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
        && (frame.frameType() instanceof RangeFrame$
            || (frame.lower() instanceof SpecialFrameBoundary
                && frame.upper() instanceof SpecialFrameBoundary));
  }

  public static boolean isBlind(WindowStage stage) {
    return stage.windowExpressions().stream().allMatch(TieOrder::isBlind);
  }

  private static boolean isBlind(WindowExpression call) {
    Ranking.Kind ranking = Kernels.rankingKind(call.windowFunction());
    if (ranking != null) {
      return ranking != Ranking.Kind.ROW_NUMBER;
    }
    return call.windowFunction() instanceof AggregateExpression aggregate
        && call.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
        && (frame.isUnbounded() || frame.frameType() instanceof RangeFrame$)
        && isCommutative(aggregate.aggregateFunction());
  }

  /** Whether the aggregates give the same results for any order of their rows. */
  public static boolean areCommutative(List<AggregateExpression> calls) {
    return calls.stream().allMatch(call -> isCommutative(call.aggregateFunction()));
  }

  private static boolean isCommutative(AggregateFunction function) {
    DataType type = function.dataType();
    boolean exact = StorageType.of(type).valueType() != ValueType.DOUBLE;
    if (function instanceof Min || function instanceof Max) {
      // Of values that compare equal but differ, such as the zeros, the first one wins.
      return exact && StorageType.isPlainKey(type);
    }
    return function instanceof Count
        || (exact && (function instanceof Sum || function instanceof Average));
  }
}
