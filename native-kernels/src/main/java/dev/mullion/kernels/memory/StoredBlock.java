package dev.mullion.kernels.memory;

import dev.mullion.kernels.block.Block;

/** A block in memory or on disk. */
public interface StoredBlock {
  int rows();

  long decodedBytes();

  Block load();

  void release();
}
