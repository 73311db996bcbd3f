package dev.mullion.exec.aggregate;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.shuffle.ChecksummedSource;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.Hashes;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.group.CombinerTree;
import dev.mullion.kernels.group.GroupProgram;
import dev.mullion.rules.type.StorageType;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/** Combines a map task's rows. */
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
  private final TaskMemory memory = new TaskMemory(Long.MAX_VALUE);
  private Source<Batch> combined;
  private long checksum;

  CombineSource(Spec spec, scala.collection.Iterator<InternalRow> rows) {
    this.spec = spec;
    this.input = BatchIterator.batches(rows, Schema.of(spec.input()));
    int keys = spec.input().size() - (spec.output().size() - spec.program().keys());
    List<CombinerTree.GroupingSet> sets =
        spec.sets().isEmpty()
            ? List.of(
                new CombinerTree.GroupingSet(
                    IntStream.range(0, keys).boxed().toList(), batch -> batch))
            : spec.sets().stream().map(set -> bind(set, keys)).toList();
    combined =
        new CombinerTree(
            this::read,
            new GroupProgram(keys, spec.program().functions()),
            StorageType.valueTypes(spec.input()),
            sets,
            spec.sliceRows(),
            TaskContext.getPartitionId(),
            memory);
  }

  private CombinerTree.GroupingSet bind(List<Expression> set, int keys) {
    ExpressionBinder binder = new ExpressionBinder(spec.input());
    List<ColumnFunction> values = set.stream().map(binder::eager).toList();
    return new CombinerTree.GroupingSet(
        set.stream()
            .filter(Attribute.class::isInstance)
            .map(key -> binder.channel((Attribute) key))
            .distinct()
            .sorted()
            .toList(),
        rows ->
            new Batch(
                rows.size(),
                Stream.concat(
                        values.stream().map(key -> key.apply(rows)),
                        rows.columns().stream().skip(keys))
                    .toList()));
  }

  private @Nullable Batch read() {
    LazyBatch rows = input.next();
    Batch batch = rows == null ? null : Batch.of(rows, spec.input().size());
    if (batch != null && spec.checksums()) {
      checksum += Hashes.checksum(batch.columns(), batch.size());
    }
    return batch;
  }

  @Override
  public @Nullable LazyBatch next() {
    Batch batch = combined.next();
    if (batch == null) {
      combined = () -> null;
      memory.close();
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
