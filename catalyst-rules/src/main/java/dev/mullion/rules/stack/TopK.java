package dev.mullion.rules.stack;

import dev.mullion.kernels.function.Ranking;
import dev.mullion.kernels.topk.RankLimit;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.kernel.Kernels;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CurrentRow$;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SizeBasedWindowFunction;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.jspecify.annotations.Nullable;

/**
 * A rank filter that lets rows be dropped before they are evaluated.
 *
 * @param stage the first of the fused stages that sees only the rows within the limit
 */
public record TopK(RankLimit limit, int stage) implements Serializable {
  private static final double NO_BOUND = Double.POSITIVE_INFINITY;

  /**
   * The tightest limit that {@code condition}, above the windows, puts on one of their ranks.
   *
   * @param sparksLimit wins if there is one: a row that Spark drops must not raise an error here
   */
  public static @Nullable TopK of(
      FusedWindows windows, Expression condition, @Nullable RankLimit sparksLimit) {
    List<WindowStage> stages = windows.stages();
    int first = stages.size();
    while (first > 0
        && stages.get(first - 1).hasSameWindow(windows.last())
        && stages.get(first - 1).windowExpressions().stream().allMatch(TopK::looksBack)
        && (sparksLimit == null || !seesPeers(stages.get(first - 1)))) {
      first--;
    }
    List<Alias> calls =
        stages.subList(first, stages.size()).stream()
            .flatMap(stage -> stage.calls().stream())
            .toList();
    boolean seesPeers = stages.subList(first, stages.size()).stream().anyMatch(TopK::seesPeers);
    if (sparksLimit != null && !calls.isEmpty()) {
      return new TopK(sparksLimit, first);
    } else if (!condition.deterministic()) {
      return null;
    }
    RankLimit best = null;
    for (Alias call : calls) {
      Ranking.Kind kind = Kernels.rankingKind(((WindowExpression) call.child()).windowFunction());
      double bound = kind == null ? NO_BOUND : bound(condition, call.exprId());
      if (kind != null && bound < (best == null ? Integer.MAX_VALUE : best.k())) {
        best =
            new RankLimit(
                kind == Ranking.Kind.ROW_NUMBER && seesPeers ? Ranking.Kind.RANK : kind,
                (int) Math.max(1, bound));
      }
    }
    return best == null || windows.last().order().isEmpty() ? null : new TopK(best, first);
  }

  /** Whether every row within the limit satisfies {@code condition}, from which it was made. */
  public boolean implies(FusedWindows windows, Expression condition) {
    if (!(condition instanceof BinaryComparison comparison)) {
      return false;
    }
    boolean equality = comparison instanceof EqualTo || comparison instanceof EqualNullSafe;
    return comparison.left().dataType() instanceof IntegerType
        && (!equality || limit.k() == 1)
        && windows.definitions().stream()
            .anyMatch(call ->
                call.child() instanceof WindowExpression window
                    && Kernels.rankingKind(window.windowFunction()) == limit.kind()
                    && bound(condition, call.exprId()) == limit.k());
  }

  private static boolean seesPeers(WindowStage stage) {
    return stage.windowExpressions().stream()
        .anyMatch(call -> frame(call).frameType() instanceof RangeFrame$);
  }

  private static SpecifiedWindowFrame frame(WindowExpression call) {
    return call.windowFunction() instanceof FrameLessOffsetWindowFunction offset
        ? offset.fakeFrame()
        : (SpecifiedWindowFrame) call.windowSpec().frameSpecification();
  }

  /** Whether a call reads nothing after the current row and its peers. */
  private static boolean looksBack(WindowExpression call) {
    SpecifiedWindowFrame frame = frame(call);
    boolean earlierRow =
        frame.frameType() instanceof RowFrame$
            && frame.upper() instanceof Literal literal
            && literal.value() instanceof Integer offset
            && offset <= 0;
    return !(call.windowFunction() instanceof SizeBasedWindowFunction)
        && call.deterministic()
        && (frame.upper() instanceof CurrentRow$ || earlierRow);
  }

  /** The greatest value of {@code rank} that can satisfy {@code condition}. */
  private static double bound(Expression condition, ExprId rank) {
    if (condition instanceof And and) {
      return Math.min(bound(and.left(), rank), bound(and.right(), rank));
    } else if (condition instanceof Or or) {
      return Math.max(bound(or.left(), rank), bound(or.right(), rank));
    } else if (condition instanceof In in && isRank(in.value(), rank)) {
      return Scala.<Expression>list(in.list()).stream().mapToDouble(TopK::constant).max().orElse(0);
    } else if (condition instanceof InSet in && isRank(in.child(), rank)) {
      return Scala.list(in.hset()).stream().mapToDouble(TopK::number).max().orElse(0);
    } else if (condition instanceof BinaryComparison comparison) {
      boolean equality = comparison instanceof EqualTo || comparison instanceof EqualNullSafe;
      boolean greater =
          comparison instanceof GreaterThan || comparison instanceof GreaterThanOrEqual;
      boolean rankOnRight = equality ? isRank(comparison.right(), rank) : greater;
      if (isRank(rankOnRight ? comparison.right() : comparison.left(), rank)) {
        double value = constant(rankOnRight ? comparison.left() : comparison.right());
        return comparison instanceof LessThan || comparison instanceof GreaterThan
            ? Math.ceil(value) - 1
            : Math.floor(value);
      }
    }
    return NO_BOUND;
  }

  /** The rank, perhaps in a type that holds every int. */
  private static boolean isRank(Expression expression, ExprId rank) {
    if (expression instanceof Cast cast) {
      DataType type = cast.dataType();
      return (type instanceof LongType || type instanceof DoubleType || type instanceof DecimalType)
          && isRank(cast.child(), rank);
    }
    return expression instanceof Attribute column && column.exprId().equals(rank);
  }

  private static double constant(Expression expression) {
    return expression instanceof Literal literal ? number(literal.value()) : NO_BOUND;
  }

  private static double number(@Nullable Object value) {
    // The next double up, in case the conversion rounded down to a whole number.
    double number =
        value instanceof Decimal decimal
            ? Math.nextUp(decimal.toDouble())
            : value instanceof Number n ? n.doubleValue() : 0;
    return Double.isNaN(number) ? NO_BOUND : number;
  }
}
