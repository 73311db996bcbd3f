package dev.mullion.kernels.partition;

import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.block.BlockEncoder;
import dev.mullion.kernels.block.BlockRouter;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.memory.StoredBlock;
import dev.mullion.kernels.memory.TaskResources;
import dev.mullion.kernels.sort.SortKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Divides a run into ranges of the sort order: for one task's memory, or among tasks. */
public final class RangePartitioner {
  private static final int SAMPLES_PER_RANGE = 24;
  private static final long MAX_SAMPLE_BYTES = 16 << 20;
  private static final int MAX_RANGES = 1024;
  private static final long MAX_CHUNK_BYTES = 256 << 20;

  private final GroupingSpec spec;
  private final TaskResources task;
  private final List<ValueType> types;
  private final List<SortKey> keys;
  private final BlockDecoder decoder = new BlockDecoder();

  public RangePartitioner(GroupingSpec spec, TaskResources task) {
    this.spec = spec;
    this.task = task;
    this.types = spec.types();
    this.keys = spec.cutKeys();
  }

  /**
   * Consumes {@code run}, which has at least two rows.
   *
   * @param runRows the size to aim for
   * @param chunkRows how many rows may be decoded at once
   * @param maxGroupRows a group of more rows is cut as well
   */
  List<StoredRun> cut(StoredRun run, int runRows, long chunkRows, long maxGroupRows) {
    int wanted = (int) Math.max(2, Math.min(MAX_RANGES, run.rows() / runRows + 1));
    long affordable = Math.max(4, MAX_SAMPLE_BYTES / run.bytesPerRow());
    int samples =
        (int) Math.min(run.rows(), Math.min(affordable, (long) wanted * SAMPLES_PER_RANGE));
    long maxGroupSamples =
        maxGroupRows >= run.rows() ? samples : maxGroupRows * samples / run.rows();
    RangeBounds bounds =
        new RangeBounds(
            sample(run, samples, Arrivals.IN_ORDER),
            spec,
            Math.max(1, samples / wanted),
            maxGroupSamples);
    List<List<StoredBlock>> ranges =
        Stream.<List<StoredBlock>>generate(ArrayList::new).limit(bounds.rangeCount()).toList();
    Source<BlockRouter.Routed> blocks =
        route(run, bounds, runRows, chunkRows, Arrivals.IN_ORDER, BlockEncoder.forThisTask());
    for (BlockRouter.Routed routed; (routed = blocks.next()) != null; ) {
      ranges.get(routed.target()).add(task.store(routed.block()));
    }
    List<StoredRun> runs = new ArrayList<>();
    for (RangeBounds.Range range : bounds.nonEmptyRanges(r -> !ranges.get(r).isEmpty())) {
      runs.add(
          StoredRun.of(
              ranges.get(range.index()),
              runs.isEmpty() ? run.boundary() : range.boundary(),
              range.oneGroup()));
    }
    return runs;
  }

  /** Consumes {@code run}, and gives its rows as blocks of one range each. */
  Source<BlockRouter.Routed> route(
      StoredRun run,
      RangeBounds bounds,
      int runRows,
      long chunkRows,
      Arrivals arrivals,
      BlockEncoder encoder) {
    Deque<StoredBlock> unread = new ArrayDeque<>(run.blocks());

    long chunkBytes = Math.min(MAX_CHUNK_BYTES, chunkRows * run.bytesPerRow());
    BlockRouter router = new BlockRouter(types, bounds.rangeCount(), encoder);
    return new Source<>() {
      private Source<BlockRouter.Routed> draining = () -> null;
      private long routedRows;

      @Override
      public BlockRouter.@Nullable Routed next() {
        BlockRouter.Routed routed = draining.next();
        if (routed != null || unread.isEmpty()) {
          draining = routed == null ? () -> null : draining;
          return routed;
        }
        task.checkCancelled();
        // Large values may all arrive together.
        for (long bytes = 0;
            router.size() < chunkRows && bytes < chunkBytes && !unread.isEmpty(); ) {
          bytes += unread.element().decodedBytes();
          router.add(unread.element().load());
          unread.remove().release();
        }
        draining = router.drain(this::rangesOf, runRows);
        return draining.next();
      }

      private int[] rangesOf(Batch rows) {
        long first = routedRows;
        routedRows += rows.size();
        return bounds.rangesOf(
            keyColumns(
                rows, bounds.keyCount(), () -> arrivals.of(LongStream.range(first, routedRows))));
      }
    };
  }

  /** The first {@code count} of: the keys, and the arrival. */
  private Batch keyColumns(Batch rows, int count, Supplier<Column> arrival) {
    List<Column> columns =
        new ArrayList<>(SortKey.columns(keys.subList(0, Math.min(count, keys.size())), rows));
    if (count > keys.size()) {
      columns.add(arrival.get());
    }
    return new Batch(rows.size(), columns);
  }

  /**
   * One task's sample for {@link RangeBounds} that several tasks share. The samples of all {@code
   * tasks} stay within 16 MB, or one row a task.
   */
  public Batch sampleAmong(int tasks, StoredRun run, long rowsPerRange, Arrivals arrivals) {
    long wanted = Math.min(run.rows(), run.rows() * SAMPLES_PER_RANGE / rowsPerRange);
    long affordable = MAX_SAMPLE_BYTES / tasks / run.bytesPerRow();
    return sample(run, (int) Math.max(1, Math.min(wanted, affordable)), arrivals);
  }

  /** The keys and the arrival of one row from each of {@code samples} equal stretches. */
  private Batch sample(StoredRun run, int samples, Arrivals arrivals) {
    SplittableRandom random = new SplittableRandom(run.rows());
    long[] chosen = new long[samples];
    Arrays.setAll(
        chosen, s -> random.nextLong(run.rows() * s / samples, run.rows() * (s + 1) / samples));
    BatchBuffer chunk = new BatchBuffer(types);
    BatchBuffer sample = null;
    long rowsBefore = 0;
    int next = 0;
    for (StoredBlock block : run.blocks()) {
      int first = next;
      while (next < samples && chosen[next] < rowsBefore + block.rows()) {
        next++;
      }
      if (next > first) {
        long start = rowsBefore;
        long[] own = Arrays.copyOfRange(chosen, first, next);
        chunk.clear();
        decoder.decode(block.load(), chunk);
        Batch rows =
            chunk
                .batch()
                .gather(
                    Arrays.stream(own).mapToInt(row -> (int) (row - start)).toArray(), own.length);
        Batch sampled = keyColumns(rows, keys.size() + 1, () -> arrivals.of(Arrays.stream(own)));
        sample = sample != null ? sample : new BatchBuffer(sampled.types());
        sample.append(sampled);
      }
      rowsBefore += block.rows();
    }
    return Objects.requireNonNull(sample).batch();
  }
}
