package dev.mullion.exec.window.task;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.node.Metrics;
import dev.mullion.kernels.window.WindowCounters;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;

/** The window's figures in the SQL tab. */
public final class WindowMetrics {
  static final String OUTPUT_ROWS = "numOutputRows";
  static final String READ_TIME = "readTime";
  private static final String CUT_TIME = "cutTime";
  private static final String SORT_TIME = "sortTime";
  private static final String KERNEL_TIME = "kernelTime";
  private static final String PEAK_MEMORY = "peakMemory";
  private static final String SPILL_SIZE = "spillSize";
  private static final String SORTS = "numSorts";
  private static final String SLICES = "numSlices";
  private static final String GENERAL_ROWS = "numGeneralRows";

  private static final String KEYS_SPLIT = "numKeysSplit";
  private static final String RANGES = "numSplitRanges";
  private static final String LARGEST_RANGE = "largestSplitRange";

  private WindowMetrics() {}

  public static Metrics create(SparkContext context) {
    return new Metrics(context)
        .count(OUTPUT_ROWS, "number of output rows")
        .time(READ_TIME, "time reading input")
        .time(CUT_TIME, "time cutting into slices")
        .time(SORT_TIME, "time grouping and sorting")
        .time(KERNEL_TIME, "time in window functions")
        .size(PEAK_MEMORY, "peak memory")
        .size(SPILL_SIZE, "spill size")
        .count(SORTS, "number of sorts")
        .count(SLICES, "slices of cut partitions")
        .count(GENERAL_ROWS, "rows on the general path")
        .count(ExpressionBinder.FALLBACKS, ExpressionBinder.FALLBACKS_LABEL)
        .count(KEYS_SPLIT, "keys split among tasks")
        .count(RANGES, "tasks of split keys")
        .count(LARGEST_RANGE, "rows in the largest task of split keys");
  }

  public static void reportSplit(Metrics metrics, long keys, long ranges, long largestRange) {
    metrics.setOnDriver(Map.of(KEYS_SPLIT, keys, RANGES, ranges, LARGEST_RANGE, largestRange));
  }

  /** Adds what one task did. */
  static void report(Metrics metrics, WindowCounters counters, TaskMemory memory) {
    metrics.get(CUT_TIME).add(counters.slicing().cutNanos());
    metrics.get(SORT_TIME).add(counters.slicing().sortNanos());
    metrics.get(KERNEL_TIME).add(counters.kernelNanos());
    metrics.get(PEAK_MEMORY).add(memory.peakBytes());
    metrics.get(SPILL_SIZE).add(memory.spilledBytes());
    metrics.get(SORTS).add(counters.slicing().sorts());
    metrics.get(SLICES).add(counters.slices());
    metrics.get(GENERAL_ROWS).add(counters.generalRows());
    TaskContext.get().taskMetrics().incPeakExecutionMemory(memory.peakBytes());
  }
}
