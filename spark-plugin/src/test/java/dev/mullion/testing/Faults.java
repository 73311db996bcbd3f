package dev.mullion.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.apache.spark.Dependency;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/**
 * What goes wrong while one query runs. Other threads' queries are left alone.
 *
 * @param loseShufflesAt as the n-th task that reads a shuffle starts, all that its stage depends on
 *     is lost; 0 for never
 * @param memoryLeft the bytes that each task may have; negative for all
 */
public record Faults(int loseShufflesAt, long memoryLeft) {
  public static final Faults NONE = new Faults(0, -1);

  private static final String PROPERTY = "test.faults";
  private static final Map<String, Run> RUNS = new ConcurrentHashMap<>();

  private record Run(Faults faults, SparkContext context, AtomicInteger readers) {}

  /** Runs {@code query} under these faults. */
  Outcome strike(SparkContext context, Supplier<Outcome> query) {
    String id = UUID.randomUUID().toString();
    Run run = new Run(this, context, new AtomicInteger());
    RUNS.put(id, run);
    context.setLocalProperty(PROPERTY, id);
    try {
      Outcome outcome = query.get();
      return loseShufflesAt > 0 && run.readers.get() >= loseShufflesAt
          ? outcome.afterLoss()
          : outcome;
    } finally {
      context.setLocalProperty(PROPERTY, null);
      RUNS.remove(id);
    }
  }

  /** What the scheduler does when the executor that ran the map tasks beneath {@code rows} dies. */
  public static void loseShuffles(RDD<?> rows) {
    shuffles(rows)
        .forEach(
            ((MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker())
                ::unregisterAllMapAndMergeOutput);
  }

  private static List<Integer> shuffles(RDD<?> rows) {
    List<Integer> ids = new ArrayList<>();
    for (Dependency<?> parent : Values.<Dependency<?>>list(rows.dependencies())) {
      if (parent instanceof ShuffleDependency<?, ?, ?> shuffle) {
        ids.add(shuffle.shuffleId());
      }
      ids.addAll(shuffles(parent.rdd()));
    }
    return ids;
  }

  private static void startTask(TaskContext task) {
    Run run = RUNS.get(String.valueOf(task.getLocalProperty(PROPERTY)));
    if (run == null) {
      return;
    } else if (run.faults.memoryLeft >= 0) {
      new Greedy().leaveOnly(run.faults.memoryLeft);
    }
    RDD<?> rows = run.context.dagScheduler().stageIdToStage().apply(task.stageId()).rdd();
    if (!shuffles(rows).isEmpty() && run.readers.incrementAndGet() == run.faults.loseShufflesAt) {
      loseShuffles(rows);
    }
  }

  /** For {@code spark.plugins}, in local mode. */
  public static final class Plugin implements SparkPlugin {
    @Override
    public @Nullable DriverPlugin driverPlugin() {
      return null;
    }

    @Override
    public ExecutorPlugin executorPlugin() {
      return new ExecutorPlugin() {
        @Override
        public void onTaskStart() {
          startTask(TaskContext.get());
        }
      };
    }
  }
}
