package dev.mullion.kernels.group;

import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.memory.StoredBlock;
import dev.mullion.kernels.memory.TaskResources;
import dev.mullion.kernels.partition.GroupReader;
import dev.mullion.kernels.partition.GroupingSpec;
import dev.mullion.kernels.partition.SliceCounters;
import dev.mullion.kernels.partition.SliceLoader;
import dev.mullion.kernels.partition.StoredRun;
import dev.mullion.kernels.sort.SortKey;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives each group of a task's stored rows as one row: its keys, and the results of each function.
 */
public final class GroupEvaluator implements Source<Batch> {
  private final GroupProgram program;
  private final GroupingSpec spec;
  private final TaskResources task;
  private final SliceLoader loader;
  private final GroupReader reader;

  /** The runs share no group. */
  public GroupEvaluator(
      GroupProgram program,
      GroupingSpec spec,
      Source<StoredRun> runs,
      TaskResources task,
      SliceCounters counters) {
    this.program = program;
    this.spec = spec;
    this.task = task;
    this.loader = new SliceLoader(spec, task, counters);
    this.reader = new GroupReader(runs, loader);
  }

  /** How rows of these types are to be grouped by their first {@code keys} columns. */
  public static GroupingSpec grouping(List<ValueType> types, List<SortKey> keys, int sliceRows) {
    return new GroupingSpec(
        types,
        keys,
        List.of(),
        types.size(),
        sliceRows,
        GroupingSpec.Cuts.BETWEEN_GROUPS,
        GroupingSpec.Work.SORTS);
  }

  @Override
  public @Nullable Batch next() {
    for (GroupReader.Groups groups; (groups = reader.next()) != null; ) {
      if (!(groups instanceof GroupReader.Whole whole)) {
        return accumulate(((GroupReader.Uncut) groups).run());
      }
      Batch rows = Batch.of(whole.batch().inArrivalOrder(), spec.types().size());
      try {
        Batch results =
            program.merge(new Groups(rows, whole.batch().order()), GroupFunction::finish);
        reader.done();
        return results;
      } catch (BytePool.OverflowException e) {
        if (!reader.retrySmaller()) {
          throw e;
        }
      }
    }
    return null;
  }

  /** One group, a block at a time. Its additions come in the same order as they would in memory. */
  private Batch accumulate(StoredRun group) {
    loader.dropBuffers();
    if (!program.combines()) {
      // A list must be held whole, granted or not, as Spark holds it.
      task.borrow(2 * group.decodedBytes());
    }
    List<GroupFunction.Accumulator> accumulators = new ArrayList<>();
    BatchBuffer key = new BatchBuffer(spec.types().subList(0, program.keys()));
    BatchBuffer block = new BatchBuffer(spec.types());
    BlockDecoder decoder = new BlockDecoder();
    for (StoredBlock stored : group.blocks()) {
      task.checkCancelled();
      block.clear();
      decoder.decode(stored.load(), block);
      stored.release();
      Batch rows = block.batch();
      if (key.size() == 0) {
        key.append(rows.copyOfRange(0, 1));
      }
      for (int f = 0; f < program.functions().size(); f++) {
        Batch state = program.state(f, rows);
        if (f == accumulators.size()) {
          accumulators.add(program.functions().get(f).start(state.types()));
        }
        accumulators.get(f).add(state);
      }
    }
    List<Column> columns = new ArrayList<>(key.batch().columns());
    accumulators.forEach(accumulator -> columns.addAll(accumulator.finish()));
    // One row is read whole, so storing it until memory is free would only copy it.
    task.repay();
    return new Batch(1, columns);
  }

  /** Forgets all rows that are held decoded, because their memory has been taken back. */
  public void dropWorkingMemory() {
    loader.dropBuffers();
  }
}
