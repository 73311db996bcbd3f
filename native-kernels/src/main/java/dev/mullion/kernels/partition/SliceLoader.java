package dev.mullion.kernels.partition;

import dev.mullion.kernels.block.BlockEncoder;
import dev.mullion.kernels.block.BlockRouter;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.memory.TaskResources;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.util.List;

/** Turns stored runs into sorted batches, and cuts those that do not fit in memory. */
public final class SliceLoader {
  private final GroupingSpec spec;
  private final TaskResources task;
  private final SliceCounters counters;
  private final SliceBudget budget;
  private RowSorter sorter = new RowSorter();
  private BatchBuffer decoded;

  public SliceLoader(GroupingSpec spec, TaskResources task, SliceCounters counters) {
    this.spec = spec;
    this.task = task;
    this.counters = counters;
    this.budget = new SliceBudget(spec, task);
    this.decoded = new BatchBuffer(spec.types());
  }

  GroupingSpec spec() {
    return spec;
  }

  public SliceBudget budget() {
    return budget;
  }

  /** Ends the life of the last slice, if it was on borrowed memory. */
  void repay() {
    if (task.isBorrowing()) {
      dropBuffers();
      task.repay();
    }
  }

  public void dropBuffers() {
    decoded = new BatchBuffer(spec.types());
    sorter = new RowSorter();
    budget.startSlice();
  }

  /** Consumes {@code run}. A group of more than {@code maxGroupRows} is cut as well. */
  List<StoredRun> cut(StoredRun run, long capacity, long maxGroupRows) {
    long start = System.nanoTime();
    boolean wasBorrowing = task.isBorrowing();
    int runRows = budget.runRows(capacity);
    // Each chunk is divided among all new runs, so small chunks would make tiny blocks.
    long chunkRows = Math.min(run.rows(), 2L * spec.sliceRows());
    while (chunkRows > 2L * runRows && !task.borrow(2 * chunkRows * budget.bytesPerRow(run))) {
      chunkRows /= 2;
    }
    List<StoredRun> runs =
        new RangePartitioner(spec, task)
            .cut(run, runRows, Math.max(chunkRows, 2L * runRows), maxGroupRows);
    if (!wasBorrowing) {
      repay();
    }
    counters.cutNanos += System.nanoTime() - start;
    return runs;
  }

  /** Consumes {@code run}, and gives its rows as blocks of one range each. */
  public Source<BlockRouter.Routed> route(StoredRun run, RangeBounds bounds, Arrivals arrivals) {
    int blockRows = budget.runRows(budget.capacity(run, 1));
    return new RangePartitioner(spec, task)
        .route(run, bounds, blockRows, 2L * blockRows, arrivals, new BlockEncoder());
  }

  /** Whole groups. The batch lives until the next call. */
  SortedBatch loadGroups(StoredRun run) {
    return load(run, decoded, spec.groupKeys());
  }

  /** Part of one group, sorted by the order keys. */
  SortedBatch loadSorted(StoredRun run) {
    SortedBatch batch = load(run, new BatchBuffer(spec.types()), List.of());
    batch.sort(spec.orderKeys());
    return batch;
  }

  private SortedBatch load(StoredRun run, BatchBuffer buffer, List<SortKey> groupKeys) {
    task.checkCancelled();
    Batch rows = run.decodeInto(buffer);
    assert budget.covers(rows) : "more rows were loaded than memory was reserved for";
    return new SortedBatch(rows, spec.computedChannels(), groupKeys, sorter, counters);
  }
}
