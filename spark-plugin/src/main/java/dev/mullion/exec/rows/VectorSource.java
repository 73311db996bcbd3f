package dev.mullion.exec.rows;

import dev.mullion.exec.compat.LineShims;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Rows;
import dev.mullion.kernels.column.Source;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.kernel.Layout;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.BasePredicate;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Predicate;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projects Spark's column batches. Spark's generated code evaluates the conditions, the
 * computed columns and the nested ones, on the vectors in place. The other columns are copied in
 * bulk.
 */
public final class VectorSource implements Source<Rows> {
  private static final ColumnarBatch NO_BATCH = new ColumnarBatch(new ColumnVector[0]);

  private final scala.collection.Iterator<ColumnarBatch> batches;
  private final SQLMetric outputRows;
  private final VectorRows view;
  private final @Nullable BasePredicate filter;
  private final @Nullable UnsafeProjection projection;
  private final RowReader reader;
  private final BatchBuffer computed;
  private ColumnarBatch batch = NO_BATCH;
  private int position;

  /** The expressions are bound to the columns of the batches. */
  public VectorSource(
      scala.collection.Iterator<ColumnarBatch> batches,
      List<Expression> columns,
      List<Expression> conditions,
      SQLMetric outputRows) {
    this.batches = batches;
    this.outputRows = outputRows;
    List<Expression> byRow = new ArrayList<>();
    int[] ordinals = new int[columns.size()];
    for (int c = 0; c < ordinals.length; c++) {
      if (columns.get(c) instanceof BoundReference vector
          && VectorReader.canRead(vector.dataType())) {
        ordinals[c] = vector.ordinal();
      } else {
        ordinals[c] = ~byRow.size();
        byRow.add(columns.get(c));
      }
    }
    view = new VectorRows(Schema.of(columns), ordinals);
    reader = new RowReader(Schema.of(byRow));
    computed = new BatchBuffer(Layout.valueTypes(byRow));
    projection = byRow.isEmpty() ? null : UnsafeProjection.create(Scala.seq(byRow));
    // AND goes on past a null, where a filter stops.
    filter =
        conditions.stream()
            .<Expression>map(condition -> new EqualNullSafe(condition, Literal.TrueLiteral()))
            .reduce(And::new)
            .map(Predicate::create)
            .orElse(null);
    if (projection != null) {
      projection.initialize(TaskContext.getPartitionId());
    }
    if (filter != null) {
      filter.initialize(TaskContext.getPartitionId());
    }
  }

  @Override
  public @Nullable Rows next() {
    do {
      if (position == batch.numRows() && !nextBatch()) {
        return null;
      }
      selectRows();
    } while (view.size() == 0);
    outputRows.add(view.size());
    return view;
  }

  private boolean nextBatch() {
    LineShims.release(batch);
    batch = NO_BATCH;
    position = 0;
    if (!batches.hasNext()) {
      return false;
    }
    batch = batches.next();
    return true;
  }

  /** Takes the rest of the batch, or less if the computed values are large. */
  private void selectRows() {
    int end = batch.numRows();
    if (filter == null && projection == null) {
      position = end;
      view.point(batch, null, end, computed.batch());
      return;
    }
    int[] rows = new int[end - position];
    computed.clear();
    computed.ensure(rows.length);
    int count = 0;
    for (long bytes = 0; position < end && bytes < RowReader.BATCH_BYTES; position++) {
      InternalRow row = batch.getRow(position);
      if (filter == null || filter.eval(row)) {
        rows[count++] = position;
        if (projection != null) {
          UnsafeRow values = projection.apply(row);
          bytes += values.getSizeInBytes();
          reader.append(values, computed);
        }
      }
    }
    view.point(batch, rows, count, computed.batch());
  }
}
