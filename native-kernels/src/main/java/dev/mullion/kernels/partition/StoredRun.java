package dev.mullion.kernels.partition;

import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.memory.StoredBlock;
import java.util.List;

/**
 * Stored rows that make up one range of the sort order. They are not sorted yet, but rows with
 * equal keys are in arrival order.
 *
 * @param oneGroup whether all rows are known to have the same group keys
 */
public record StoredRun(
    List<StoredBlock> blocks, long rows, long decodedBytes, Boundary boundary, boolean oneGroup) {

  /** Whole groups. */
  public static StoredRun of(List<StoredBlock> blocks) {
    return of(blocks, Boundary.GROUP, false);
  }

  static StoredRun of(List<StoredBlock> blocks, Boundary boundary, boolean oneGroup) {
    return new StoredRun(
        List.copyOf(blocks),
        blocks.stream().mapToLong(StoredBlock::rows).sum(),
        blocks.stream().mapToLong(StoredBlock::decodedBytes).sum(),
        boundary,
        oneGroup);
  }

  public long bytesPerRow() {
    return decodedBytes / rows + 1;
  }

  Batch decodeInto(BatchBuffer buffer) {
    buffer.clear();
    buffer.ensure(Math.toIntExact(rows));
    BlockDecoder decoder = new BlockDecoder();
    for (StoredBlock block : blocks) {
      decoder.decode(block.load(), buffer);
    }
    return buffer.batch();
  }

  public void release() {
    blocks.forEach(StoredBlock::release);
  }
}
