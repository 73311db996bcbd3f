package dev.mullion.kernels.eval;

import dev.mullion.kernels.block.Block;

/** What {@link Parking} needs from a task that lends working memory. */
public interface Lender {
  /** Takes a block into the task's memory, from which it may be spilled at any time. */
  Host.StoredBlock store(Block block);

  boolean isBorrowing();

  /** Gives the working memory back if any of it is borrowed. */
  void repay();

  /** Until the offer is withdrawn, another operator that is short of memory may take it. */
  void offerWorkingMemory();

  /** Returns whether the working memory was taken. */
  boolean withdrawOffer();

  /** Throws if the task has been cancelled. */
  void checkCancelled();
}
