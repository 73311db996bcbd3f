package dev.mullion.testing;

import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.task.Tasks;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;

/** Another operator of the running task, which wants memory. */
public final class Greedy extends MemoryConsumer {
  public Greedy() {
    super(TaskContext.get().taskMemoryManager(), MemoryMode.ON_HEAP);
  }

  /** Returns what was granted, and gives it back. */
  public long ask(long bytes) {
    long granted = acquireMemory(bytes);
    freeMemory(granted);
    return granted;
  }

  /**
   * Holds all of the task's memory but so many bytes, until it ends or one of Spark's operators
   * asks.
   */
  public void leaveOnly(long bytes) {
    freeMemory(Math.min(bytes, acquireMemory(Long.MAX_VALUE / 4)));
    Tasks.onCompletion(() -> freeMemory(getUsed()));
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    long freed =
        trigger instanceof TaskMemory || trigger instanceof Greedy ? 0 : Math.min(size, getUsed());
    freeMemory(freed);
    return freed;
  }
}
