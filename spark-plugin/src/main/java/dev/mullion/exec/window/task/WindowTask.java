package dev.mullion.exec.window.task;

import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.shuffle.BlockWriter;
import dev.mullion.exec.shuffle.StoredInput;
import dev.mullion.exec.task.SessionSettings;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.memory.OutputSpool;
import dev.mullion.kernels.partition.GroupStream;
import dev.mullion.kernels.window.WindowEvaluator;
import dev.mullion.kernels.window.WindowProgram;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** A task that gives a window's rows. It starts work when its first row is asked for. */
public final class WindowTask implements Source<Batch> {
  /** A task of up to this many slices is evaluated at once, and its keys ascend as Spark's do. */
  private static final int SMALL_TASK_SLICES = 2;

  private final WindowHost host;
  private final SessionSettings session;
  private final Function<WindowHost, @Nullable WindowEvaluator> start;
  private final long rowLimit;
  private final @Nullable SQLMetric outputRows;
  private @Nullable Source<Batch> evaluator;

  /**
   * {@code isLast} says whether the rows are the operator's output, rather than one stage's. {@code
   * start} gives null if there are none.
   */
  public WindowTask(
      WindowSpec spec, boolean isLast, Function<WindowHost, @Nullable WindowEvaluator> start) {
    this.host = new WindowHost(spec);
    this.session = spec.session();
    this.start = start;
    this.rowLimit = isLast ? spec.rowLimit() : Long.MAX_VALUE;
    this.outputRows = isLast ? spec.metrics().get(WindowMetrics.OUTPUT_ROWS) : null;
  }

  /** Evaluates each partition of {@code input} on one task, a few reducers at a time. */
  public static RDD<InternalRow> over(RDD<InternalRow> input, WindowSpec spec) {
    return Tasks.map(
        input,
        InternalRow.class,
        rows ->
            new BatchIterator(
                new WindowTask(spec, true, host -> evaluate(spec, rows, host)),
                Schema.of(spec.output())));
  }

  private static @Nullable WindowEvaluator evaluate(
      WindowSpec spec, scala.collection.Iterator<InternalRow> rows, WindowHost host) {
    Schema schema = Schema.of(spec.input());
    int sliceRows = spec.settings().sliceRows();
    if (spec.streams()) {
      WindowProgram program = host.compile();
      int runRows = (int) Math.max(1, Math.min(sliceRows / 2, spec.rowLimit()));
      GroupStream groups =
          new GroupStream(
              BatchIterator.batches(rows, schema),
              program.grouping(sliceRows),
              runRows,
              host.environment().task());
      return new WindowEvaluator(program, groups, host.environment());
    }
    StoredInput input = host.read(BlockWriter.blocks(rows, schema, spec.settings()));
    if (input.rows() == 0) {
      return null;
    }
    boolean ascending = spec.keysAscend() || input.rows() <= (long) SMALL_TASK_SLICES * sliceRows;
    return WindowEvaluator.of(
        ascending ? host.compile() : host.compile().withoutOutputOrder(),
        ascending && !spec.reducersAscend() ? List.of(input.whole()) : input.runs(sliceRows / 2),
        host.environment());
  }

  @Override
  public @Nullable Batch next() {
    if (evaluator == null) {
      WindowEvaluator rows = start.apply(host);
      evaluator =
          rows == null
              ? () -> null
              : new OutputSpool(
                  rows.stopAfter(rowLimit), rows::dropWorkingMemory, host.environment().task());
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
