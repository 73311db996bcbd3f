package dev.mullion.exec.rows;

import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.rules.columnar.Columnar;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/** Tests the rows of Spark's column batches: a batch at a time with our loops, else row by row. */
final class VectorFilter {
  /** Keeps those of the first {@code count} rows that pass, and returns their number. */
  private interface Test {
    int narrow(VectorRows view, int[] rows, int count);
  }

  private final List<Test> tests = new ArrayList<>();
  private final Expression onRow;
  private @Nullable BasePredicate predicate;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0]);
  private byte @Nullable [] verdicts;

  VectorFilter(
      List<Expression> conditions, ExpressionBinder binder, UnaryOperator<Expression> toRow) {
    if (Columnar.supports(conditions)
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

  private Test test(Expression condition, ExpressionBinder binder) {
    if (condition instanceof IsNotNull check && check.child() instanceof Attribute column) {
      int ordinal = binder.slot(column);
      return (view, rows, count) -> withoutNulls(batch.column(ordinal), rows, count);
    }
    ColumnFunction loops = Objects.requireNonNull(new Columnar(binder::column).compile(condition));
    return (view, rows, count) -> {
      view.point(batch, rows, count);
      long[] holds = loops.apply(view).values();
      int kept = 0;
      for (int i = 0; i < count; i++) {
        rows[kept] = rows[i];
        kept += (int) holds[i];
      }
      return kept;
    };
  }

  private static int withoutNulls(ColumnVector vector, int[] rows, int count) {
    if (!vector.hasNull()) {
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

  /** Moves to a batch. Each condition reads, through {@code view}, only the rows that are left. */
  void start(ColumnarBatch vectors, VectorRows view) {
    batch = vectors;
    verdicts = null;
    if (tests.isEmpty()) {
      return;
    }
    int[] rows = IntStream.range(0, vectors.numRows()).toArray();
    int count = rows.length;
    try {
      for (Test test : tests) {
        count = test.narrow(view, rows, count);
      }
    } catch (NeedsGeneralPath e) {
      return;
    }
    byte[] passing = new byte[rows.length];
    for (int i = 0; i < count; i++) {
      passing[rows[i]] = 1;
    }
    verdicts = passing;
  }

  /** 1 or 0. */
  int passes(int row) {
    if (verdicts != null) {
      return verdicts[row];
    } else if (predicate == null) {
      predicate = Predicate.create(onRow);
      predicate.initialize(TaskContext.getPartitionId());
    }
    return predicate.eval(batch.getRow(row)) ? 1 : 0;
  }
}
