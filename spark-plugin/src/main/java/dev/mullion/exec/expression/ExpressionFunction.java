package dev.mullion.exec.expression;

import dev.mullion.exec.rows.RowReader;
import dev.mullion.exec.rows.RowWriter;
import dev.mullion.exec.rows.Schema;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.expression.DistinctRows;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.expression.VectorExpressionCompiler;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CallMethodViaReflection;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.catalyst.expressions.objects.InvokeLike;
import org.jspecify.annotations.Nullable;

/**
 * Any expression. Unless all of it has loops, the parts that gain most from theirs are computed
 * first, and Spark's own generated code evaluates the rest a row at a time; or all of it, if a loop
 * cannot vouch for its result.
 */
final class ExpressionFunction implements ColumnFunction {
  private final Schema result;
  private final RowReader reader;
  private final LoopsOrSpark choice;
  private final Evaluation inParts;
  private final Evaluation bySpark;
  private final ColumnFunction eager = this::evaluateEagerly;

  ExpressionFunction(
      Expression expression, VectorExpressionCompiler columnar, LoopsOrSpark choice) {
    this.choice = choice;
    this.result = Schema.of(List.of(expression));
    this.reader = new RowReader(result);
    this.inParts =
        new Evaluation(
            expression,
            true,
            part ->
                part.equals(expression)
                        || part instanceof Attribute
                        || VectorExpressionCompiler.isMuchFaster(part)
                    ? columnar.compile(part)
                    : null);
    this.bySpark =
        new Evaluation(
            expression, false, part -> part instanceof Attribute ? columnar.compile(part) : null);
  }

  @Override
  public Column apply(LazyBatch rows) {
    BatchBuffer out = new BatchBuffer(result.valueTypes()).limitBytes();
    try {
      return evaluate(rows, out);
    } catch (BytePool.OverflowException e) {
      throw e;
    } catch (Exception e) {
      throw new RowException(out.batch(), e);
    }
  }

  /** For keys and inputs, which Spark evaluates for all rows before it returns any. */
  ColumnFunction eager() {
    return eager;
  }

  private Column evaluateEagerly(LazyBatch rows) {
    return evaluate(rows, new BatchBuffer(result.valueTypes()));
  }

  private Column evaluate(LazyBatch rows, BatchBuffer out) {
    return choice.evaluate(() -> inParts.run(rows, out), () -> bySpark.run(rows, out));
  }

  private static boolean isUsersCode(Expression node) {
    return node instanceof UserDefinedExpression
        || node instanceof InvokeLike
        || node instanceof CallMethodViaReflection;
  }

  private final class Evaluation {
    private final List<ColumnFunction> parts = new ArrayList<>();
    private final Map<Expression, BoundReference> references = new LinkedHashMap<>();
    private final Expression rest;
    private final RowWriter writer;
    private final @Nullable DistinctRows distinct;
    private @Nullable UnsafeProjection projection;

    Evaluation(
        Expression expression,
        boolean maySkipRows,
        Function<Expression, @Nullable ColumnFunction> asPart) {
      rest = withoutParts(expression, asPart);
      writer = new RowWriter(Schema.of(List.copyOf(references.values())));
      boolean isPure =
          expression.deterministic() && !expression.exists(ExpressionFunction::isUsersCode);
      distinct = maySkipRows && isPure ? new DistinctRows() : null;
    }

    private Expression withoutParts(
        Expression expression, Function<Expression, @Nullable ColumnFunction> asPart) {
      ColumnFunction part = asPart.apply(expression);
      if (part == null) {
        return expression.mapChildren(child -> withoutParts(child, asPart));
      }
      return references.computeIfAbsent(
          expression,
          key -> {
            parts.add(part);
            return new BoundReference(parts.size() - 1, key.dataType(), key.nullable());
          });
    }

    Column run(LazyBatch rows, BatchBuffer out) {
      if (rest instanceof BoundReference) {
        return parts.get(0).apply(rows);
      }
      Batch arguments =
          new Batch(rows.size(), parts.stream().map(part -> part.apply(rows)).toList());
      Column shared = distinct == null ? null : distinct.apply(arguments, this::byRowOrGiveUp);
      return shared != null ? shared : byRow(arguments, out);
    }

    /** An error must come with the results of the rows before it, in their own order. */
    private Column byRowOrGiveUp(Batch arguments) {
      try {
        return byRow(arguments, new BatchBuffer(result.valueTypes()).limitBytes());
      } catch (Exception e) {
        throw new NeedsGeneralPath();
      }
    }

    private Column byRow(Batch rows, BatchBuffer out) {
      writer.bind(rows::column, rows.size());
      if (projection == null) {
        projection = UnsafeProjection.create(Scala.seq(List.of(rest)));
      }
      choice.computedByRow(rows.size());
      out.ensure(rows.size());
      for (int i = 0; i < rows.size(); i++) {
        reader.append(projection.apply(writer.row(i)), out);
      }
      return out.column(0).column();
    }
  }
}
