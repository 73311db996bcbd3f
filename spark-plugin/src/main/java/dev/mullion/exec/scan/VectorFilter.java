package dev.mullion.exec.scan;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.expression.LoopsOrSpark;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.RowException;
import dev.mullion.rules.compat.Fields;
import dev.mullion.rules.expression.VectorExpressionCompiler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Tests the rows of Spark's column batches: a batch at a time with our loops, else row by row. */
final class VectorFilter {
  /** Keeps those of the first {@code count} rows that pass, and returns their number. */
  private interface Test {
    int narrow(ColumnarBatch batch, VectorRows view, int[] rows, int count);
  }

  private final List<Test> tests = new ArrayList<>();
  private final Expression onRow;
  private final LoopsOrSpark choice;
  private @Nullable BasePredicate predicate;
  private @Nullable Exception heldBack;

  VectorFilter(List<Expression> conditions, List<Attribute> scanned, SQLMetric fallbacks) {
    ExpressionBinder binder = new ExpressionBinder(scanned);
    binder.countFallbacksIn(fallbacks);
    choice = binder.loopsOrSpark();
    UnaryOperator<Expression> toRow = Fields.binder(scanned, 0);
    if (VectorExpressionCompiler.supports(conditions)
        && conditions.stream().allMatch(VectorReader::canReadInputs)) {
      conditions.forEach(condition -> tests.add(test(condition, binder)));
    }
    // AND goes on past a null, where a filter stops.
    onRow =
        conditions.stream()
            .<Expression>map(
                condition -> new EqualNullSafe(toRow.apply(condition), Literal.TrueLiteral()))
            .reduce(And::new)
            .orElseThrow();
  }

  private static Test test(Expression condition, ExpressionBinder binder) {
    if (condition instanceof IsNotNull check && check.child() instanceof Attribute column) {
      int ordinal = binder.channel(column);
      return (batch, view, rows, count) -> withoutNulls(batch.column(ordinal), rows, count);
    }
    ColumnFunction loops =
        Objects.requireNonNull(new VectorExpressionCompiler(binder::column).compile(condition));
    VectorSizes sizes = new VectorSizes(List.of(condition), 1, binder);
    return (batch, view, rows, count) -> {
      sizes.measure(batch, rows, count);
      int kept = 0;
      for (int from = 0, to; from < count; from = to) {
        to = sizes.end(from);
        view.point(batch, from == 0 ? rows : Arrays.copyOfRange(rows, from, to), to - from);
        long[] holds = loops.apply(view).values();
        for (int i = from; i < to; i++) {
          rows[kept] = rows[i];
          kept += (int) holds[i - from];
        }
      }
      return kept;
    };
  }

  private static int withoutNulls(ColumnVector vector, int[] rows, int count) {
    if (!VectorReader.mayHaveNull(vector)) {
      return count;
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      rows[kept] = row;
      kept += vector.isNullAt(row) ? 0 : 1;
    }
    return kept;
  }

  /** The rows that pass, or null if all do. The loops read the batch through {@code view}. */
  int @Nullable [] select(ColumnarBatch batch, VectorRows view) {
    int[] rows = new int[batch.numRows()];
    int count =
        choice.evaluate(
            tests.isEmpty() ? null : () -> byLoops(batch, view, rows), () -> byRow(batch, rows));
    return count == rows.length ? null : Arrays.copyOf(rows, count);
  }

  /** Each condition reads only the rows that are left. */
  private int byLoops(ColumnarBatch batch, VectorRows view, int[] rows) {
    for (int row = 0; row < rows.length; row++) {
      rows[row] = row;
    }
    int count = rows.length;
    for (Test test : tests) {
      count = test.narrow(batch, view, rows, count);
    }
    return count;
  }

  private int byRow(ColumnarBatch batch, int[] rows) {
    if (predicate == null) {
      predicate = Predicate.create(onRow);
      predicate.initialize(TaskContext.getPartitionId());
    }
    choice.computedByRow(rows.length);
    int kept = 0;
    try {
      for (int row = 0; row < rows.length; row++) {
        rows[kept] = row;
        kept += predicate.eval(batch.getRow(row)) ? 1 : 0;
      }
    } catch (Exception e) {
      heldBack = e;
    }
    return kept;
  }

  /**
   * A selection ends at a row that fails. Its error waits, since an earlier row may fail later on.
   */
  void raiseHeldBack() {
    if (heldBack != null) {
      RowException.<RuntimeException>rethrow(heldBack);
    }
  }
}
