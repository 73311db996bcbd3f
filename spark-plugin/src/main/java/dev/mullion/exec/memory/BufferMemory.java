package dev.mullion.exec.memory;

import dev.mullion.kernels.column.Batch;

/** The memory of buffers that only make an operator faster, and that it can drop at any batch. */
public final class BufferMemory {
  /** Parquet's default. A scan holds a whole row group, and Spark does not account for it. */
  private static final long ROW_GROUP_BYTES = 128 << 20;

  private final TaskMemory memory = new TaskMemory(Long.MAX_VALUE);

  /**
   * Memory for the finished blocks of the running map task, which spill early if it is small.
   * Spark's own shuffle writer may take no execution memory at all, so on a crowded executor a job
   * can count on that part of the heap for its scan. These blocks can spill, hence twice the
   * working memory.
   */
  public static TaskMemory forMapOutput(long spillBytes) {
    long spare = 2 * TaskShare.ofThisTask().limit(0) - ROW_GROUP_BYTES;
    return new TaskMemory(Math.min(spillBytes, Math.max(Batch.MAX_IDLE_BYTES, spare)));
  }

  /** Reserves so many bytes in all, and says whether the buffers may have that size. */
  public boolean mayKeep(long bytes) {
    return memory.reserve(bytes) >= bytes || bytes <= Batch.MAX_IDLE_BYTES;
  }

  public void release() {
    memory.releaseWorkingMemory();
  }
}
