package dev.mullion.exec.shuffle;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Hashes;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.rules.Settings;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.Product2;

/** The map side of the exchange. */
record MapTask(
    List<Attribute> columns,
    Partitioning partitioning,
    @Nullable RangePlacement ranges,
    boolean checksums,
    Settings settings,
    Metrics metrics,
    HeavyReducers heavyReducers)
    implements Tasks.Work<InternalRow, Product2<Object, InternalRow>> {
  @Override
  public scala.collection.Iterator<Product2<Object, InternalRow>> run(
      scala.collection.Iterator<InternalRow> rows) {
    Schema schema = Schema.of(columns);
    Source<? extends LazyBatch> input = BatchIterator.batches(rows, schema);
    ExpressionBinder binder = new ExpressionBinder(columns);
    BlockWriter writer =
        new BlockWriter(
            input,
            schema,
            partitioning.numPartitions(),
            ranges != null ? ranges.bind(binder) : Placement.of(partitioning, binder),
            batch -> observe(input, batch, schema),
            settings);
    SQLMetric blocks = metrics.get(MullionExchange.BLOCKS);
    long[] rowsByReducer = new long[partitioning.numPartitions()];
    return ShuffledBlock.keyed(() -> {
      ShuffledBlock record = writer.next();
      if (record == null) {
        heavyReducers.add(rowsByReducer);
        Arrays.fill(rowsByReducer, 0);
      } else {
        blocks.add(1);
        rowsByReducer[record.reducer()] += record.block().rows();
      }
      return record;
    });
  }

  private long observe(Source<?> input, LazyBatch batch, Schema schema) {
    metrics.get(MullionExchange.ROWS).add(batch.size());
    metrics.get(MullionExchange.DATA_SIZE).add(schema.rowBytes(batch));
    if (input instanceof ChecksummedSource filtered) {
      return filtered.takeChecksum();
    }
    return checksums ? Hashes.checksum(Batch.of(batch, schema.width()).columns(), batch.size()) : 0;
  }
}
