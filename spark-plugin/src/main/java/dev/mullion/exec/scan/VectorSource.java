package dev.mullion.exec.scan;

import dev.mullion.exec.compat.LineShims;
import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.expression.LoopsOrSpark;
import dev.mullion.exec.memory.BufferMemory;
import dev.mullion.exec.rows.RowReader;
import dev.mullion.exec.rows.Schema;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.rules.compat.Fields;
import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Filters and projects Spark's column batches. Plain columns are copied in bulk, and computed ones
 * use our loops if they have any. Spark's generated code evaluates the rest, on the vectors in
 * place.
 */
public final class VectorSource implements Source<LazyBatch> {
  private static final ColumnarBatch NO_BATCH = new ColumnarBatch(new ColumnVector[0]);

  private final scala.collection.Iterator<ColumnarBatch> batches;
  private final SQLMetric outputRows;
  private final LoopsOrSpark choice;
  private final long fallbacksPerRow;
  private final Schema scannedSchema;
  private final Schema computedSchema;
  private final VectorSizes sizes;
  private final BufferMemory memory = new BufferMemory();
  private final List<ColumnFunction> outputs = new ArrayList<>();
  private final @Nullable VectorFilter filter;
  private final @Nullable UnsafeProjection projection;
  private final RowReader reader;
  private VectorRows view;
  private BatchBuffer computed;
  private ColumnarBatch batch = NO_BATCH;

  /** The rows of the batch that pass the filter, or null if all do. */
  private int @Nullable [] passing;

  private int count;
  private int taken;

  /** {@code scanned} are the columns of the batches. */
  public VectorSource(
      scala.collection.Iterator<ColumnarBatch> batches,
      List<Attribute> scanned,
      List<Expression> columns,
      List<Expression> conditions,
      SQLMetric outputRows,
      SQLMetric fallbacks) {
    this.batches = batches;
    this.outputRows = outputRows;

    List<Attribute> filtered =
        scanned.stream().map(column -> filtered(column, conditions)).toList();
    ExpressionBinder binder = new ExpressionBinder(filtered);
    binder.countFallbacksIn(fallbacks);
    choice = binder.loopsOrSpark();
    UnaryOperator<Expression> onRow = Fields.binder(filtered, 0);
    List<Expression> byRow = new ArrayList<>();
    Set<Expression> byColumn = LoopsOrSpark.fasterByColumn(columns, VectorReader::canReadInputs);
    for (Expression column : columns) {
      if (byColumn.contains(column)) {
        outputs.add(binder.eager(column));
      } else {
        int index = byRow.size();
        byRow.add(onRow.apply(column));
        outputs.add(rows -> computedByRow(index));
      }
    }
    fallbacksPerRow = byRow.stream().filter(column -> !column.children().isEmpty()).count();
    scannedSchema = Schema.of(scanned);
    computedSchema = Schema.of(byRow);
    sizes = new VectorSizes(byColumn, columns.size(), binder);
    reader = new RowReader(computedSchema);
    newBuffers();
    projection = byRow.isEmpty() ? null : UnsafeProjection.create(Scala.seq(byRow));

    filter = conditions.isEmpty() ? null : new VectorFilter(conditions, scanned, fallbacks);
    if (projection != null) {
      projection.initialize(TaskContext.getPartitionId());
    }
  }

  /** As Spark's filter gives it, since some results depend on whether a column can be null. */
  private static Attribute filtered(Attribute column, List<Expression> conditions) {
    boolean isChecked =
        conditions.stream()
            .anyMatch(condition ->
                condition instanceof IsNotNull check && check.child().semanticEquals(column));
    return isChecked ? column.withNullability(false) : column;
  }

  private void newBuffers() {
    view = new VectorRows(scannedSchema);
    computed = new BatchBuffer(computedSchema.valueTypes());
  }

  private Column computedByRow(int index) {
    return computed.column(index).column();
  }

  @Override
  public @Nullable LazyBatch next() {
    // Decoded dictionaries, and the room of each column's largest batch, add up over the columns.
    if (!memory.mayKeep(view.retainedBytes() + computed.retainedBytes())) {
      newBuffers();
    }
    while (taken == count) {
      if (!nextBatch()) {
        newBuffers();
        memory.release();
        return null;
      }
    }
    takeRows();
    outputRows.add(view.size());
    return project();
  }

  /** Computes the columns that may fail now, and leaves the plain ones until they are read. */
  private LazyBatch project() {
    @Nullable Column[] ready =
        outputs.stream()
            .map(output -> output instanceof ColumnFunction.Channel ? null : output.apply(view))
            .toArray(Column[]::new);
    return new LazyBatch() {
      @Override
      public int size() {
        return view.size();
      }

      @Override
      public Column column(int index) {
        Column column = ready[index];
        return column != null ? column : outputs.get(index).apply(view);
      }

      @Override
      public Column select(int index, int[] rows, int count) {
        return outputs.get(index) instanceof ColumnFunction.Channel plain
            ? view.select(plain.index(), rows, count)
            : column(index).gather(rows, count);
      }
    };
  }

  private boolean nextBatch() {
    if (filter != null) {
      filter.raiseHeldBack();
    }
    LineShims.release(batch);
    batch = NO_BATCH;
    if (!batches.hasNext()) {
      return false;
    }
    batch = batches.next();
    passing = filter == null ? null : filter.select(batch, view);
    count = passing == null ? batch.numRows() : passing.length;
    taken = 0;
    sizes.measure(batch, passing, count);
    return true;
  }

  /** Takes the rest of the batch, or less if its values or the computed ones are large. */
  private void takeRows() {
    int size = sizes.end(taken) - taken;
    int[] rows = taken == 0 ? passing : rowsFrom(taken, size);
    if (projection != null) {
      size = compute(projection, rows, size);
    }
    taken += size;
    view.point(batch, rows, size);
  }

  private int[] rowsFrom(int from, int size) {
    return passing == null
        ? IntStream.range(from, from + size).toArray()
        : Arrays.copyOfRange(passing, from, from + size);
  }

  /** Computes the first rows, until their values fill a batch, and returns their number. */
  private int compute(UnsafeProjection byRow, int @Nullable [] rows, int size) {
    computed.clear();
    computed.ensure(size);
    int done = 0;
    for (long bytes = 0; done < size && bytes < Batch.MAX_BYTES; done++) {
      UnsafeRow values = byRow.apply(batch.getRow(rows == null ? done : rows[done]));
      bytes += values.getSizeInBytes();
      reader.append(values, computed);
    }
    choice.computedByRow(fallbacksPerRow * done);
    return done;
  }
}
