package dev.mullion.exec.window;

import dev.mullion.exec.compat.SessionSettings;
import dev.mullion.exec.compat.Tasks;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.shuffle.BlockWriter;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.eval.GroupStream;
import dev.mullion.kernels.eval.Parking;
import dev.mullion.kernels.eval.Program;
import dev.mullion.kernels.eval.TaskEvaluator;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** A task that gives a window's rows. It starts work when its first row is asked for. */
final class WindowTask implements Source<Batch> {
  /** A task of up to this many slices is evaluated at once, and its keys ascend as Spark's do. */
  private static final int SMALL_TASK_SLICES = 2;

  private final SparkHost host;
  private final SessionSettings session;
  private final Function<SparkHost, @Nullable TaskEvaluator> start;
  private final long rowLimit;
  private final @Nullable SQLMetric outputRows;
  private @Nullable Source<Batch> evaluator;

  /**
   * {@code isLast} says whether the rows are the operator's output, rather than one step's. {@code
   * start} gives null if there are none.
   */
  WindowTask(WindowSpec spec, boolean isLast, Function<SparkHost, @Nullable TaskEvaluator> start) {
    this.host = new SparkHost(spec);
    this.session = spec.session();
    this.start = start;
    this.rowLimit = isLast ? spec.rowLimit() : Long.MAX_VALUE;
    this.outputRows = isLast ? spec.metrics().get(WindowMetrics.OUTPUT_ROWS) : null;
  }

  /** Evaluates each partition of {@code input} on one task, a few reducers at a time. */
  static RDD<InternalRow> over(RDD<InternalRow> input, WindowSpec spec) {
    return Tasks.map(
        input,
        InternalRow.class,
        rows ->
            new BatchIterator(
                new WindowTask(spec, true, host -> evaluate(spec, rows, host)),
                Schema.of(spec.output())));
  }

  private static @Nullable TaskEvaluator evaluate(
      WindowSpec spec, scala.collection.Iterator<InternalRow> rows, SparkHost host) {
    Schema schema = Schema.of(spec.input());
    int sliceRows = spec.settings().sliceRows();
    if (spec.streams()) {
      Program program = host.compile();
      int pieceRows = (int) Math.max(1, Math.min(sliceRows / 2, spec.rowLimit()));
      GroupStream groups =
          new GroupStream(BatchIterator.batches(rows, schema), program, pieceRows, host);
      return new TaskEvaluator(program, groups, sliceRows, host, host.counters());
    }
    StoredInput input = host.read(BlockWriter.blocks(rows, schema, spec.settings()));
    if (input.rows() == 0) {
      return null;
    }
    boolean ascending = spec.keysAscend() || input.rows() <= (long) SMALL_TASK_SLICES * sliceRows;
    return new TaskEvaluator(
        ascending ? host.compile() : host.compile().withoutPresentation(),
        ascending ? List.of(input.whole()) : input.pieces(sliceRows / 2),
        sliceRows,
        host,
        host.counters());
  }

  @Override
  public @Nullable Batch next() {
    if (evaluator == null) {
      TaskEvaluator rows = start.apply(host);
      evaluator =
          rows == null
              ? () -> null
              : new Parking(rows.stopAfter(rowLimit), rows::dropWorkingMemory, host);
    }
    Batch batch = session.during(evaluator::next);
    if (batch == null) {
      evaluator = () -> null;
      host.close();
    } else if (outputRows != null) {
      outputRows.add(batch.size());
    }
    return batch;
  }
}
