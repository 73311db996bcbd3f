package dev.mullion.exec.shuffle;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.partition.KeySample;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.io.Serializable;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;

/**
 * The reducer of each row by the range of its keys. The driver fixes the sample, so a retry agrees.
 */
record RangePlacement(List<SortOrder> order, int reducers, KeySample.Encoded sample)
    implements Serializable {
  private static final int SAMPLES_PER_REDUCER = 40;

  /** Runs a job that reads all of {@code input}. */
  static RangePlacement sample(
      RangePartitioning partitioning, List<Attribute> columns, RDD<InternalRow> input) {
    List<SortOrder> order = Scala.list(partitioning.ordering());
    int wanted = SAMPLES_PER_REDUCER * partitioning.numPartitions();
    // Tasks differ in size, so each takes more than its even share.
    int perTask = Math.max(SAMPLES_PER_REDUCER, 4 * wanted / Math.max(1, input.getNumPartitions()));
    RDD<byte[]> samples =
        Tasks.map(
            input,
            byte[].class,
            rows -> {
              List<SortKey> keys = new ExpressionBinder(columns).keys(order);
              KeySample own = new KeySample(types(order), perTask);
              SplittableRandom random = new SplittableRandom(TaskContext.getPartitionId());
              Source<? extends LazyBatch> batches = BatchIterator.batches(rows, Schema.of(columns));
              for (LazyBatch batch; (batch = batches.next()) != null; ) {
                own.add(new Batch(batch.size(), SortKey.columns(keys, batch)), random);
              }
              return Scala.seq(List.of(Tasks.toBytes(own.encode()))).iterator();
            });
    KeySample all = new KeySample(types(order), wanted);
    for (byte[] sample : (byte[][]) samples.collect()) {
      all.merge(Tasks.fromBytes(sample));
    }
    return new RangePlacement(order, partitioning.numPartitions(), all.encode());
  }

  private static List<ValueType> types(List<SortOrder> order) {
    return StorageType.valueTypes(order);
  }

  Function<LazyBatch, int[]> bind(ExpressionBinder binder) {
    List<SortKey> keys = binder.keys(order);
    KeySample all = new KeySample(types(order), Integer.MAX_VALUE);
    all.merge(sample);
    Function<Batch, int[]> ranges =
        all.ranges(
            IntStream.range(0, keys.size()).mapToObj(k -> keys.get(k).on(k)).toList(), reducers);
    return rows -> ranges.apply(new Batch(rows.size(), SortKey.columns(keys, rows)));
  }
}
