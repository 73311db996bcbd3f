package dev.mullion.kernels.memory;

import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.block.BlockEncoder;
import dev.mullion.kernels.column.Batch;
import java.util.List;

/** Holds encoded rows, and spills them whenever an operator of the task needs the room. */
public interface BlockStore {
  StoredBlock store(Block block);

  /** Encodes and stores the rows {@code [from, to)}, in blocks of at most {@code blockRows}. */
  default List<StoredBlock> store(Batch batch, int from, int to, int blockRows) {
    return BlockEncoder.forThisTask().encode(batch, from, to, blockRows).stream()
        .map(this::store)
        .toList();
  }
}
