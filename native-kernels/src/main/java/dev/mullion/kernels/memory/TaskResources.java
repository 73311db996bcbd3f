package dev.mullion.kernels.memory;

/** What an operator needs from the task that runs it. */
public interface TaskResources extends BlockStore, MemoryBudget {
  /** Throws if the task has been cancelled. */
  void checkCancelled();
}
