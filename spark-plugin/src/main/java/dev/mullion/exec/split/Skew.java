package dev.mullion.exec.split;

import dev.mullion.exec.shuffle.MullionExchange;
import dev.mullion.exec.task.Tasks;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.PartialReducerPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * The reducers of a finished exchange that are worth splitting, and how to read them and the rest.
 *
 * @param before what the other reducers are read as, of those that must come before the hot ones
 * @param after the rest of them
 * @param hot the hot reducers, each in stretches of map tasks, in arrival order
 * @param ranges how many ranges to aim for
 */
public record Skew(
    MullionExchange exchange,
    List<ShufflePartitionSpec> before,
    List<ShufflePartitionSpec> after,
    List<ShufflePartitionSpec> hot,
    long hotRows,
    int ranges) {
  /** Splitting reads, routes and sorts the rows again, which about triples their work. */
  private static final int SPLIT_COST = 3;

  /** For fewer rows than this many slices, the extra jobs cost more than they save. */
  private static final int MIN_SLICES = 12;

  private static final double MIN_SKEW = 2;
  private static final int RANGES_PER_SLOT = 2;
  private static final int MAX_RANGES = 1024;

  /** Whether splitting can pay at all, with the tasks that the application can run at once. */
  public static boolean canPay(SparkPlan plan) {
    return slots(plan) > SPLIT_COST;
  }

  /** The least input, in bytes, in which a partition could be worth splitting. */
  public static long minBytes(Settings settings) {
    return (long) MIN_SLICES * settings.sliceRows();
  }

  private static int slots(SparkPlan plan) {
    int stated = Settings.of(plan.conf()).slots();
    if (stated > 0) {
      return stated;
    }
    SparkContext context = plan.session().sparkContext();
    SparkConf conf = context.conf();
    long mayGet = 0;
    if (!context.isLocal() && conf.getBoolean("spark.dynamicAllocation.enabled", false)) {
      long executors = conf.getInt("spark.dynamicAllocation.maxExecutors", Integer.MAX_VALUE);
      // From Spark 4.3, a task may take a fraction of a core.
      long perExecutor =
          (long) (conf.getInt("spark.executor.cores", 1) / conf.getDouble("spark.task.cpus", 1));
      // Executors are requested for waiting tasks, of which a stage has only so many.
      mayGet = Math.min(executors * perExecutor, plan.conf().numShufflePartitions());
    }
    return (int)
        Math.max(
            context.maxNumConcurrentTasks(
                context.resourceProfileManager().defaultResourceProfile()),
            mayGet);
  }

  /** The exchange that {@code input} reads, if it is ours and was added for the window. */
  public static @Nullable MullionExchange exchange(SparkPlan input) {
    if (input instanceof AQEShuffleReadExec read) {
      return exchange(read.child());
    } else if (input instanceof ShuffleQueryStageExec stage) {
      return exchange((SparkPlan) stage.shuffle());
    } else if (input instanceof ReusedExchangeExec reused) {
      return exchange(reused.child());
    }
    return input instanceof MullionExchange own
            && own.shuffleOrigin() instanceof ENSURE_REQUIREMENTS$
        ? own
        : null;
  }

  /** Null if nothing is hot. Runs the map stage, if adaptive execution has not. */
  public static @Nullable Skew of(SparkPlan input, Settings settings) {
    MullionExchange exchange = exchange(input);
    if (exchange == null
        || !canPay(input)
        || Tasks.await(exchange.mapOutputStatisticsFuture()) == null) {
      return null;
    }
    int slots = slots(input);
    int count = exchange.numPartitions();
    // Even reducers are not skew, however few they are for the slots.
    double share = Math.max((double) SPLIT_COST / slots, count == 1 ? 0 : MIN_SKEW / count);
    double minRows =
        Math.max(share * exchange.rowCount(), (double) MIN_SLICES * settings.sliceRows());
    Map<Integer, Long> rows = exchange.heavyReducers().value();
    rows.values().removeIf(reducerRows -> reducerRows <= minRows);
    List<Integer> heavy = List.copyOf(rows.keySet());
    // Ranges of keys stay in order only if all from the first hot one to the last are split
    // together.
    boolean ordered =
        exchange.outputPartitioning() instanceof RangePartitioning && !heavy.isEmpty();
    List<Integer> reducers =
        ordered
            ? IntStream.rangeClosed(heavy.get(0), heavy.get(heavy.size() - 1)).boxed().toList()
            : heavy;
    List<ShufflePartitionSpec> specs =
        input instanceof AQEShuffleReadExec read
            ? Scala.list(read.partitionSpecs())
            : IntStream.range(0, count).mapToObj(r -> reducers(r, r + 1)).toList();
    if (reducers.isEmpty() || !specs.stream().allMatch(CoalescedPartitionSpec.class::isInstance)) {
      return null;
    }
    long hotRows = rows.values().stream().mapToLong(Long::longValue).sum();
    int ranges =
        (int)
            Math.min(
                Math.min(MAX_RANGES, (long) RANGES_PER_SLOT * slots),
                Math.max(2, hotRows / settings.sliceRows()));
    Map<Boolean, List<ShufflePartitionSpec>> comesFirst =
        without(specs, reducers).stream()
            .collect(
                Collectors.partitioningBy(spec ->
                    ordered
                        && ((CoalescedPartitionSpec) spec).startReducerIndex() < reducers.get(0)));
    return new Skew(
        exchange,
        Objects.requireNonNull(comesFirst.get(true)),
        Objects.requireNonNull(comesFirst.get(false)),
        byMappers(reducers, exchange.numMappers(), ranges),
        hotRows,
        ranges);
  }

  static ShufflePartitionSpec reducers(int start, int end) {
    return new CoalescedPartitionSpec(start, end, Option.empty());
  }

  private static List<ShufflePartitionSpec> without(
      List<ShufflePartitionSpec> specs, List<Integer> hot) {
    List<ShufflePartitionSpec> kept = new ArrayList<>();
    for (ShufflePartitionSpec spec : specs) {
      int end = ((CoalescedPartitionSpec) spec).endReducerIndex();
      for (int start = ((CoalescedPartitionSpec) spec).startReducerIndex(), r = start;
          r <= end;
          r++) {
        if (r == end || hot.contains(r)) {
          if (r > start) {
            kept.add(reducers(start, r));
          }
          start = r + 1;
        }
      }
    }
    return kept;
  }

  private static List<ShufflePartitionSpec> byMappers(
      List<Integer> reducers, int mappers, int tasks) {
    int stretches = Math.min(mappers, Math.max(1, tasks / reducers.size()));
    List<ShufflePartitionSpec> specs = new ArrayList<>();
    for (int reducer : reducers) {
      for (long s = 0; s < stretches; s++) {
        specs.add(
            new PartialReducerPartitionSpec(
                reducer,
                (int) (s * mappers / stretches),
                (int) ((s + 1) * mappers / stretches),
                0));
      }
    }
    return specs;
  }

  RDD<InternalRow> read(List<ShufflePartitionSpec> specs) {
    return exchange.getShuffleRDD(specs.toArray(new ShufflePartitionSpec[0]));
  }
}
