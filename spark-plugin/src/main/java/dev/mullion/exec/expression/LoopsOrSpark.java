package dev.mullion.exec.expression;

import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.rules.expression.VectorExpressionCompiler;
import dev.mullion.rules.type.StorageType;
import java.util.List;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between our loops and Spark's generated code: for an expression when a task starts, and
 * for a batch when a loop cannot vouch for its result. Counts the values that Spark's code
 * computes.
 */
public final class LoopsOrSpark {
  private LongConsumer counter = values -> {};

  void countIn(SQLMetric metric) {
    counter = metric::add;
  }

  /**
   * Those of the expressions that are faster a column at a time, where Spark's code would compute
   * them together in one pass.
   *
   * @param readable whether an expression's inputs can be had as columns
   */
  public static Set<Expression> fasterByColumn(
      List<Expression> all, Predicate<Expression> readable) {
    List<Expression> able =
        all.stream().filter(readable).filter(LoopsOrSpark::gainsFromLoops).toList();
    boolean few = VectorExpressionCompiler.areFew(able);
    return able.stream().filter(one -> few || one instanceof Attribute).collect(Collectors.toSet());
  }

  private static boolean gainsFromLoops(Expression expression) {
    return VectorExpressionCompiler.supports(List.of(expression))
        || (expression.exists(VectorExpressionCompiler::isMuchFaster)
            && !expression.exists(LoopsOrSpark::mayBeCostly));
  }

  /** Spark's code shares such work among the columns that it computes together. */
  private static boolean mayBeCostly(Expression node) {
    return node instanceof UserDefinedExpression
        || (!(node instanceof Literal)
            && StorageType.of(node.dataType()).valueType() == ValueType.BYTES);
  }

  /**
   * One batch's result from {@code loops}, or from {@code spark} if there are none or they give up.
   */
  public <T> T evaluate(@Nullable Supplier<T> loops, Supplier<T> spark) {
    if (loops == null) {
      return spark.get();
    }
    try {
      return loops.get();
    } catch (NeedsGeneralPath e) {
      return spark.get();
    }
  }

  public void computedByRow(long values) {
    counter.accept(values);
  }
}
