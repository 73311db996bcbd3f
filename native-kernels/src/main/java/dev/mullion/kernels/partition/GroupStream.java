package dev.mullion.kernels.partition;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.memory.StoredBlock;
import dev.mullion.kernels.memory.TaskResources;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows that arrive group after group, and gives them as runs of whole groups. An error of the
 * input is thrown only after the groups that are known to be whole, for which Spark's operators
 * would have read no further.
 */
public final class GroupStream implements Source<StoredRun> {
  private final Source<? extends LazyBatch> input;
  private final GroupingSpec spec;
  private final int runRows;
  private final TaskResources task;
  private final List<SortKey> keys;
  private final RowSorter sorter = new RowSorter();
  private @Nullable Batch lastKey;
  private final List<StoredBlock> lastGroup = new ArrayList<>();
  private @Nullable Exception error;
  private boolean ended;

  /** {@code spec} has group keys. A run has {@code runRows} at least, unless it is the last. */
  public GroupStream(
      Source<? extends LazyBatch> input, GroupingSpec spec, int runRows, TaskResources task) {
    this.input = input;
    this.spec = spec;
    this.runRows = runRows;
    this.task = task;
    this.keys =
        IntStream.range(0, spec.groupKeys().size())
            .mapToObj(k -> spec.groupKeys().get(k).on(k))
            .toList();
  }

  @Override
  public @Nullable StoredRun next() {
    if (error != null) {
      RowException.<RuntimeException>rethrow(error);
    } else if (ended) {
      return null;
    }
    List<StoredBlock> whole = new ArrayList<>();
    for (long count = 0; count < runRows && !ended; ) {
      task.checkCancelled();
      int before = whole.size();
      LazyBatch rows = read();
      if (rows != null) {
        add(Batch.of(rows, spec.types().size()), whole);
      } else if (error == null) {
        whole.addAll(lastGroup);
      }
      count += whole.subList(before, whole.size()).stream().mapToLong(StoredBlock::rows).sum();
    }
    return StoredRun.of(whole);
  }

  private @Nullable LazyBatch read() {
    LazyBatch rows = null;
    try {
      rows = input.next();
    } catch (Exception e) {
      error = e;
    }
    ended = rows == null;
    return rows;
  }

  private void add(Batch batch, List<StoredBlock> whole) {
    int lastStart = startOfLastGroup(batch);
    if (lastStart >= 0) {
      whole.addAll(lastGroup);
      whole.addAll(task.store(batch, 0, lastStart, spec.sliceRows()));
      lastGroup.clear();
    }
    lastGroup.addAll(task.store(batch, Math.max(0, lastStart), batch.size(), spec.sliceRows()));
  }

  /** Negative if the group started in an earlier batch. */
  private int startOfLastGroup(Batch batch) {
    Batch own = new Batch(batch.size(), SortKey.columns(spec.groupKeys(), batch));
    Batch before = lastKey;
    Batch last = rowOf(own, own.size() - 1);
    lastKey = last;
    if (before != null && areEqual(before, last)) {
      return -1;
    }
    int low = 0;
    for (int high = own.size() - 1; low < high; ) {
      int middle = (low + high) >>> 1;
      if (areEqual(rowOf(own, middle), last)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  /** A copy, since the input reuses its batches. */
  private static Batch rowOf(Batch batch, int row) {
    BatchBuffer copy = new BatchBuffer(batch.types());
    copy.append(batch.copyOfRange(row, row + 1));
    return copy.batch();
  }

  private boolean areEqual(Batch first, Batch second) {
    BatchBuffer both = new BatchBuffer(first.types());
    both.append(first);
    both.append(second);
    return sorter.refine(RowOrder.arrival(2), 1, both.batch(), keys).hasTies(RowOrder.TIED);
  }
}
