package dev.mullion.exec.split;

import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.shuffle.BlockWriter;
import dev.mullion.exec.shuffle.ShuffledBlock;
import dev.mullion.exec.task.Tasks;
import dev.mullion.exec.window.task.WindowHost;
import dev.mullion.exec.window.task.WindowSpec;
import dev.mullion.exec.window.task.WindowTask;
import dev.mullion.kernels.block.BlockRouter;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.kernels.partition.StoredRun;
import dev.mullion.kernels.split.SkewSplit;
import dev.mullion.kernels.window.WindowProgram;
import dev.mullion.rules.compat.Scala;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.apache.spark.Partition;
import org.apache.spark.SparkThrowable;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.ShuffledRowRDDPartition;
import org.jspecify.annotations.Nullable;
import scala.Product2;

/**
 * What the tasks of one split stage do. See {@link SkewSplit}.
 *
 * @param repeatsOrder see {@link SkewSplit.Origin}
 */
record SplitTasks(WindowSpec spec, int stage, boolean repeatsOrder, int wantedRanges)
    implements Serializable {
  /** What the tasks of one job may report to the driver in all. */
  private static final long MAX_REPORT_BYTES = 64 << 20;

  /** What a task reports when it cannot do its part. The unsplit window then raises any error. */
  enum Failed {
    TASK
  }

  private SkewSplit split(WindowProgram program, Broadcast<byte[]> samples) {
    return new SkewSplit(
        program, Tasks.fromBytes(samples.value()), wantedRanges, spec.settings().sliceRows());
  }

  private SkewSplit.Origin origin() {
    return new SkewSplit.Origin(TaskContext.getPartitionId(), repeatsOrder);
  }

  private StoredRun readInput(scala.collection.Iterator<InternalRow> rows, WindowHost host) {
    Schema schema =
        Schema.of(spec.channels().subList(0, host.compile().stageAlone(stage).inputs()));
    return host.read(BlockWriter.blocks(rows, schema, spec.settings())).whole();
  }

  private static StoredRun readRange(
      scala.collection.Iterator<InternalRow> records, WindowHost host) {
    return host.read(() -> records.hasNext() ? (ShuffledBlock) records.next() : null).whole();
  }

  private scala.collection.Iterator<byte[]> report(
      int tasks, Function<WindowHost, @Nullable Object> work) {
    Object result;
    try {
      result = spec.session().during(() -> work.apply(new WindowHost(spec)));
    } catch (Exception e) {
      // The query's own errors count only if their row is read, which the unsplit window decides.
      if (!(e instanceof RowException
              || e instanceof NeedsGeneralPath
              || e instanceof SparkThrowable
              || e instanceof BytePool.OverflowException)
          || TaskContext.get().fetchFailed().isDefined()) {
        throw e;
      }
      result = Failed.TASK;
    }
    byte[] bytes = Tasks.toBytes(result);
    return Scala.seq(
            List.of(bytes.length > MAX_REPORT_BYTES / tasks ? Tasks.toBytes(Failed.TASK) : bytes))
        .iterator();
  }

  RDD<byte[]> sample(RDD<InternalRow> input, long rowsPerRange) {
    int tasks = input.getNumPartitions();
    return Tasks.map(
        input,
        byte[].class,
        rows ->
            report(
                tasks,
                host ->
                    SkewSplit.sample(
                        host.compile().stageAlone(stage),
                        host.environment(),
                        readInput(rows, host),
                        origin(),
                        rowsPerRange,
                        tasks)));
  }

  RDD<Product2<Object, InternalRow>> route(RDD<InternalRow> input, Broadcast<byte[]> samples) {
    return Tasks.map(
        input,
        Product2.class,
        rows -> {
          WindowHost host = new WindowHost(spec);
          Source<BlockRouter.Routed> blocks =
              split(host.compile().stageAlone(stage), samples)
                  .route(readInput(rows, host), origin(), host.environment());
          AtomicLong arrival = new AtomicLong(ShuffledBlock.firstArrival());
          return ShuffledBlock.keyed(() -> {
            BlockRouter.Routed routed = spec.session().during(blocks::next);
            return routed == null
                ? null
                : new ShuffledBlock(routed.target(), arrival.getAndIncrement(), routed.block(), 0);
          });
        });
  }

  RDD<byte[]> summarize(RDD<InternalRow> ranges, Broadcast<byte[]> samples) {
    int tasks = ranges.getNumPartitions();
    return Tasks.map(
        ranges,
        byte[].class,
        records ->
            report(
                tasks,
                host ->
                    split(host.compile().stageAlone(stage), samples)
                        .summarize(
                            TaskContext.getPartitionId(),
                            readRange(records, host),
                            host.environment())));
  }

  /** A task reads its own range, and another only if a frame reaches into it. */
  RDD<InternalRow> evaluate(
      ShuffledRowRDD ranges,
      Broadcast<byte[]> samples,
      Broadcast<byte[]> summaries,
      List<Attribute> output,
      boolean isLast) {
    return new RangeRDD(
        ranges,
        own ->
            new BatchIterator(
                new WindowTask(
                    spec,
                    isLast,
                    host ->
                        split(host.compile().stageAlone(stage), samples)
                            .evaluator(
                                own,
                                Tasks.fromBytes(summaries.value()),
                                range ->
                                    readRange(
                                        ranges.compute(
                                            new ShuffledRowRDDPartition(
                                                range, Skew.reducers(range, range + 1)),
                                            TaskContext.get()),
                                        host),
                                host.environment())),
                Schema.of(output)));
  }

  /** Has the partitions and the dependency of {@code ranges}, but opens no reader itself. */
  private static final class RangeRDD extends RDD<InternalRow> {
    private static final long serialVersionUID = 1L;

    private final ShuffledRowRDD ranges;
    private final Scala.Fn<Integer, scala.collection.Iterator<InternalRow>> evaluate;

    RangeRDD(
        ShuffledRowRDD ranges, Scala.Fn<Integer, scala.collection.Iterator<InternalRow>> evaluate) {
      super(ranges, Scala.tag(InternalRow.class));
      this.ranges = ranges;
      this.evaluate = evaluate;
    }

    @Override
    public Partition[] getPartitions() {
      return ranges.partitions();
    }

    @Override
    public scala.collection.Iterator<InternalRow> compute(
        Partition partition, TaskContext context) {
      return evaluate.apply(partition.index());
    }
  }
}
