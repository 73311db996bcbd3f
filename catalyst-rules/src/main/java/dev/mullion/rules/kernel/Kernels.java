package dev.mullion.rules.kernel;

import dev.mullion.kernels.frame.Edge;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.Pick;
import dev.mullion.kernels.function.Ranking;
import dev.mullion.kernels.window.WindowCall;
import dev.mullion.rules.call.RecurrenceCall;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.DenseRank;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.FrameLessOffsetWindowFunction;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NTile;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.PercentRank;
import org.apache.spark.sql.catalyst.expressions.Rank;
import org.apache.spark.sql.catalyst.expressions.RowNumber;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.jspecify.annotations.Nullable;

/** The one place that chooses a kernel. A call without one runs on the general path. */
public final class Kernels {
  /** What EXPLAIN shows for a call without a kernel. */
  public static final String GENERAL = "general";

  private static final Edge UNBOUNDED = new Edge.Unbounded();
  private static final Frame WHOLE_PARTITION = new Frame(UNBOUNDED, UNBOUNDED);

  private Kernels() {}

  public static String name(WindowExpression call) {
    Choice choice = choose(call, false);
    return choice == null ? GENERAL : choice.name();
  }

  /** The call as the evaluator runs it, with its result in {@code channel}. */
  public static WindowCall bind(
      WindowExpression call, int channel, boolean strictFloat, Binder binder) {
    Choice choice = choose(call, strictFloat);
    if (choice == null) {
      return new WindowCall(channel, null, WHOLE_PARTITION, List.of(), List.of());
    }
    Frame frame = choice.frame() != null ? choice.frame() : Frames.bind(call.windowSpec(), binder);
    return new WindowCall(
        channel,
        choice.function(),
        frame,
        choice.arguments().stream().map(binder::column).toList(),
        choice.ownArguments().stream().map(binder::column).toList());
  }

  private static @Nullable Choice choose(WindowExpression call, boolean strictFloat) {
    Expression function = call.windowFunction();
    if (function instanceof FrameLessOffsetWindowFunction offset) {
      return neighbour(offset);
    } else if (!Frames.isSupported(call.windowSpec())) {
      return null;
    } else if (function instanceof AggregateExpression aggregate) {
      Choice choice = AggregateKernels.choose(aggregate.aggregateFunction(), strictFloat);
      Expression filter = Scala.orNull(aggregate.filter());
      return choice == null || filter == null ? choice : filtered(choice, filter);
    } else if (function instanceof RecurrenceCall recurrence) {
      return AggregateKernels.choose(recurrence, strictFloat);
    } else if (function instanceof NthValue nth) {
      long n = constant(nth.offset());
      return new Choice("pick", new Pick(n, false, nth.ignoreNulls()), List.of(nth.input()));
    } else if (function instanceof NTile tile) {
      return new Choice(
          "ranking", new Ranking(Ranking.Kind.NTILE, (int) constant(tile.buckets())), List.of());
    }
    Ranking.Kind kind = rankingKind(function);
    return kind == null ? null : new Choice("ranking", new Ranking(kind, 0), List.of());
  }

  /** Null for anything but a ranking function without arguments. */
  public static Ranking.@Nullable Kind rankingKind(Expression function) {
    if (function instanceof RowNumber) {
      return Ranking.Kind.ROW_NUMBER;
    } else if (function instanceof Rank) {
      return Ranking.Kind.RANK;
    } else if (function instanceof DenseRank) {
      return Ranking.Kind.DENSE_RANK;
    } else if (function instanceof PercentRank) {
      return Ranking.Kind.PERCENT_RANK;
    }
    return function instanceof CumeDist ? Ranking.Kind.CUME_DIST : null;
  }

  /** lag and lead. Catalyst has already negated the offset of lag. */
  private static @Nullable Choice neighbour(FrameLessOffsetWindowFunction function) {
    if (!(function.fakeFrame().lower() instanceof Literal literal
            && literal.value() instanceof Integer offset)
        || offset == Integer.MIN_VALUE) {
      return null;
    }
    Expression fallback = Shims.defaultValue(function);
    List<Expression> own =
        fallback instanceof Literal value && value.value() == null ? List.of() : List.of(fallback);
    Edge next = new Edge.RowOffset(Integer.signum(offset));
    Frame frame = offset < 0 ? new Frame(UNBOUNDED, next) : new Frame(next, UNBOUNDED);
    Pick pick =
        new Pick(Math.max(1, Math.abs(offset)), offset < 0, function.ignoreNulls() && offset != 0);
    return new Choice("pick", pick, List.of(function.input()), own, frame);
  }

  /** FILTER hides a row by making its arguments null, which works unless nulls count. */
  private static @Nullable Choice filtered(Choice choice, Expression filter) {
    if (!(choice.function() instanceof FrameFunction<?> framed && framed.skipsNulls())) {
      return null;
    }
    List<Expression> arguments =
        choice.arguments().isEmpty() ? List.of(Literal.TrueLiteral()) : choice.arguments();
    List<Expression> masked =
        arguments.stream()
            .<Expression>map(a -> new If(filter, a, new Literal(null, a.dataType())))
            .toList();
    return new Choice(
        choice.name(), choice.function(), masked, choice.ownArguments(), choice.frame());
  }

  private static long constant(Expression foldable) {
    return ((Number) foldable.eval(null)).longValue();
  }
}
