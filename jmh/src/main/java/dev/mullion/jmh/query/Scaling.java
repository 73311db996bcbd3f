package dev.mullion.jmh.query;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanHelper;

/**
 * Simulates skewed queries on more slots than this machine has: {@code jmh/run scaling [SLOTS]...}.
 * Each query runs here with the tasks that it would have on so many slots, and their measured CPU
 * times are then scheduled, stage after stage. Network, scheduling and planning are left out.
 */
public final class Scaling extends SparkListener implements AdaptiveSparkPlanHelper {
  private static final int ROWS = 10_000_000;

  private final Map<Integer, List<Double>> secondsByStage = new TreeMap<>();
  private final SparkSession spark;

  private Scaling(SparkSession spark) {
    this.spark = spark;
  }

  public static void main(String[] arguments) throws TimeoutException {
    EventsSession session = EventsSession.open(ROWS);
    Scaling scaling = new Scaling(session.spark());
    session.spark().sparkContext().addSparkListener(scaling);
    List<String> engines = List.of(System.getProperty("engines", "mullion,stock").split(",", -1));
    System.out.println(
        "query              engine   slots  simulated s  CPU s  longest tasks  largest split task");
    for (SqlFile query :
        SqlFile.readAll(session.workspace().home().resolve("queries/skew"), ROWS, 1)) {
      for (String engine : engines) {
        session.useMullion(engine.equals("mullion"));
        int[] slots =
            arguments.length == 0
                ? new int[] {16, 64, 256}
                : Arrays.stream(arguments).mapToInt(Integer::parseInt).toArray();
        // This warms Mullion up. Stock's long task is the same on any number of slots.
        SparkPlan plan = scaling.run(query, slots[slots.length - 1]);
        for (int count : slots) {
          plan = engine.equals("mullion") ? scaling.run(query, count) : plan;
          System.out.printf(
              "%-18s %-8s %5d  %s%n", query.name(), engine, count, scaling.describe(plan, count));
        }
      }
    }
    session.spark().stop();
  }

  private SparkPlan run(SqlFile query, int slots) throws TimeoutException {
    for (String key :
        List.of(
            "spark.mullion.slots",
            "spark.sql.files.minPartitionNum",
            "spark.sql.adaptive.coalescePartitions.minPartitionNum")) {
      // On a master with that many threads, the defaults give the same tasks.
      if (spark.sparkContext().defaultParallelism() == slots) {
        spark.conf().unset(key);
      } else {
        spark.conf().set(key, slots);
      }
    }
    secondsByStage.clear();
    Dataset<Row> rows = spark.sql(query.sql());
    rows.queryExecution().toRdd().count();
    spark.sparkContext().listenerBus().waitUntilEmpty();
    return rows.queryExecution().executedPlan();
  }

  private String describe(SparkPlan plan, int slots) {
    double simulated =
        secondsByStage.values().stream().mapToDouble(tasks -> schedule(tasks, slots)).sum();
    double total =
        secondsByStage.values().stream()
            .flatMap(List::stream)
            .mapToDouble(Double::doubleValue)
            .sum();
    double longest = secondsByStage.values().stream().mapToDouble(Collections::max).sum();
    long largest =
        find(plan, node -> node.nodeName().equals("MullionWindow"))
            .map((SparkPlan node) -> node.longMetric("largestSplitRange").value())
            .getOrElse(() -> 0L);
    return "%11.2f  %5.1f  %12.1f%%  %17.1f%%"
        .formatted(simulated, total, 100 * longest / total, 100.0 * largest / ROWS);
  }

  /** Each task goes to the slot that is free first. */
  private static double schedule(List<Double> tasks, int slots) {
    PriorityQueue<Double> free = new PriorityQueue<>(Collections.nCopies(slots, 0.0));
    tasks.forEach(seconds -> free.add(free.remove() + seconds));
    return Collections.max(free);
  }

  @Override
  public void onTaskEnd(SparkListenerTaskEnd task) {
    TaskMetrics metrics = task.taskMetrics();
    secondsByStage
        .computeIfAbsent(task.stageId(), stage -> new ArrayList<>())
        .add((metrics.executorCpuTime() + metrics.executorDeserializeCpuTime()) / 1e9);
  }
}
