package dev.mullion.pressure;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAccumulator;
import org.apache.spark.SparkEnv;
import org.apache.spark.memory.MemoryManager;

/** Measures the live heap that Spark's memory manager does not know of. */
final class HeapWatch {
  private static final int MILLIS_BETWEEN_SAMPLES = 400;

  private HeapWatch() {}

  /** The most live heap beyond the reserved memory that was seen while {@code work} ran. */
  static long peakUnreserved(Runnable work) {
    long before = unreserved();
    LongAccumulator peak = new LongAccumulator(Math::max, before);
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    var samples =
        sampler.scheduleWithFixedDelay(
            () -> peak.accumulate(unreserved()), 0, MILLIS_BETWEEN_SAMPLES, TimeUnit.MILLISECONDS);
    try {
      work.run();
    } finally {
      samples.cancel(false);
      sampler.shutdown();
    }
    return peak.get() - before;
  }

  private static long unreserved() {
    MemoryManager manager = SparkEnv.get().memoryManager();
    long reserved = manager.executionMemoryUsed();
    System.gc();
    // As the collector left it: the tasks have gone on allocating since.
    long live =
        ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(pool -> pool.getType() == MemoryType.HEAP)
            .mapToLong(pool -> pool.getCollectionUsage().getUsed())
            .sum();
    return live - Math.max(reserved, manager.executionMemoryUsed());
  }
}
