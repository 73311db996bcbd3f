package dev.mullion.exec.aggregate;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.shuffle.ChecksummedSource;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.Hashes;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.group.Combiner;
import dev.mullion.kernels.group.GroupProgram;
import dev.mullion.rules.type.StorageType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * Combines a map task's rows. With grouping sets, it expands what it has combined, and combines
 * again.
 */
final class CombineSource implements ChecksummedSource {
  /**
   * What the tasks are sent.
   *
   * @param sets each grouping set's keys, as input keys or constants; empty for a plain GROUP BY
   */
  record Spec(
      GroupProgram program,
      List<Attribute> input,
      List<List<Expression>> sets,
      List<Attribute> output,
      boolean checksums,
      int sliceRows,
      SQLMetric outputRows)
      implements Serializable {}

  private final Spec spec;
  private final Source<? extends LazyBatch> input;
  private final List<TaskMemory> memory = new ArrayList<>();
  private Source<Batch> combined;
  private long checksum;

  CombineSource(Spec spec, scala.collection.Iterator<InternalRow> rows) {
    this.spec = spec;
    this.input = BatchIterator.batches(rows, Schema.of(spec.input()));
    if (spec.sets().isEmpty()) {
      combined = combiner(this::read, spec.program(), spec.input());
    } else {
      int keys = spec.input().size() - (spec.output().size() - spec.program().keys());
      Source<Batch> finest =
          combiner(this::read, new GroupProgram(keys, spec.program().functions()), spec.input());
      combined = combiner(expanded(finest, keys), spec.program(), spec.output());
    }
  }

  private Source<Batch> combiner(
      Source<? extends LazyBatch> rows, GroupProgram program, List<Attribute> columns) {
    TaskMemory own = new TaskMemory(Long.MAX_VALUE);
    memory.add(own);
    return new Combiner(
        rows,
        program,
        StorageType.valueTypes(columns),
        spec.sliceRows(),
        TaskContext.getPartitionId(),
        own);
  }

  private @Nullable Batch read() {
    LazyBatch rows = input.next();
    Batch batch = rows == null ? null : Batch.of(rows, spec.input().size());
    if (batch != null && spec.checksums()) {
      checksum += Hashes.checksum(batch.columns(), batch.size());
    }
    return batch;
  }

  /** Each batch once for each grouping set. */
  private Source<Batch> expanded(Source<Batch> finest, int keys) {
    ExpressionBinder binder = new ExpressionBinder(spec.input());
    List<List<ColumnFunction>> sets =
        spec.sets().stream().map(set -> set.stream().map(binder::eager).toList()).toList();
    return new Source<>() {
      private @Nullable Batch rows;
      private int set;

      @Override
      public @Nullable Batch next() {
        Batch current = set == 0 ? finest.next() : rows;
        rows = current;
        if (current == null) {
          return null;
        }
        List<Column> columns = new ArrayList<>();
        sets.get(set).forEach(key -> columns.add(key.apply(current)));
        columns.addAll(current.columns().subList(keys, current.columns().size()));
        set = (set + 1) % sets.size();
        return new Batch(current.size(), columns);
      }
    };
  }

  @Override
  public @Nullable LazyBatch next() {
    Batch batch = combined.next();
    if (batch == null) {
      combined = () -> null;
      memory.forEach(TaskMemory::close);
    } else {
      spec.outputRows().add(batch.size());
    }
    return batch;
  }

  @Override
  public long takeChecksum() {
    long taken = checksum;
    checksum = 0;
    return taken;
  }
}
