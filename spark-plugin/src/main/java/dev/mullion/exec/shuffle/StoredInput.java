package dev.mullion.exec.shuffle;

import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.memory.BlockStore;
import dev.mullion.kernels.memory.StoredBlock;
import dev.mullion.kernels.partition.StoredRun;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** A task's input blocks, stored and put in arrival order whatever order they were fetched in. */
public final class StoredInput {
  private record Arrived(int reducer, long arrival, StoredBlock block) {}

  private final List<Arrived> blocks = new ArrayList<>();
  private long rows;

  public StoredInput(Source<ShuffledBlock> source, BlockStore store) {
    for (ShuffledBlock record; (record = source.next()) != null; ) {
      blocks.add(new Arrived(record.reducer(), record.arrival(), store.store(record.block())));
      rows += record.block().rows();
    }
    blocks.sort(Comparator.comparingInt(Arrived::reducer).thenComparingLong(Arrived::arrival));
  }

  public long rows() {
    return rows;
  }

  public StoredRun whole() {
    return StoredRun.of(blocks.stream().map(Arrived::block).toList());
  }

  /** Whole reducers, which share no key, put together until they have {@code minRows}. */
  public List<StoredRun> runs(long minRows) {
    List<StoredRun> runs = new ArrayList<>();
    long count = 0;
    for (int from = 0, to = 1; to <= blocks.size(); to++) {
      count += blocks.get(to - 1).block().rows();
      if (to == blocks.size()
          || (count >= minRows && blocks.get(to).reducer() != blocks.get(to - 1).reducer())) {
        runs.add(StoredRun.of(blocks.subList(from, to).stream().map(Arrived::block).toList()));
        from = to;
        count = 0;
      }
    }
    return runs;
  }
}
