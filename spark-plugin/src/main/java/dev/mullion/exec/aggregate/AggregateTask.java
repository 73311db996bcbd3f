package dev.mullion.exec.aggregate;

import dev.mullion.exec.expression.DefinedColumns;
import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.shuffle.BlockWriter;
import dev.mullion.exec.shuffle.StoredInput;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.group.GroupEvaluator;
import dev.mullion.kernels.group.GroupProgram;
import dev.mullion.kernels.memory.OutputSpool;
import dev.mullion.kernels.partition.GroupStream;
import dev.mullion.kernels.partition.GroupingSpec;
import dev.mullion.kernels.partition.SliceCounters;
import dev.mullion.kernels.partition.StoredRun;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.rules.Settings;
import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.jspecify.annotations.Nullable;

/** A task that gives an aggregate's rows. It starts work when its first row is asked for. */
final class AggregateTask implements Source<Batch> {
  static final String OUTPUT_ROWS = "numOutputRows";
  static final String PEAK_MEMORY = "peakMemory";
  static final String SPILL_SIZE = "spillSize";

  /**
   * What the tasks are sent.
   *
   * @param columns made from the keys and then the results of each function
   * @param adjacentKeys the keys on which the input arrives one value after another, if any
   */
  record Spec(
      GroupProgram program,
      List<Attribute> input,
      DefinedColumns.Spec columns,
      List<Integer> adjacentKeys,
      Settings settings,
      Metrics metrics)
      implements Serializable {}

  private final Spec spec;
  private final scala.collection.Iterator<InternalRow> rows;
  private final TaskMemory memory;

  private @Nullable Source<Batch> groups;

  AggregateTask(Spec spec, scala.collection.Iterator<InternalRow> rows) {
    this.spec = spec;
    this.rows = rows;
    this.memory = new TaskMemory(spec.settings().spillBytes());
    reportAtEnd(spec.metrics(), memory);
  }

  /** Static, so that the task does not hold on to the last slice. */
  private static void reportAtEnd(Metrics metrics, TaskMemory memory) {
    Tasks.onCompletion(() -> {
      metrics.get(PEAK_MEMORY).add(memory.peakBytes());
      metrics.get(SPILL_SIZE).add(memory.spilledBytes());
      TaskContext.get().taskMetrics().incPeakExecutionMemory(memory.peakBytes());
    });
  }

  private Source<Batch> start() {
    Schema schema = Schema.of(spec.input());
    int sliceRows = spec.settings().sliceRows();
    Source<StoredRun> runs;
    if (spec.adjacentKeys().isEmpty()) {
      StoredInput input =
          new StoredInput(BlockWriter.blocks(rows, schema, spec.settings()), memory);
      runs = new ArrayDeque<>(input.runs(sliceRows / 2))::poll;
    } else {
      runs =
          new GroupStream(
              BatchIterator.batches(rows, schema),
              grouping(schema, spec.adjacentKeys().stream()),
              Math.max(1, sliceRows / 2),
              memory);
    }
    GroupEvaluator evaluator =
        new GroupEvaluator(
            spec.program(),
            grouping(schema, IntStream.range(0, spec.program().keys()).boxed()),
            runs,
            memory,
            new SliceCounters());
    return new DefinedColumns(
        spec.columns(), new OutputSpool(evaluator, evaluator::dropWorkingMemory, memory));
  }

  private GroupingSpec grouping(Schema schema, Stream<Integer> keys) {
    return GroupEvaluator.grouping(
        schema.valueTypes(), keys.map(SortKey::ascending).toList(), spec.settings().sliceRows());
  }

  @Override
  public @Nullable Batch next() {
    groups = groups != null ? groups : start();
    Batch batch = groups.next();
    if (batch == null) {
      groups = () -> null;
      memory.close();
    } else {
      spec.metrics().get(OUTPUT_ROWS).add(batch.size());
    }
    return batch;
  }
}
