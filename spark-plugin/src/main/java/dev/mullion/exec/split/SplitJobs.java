package dev.mullion.exec.split;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.task.Tasks;
import dev.mullion.exec.window.task.WindowMetrics;
import dev.mullion.exec.window.task.WindowSpec;
import dev.mullion.exec.window.task.WindowTask;
import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.split.RangeSummary;
import dev.mullion.kernels.split.SkewSplit;
import dev.mullion.kernels.window.WindowProgram;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.stack.TieOrder;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.UnionRDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;

/**
 * Spreads the hot reducers of a window over many tasks, one stage after another. The rows come from
 * the stored shuffle, so the input is never computed again. The second shuffle lives inside the
 * window's RDD, because adaptive execution rejects a new plan that has one more exchange.
 */
public final class SplitJobs {

  private final WindowSpec spec;
  private final Skew skew;
  private final SparkContext context;

  private final WindowProgram program;
  private final Repeatability repeatability;
  private final boolean repeatsOrder;
  private long keysSplit;
  private long ranges;
  private long largestRange;

  /** The window has to run unsplit. */
  public static final class CannotSplit extends Exception {
    private static final long serialVersionUID = 1L;

    CannotSplit(String reason) {
      super(reason, null, false, false);
    }

    public String reason() {
      return String.valueOf(getMessage());
    }
  }

  public SplitJobs(WindowSpec spec, Skew skew, SparkContext context) {
    this.spec = spec;
    this.skew = skew;
    this.context = context;

    this.program = spec.compile(new ExpressionBinder(spec.channels()));
    this.repeatability = Repeatability.of(skew.exchange().child());
    this.repeatsOrder = repeatability == Repeatability.SAME_ORDER;
  }

  public RDD<InternalRow> run() throws CannotSplit {
    checkWindows();
    RDD<InternalRow> rows = skew.read(skew.hot());
    for (int stage = 0; stage < program.stages().size(); stage++) {
      rows = split(rows, stage);
    }
    WindowMetrics.reportSplit(spec.metrics(), keysSplit, ranges, largestRange);
    List<RDD<InternalRow>> parts = new ArrayList<>(unsplit(skew.before()));
    parts.add(rows);
    parts.addAll(unsplit(skew.after()));
    return parts.size() == 1
        ? rows
        : new UnionRDD<>(context, Scala.seq(parts), Scala.tag(InternalRow.class));
  }

  private List<RDD<InternalRow>> unsplit(List<ShufflePartitionSpec> reducers) {
    return reducers.isEmpty() ? List.of() : List.of(WindowTask.over(skew.read(reducers), spec));
  }

  private void checkWindows() throws CannotSplit {
    if (repeatability == Repeatability.OTHER_ROWS) {
      throw new CannotSplit("a retry of its input could give other rows");
    }
    for (int stage = 0; stage < program.stages().size(); stage++) {
      String obstacle = SkewSplit.obstacle(program.stageAlone(stage));
      if (obstacle != null) {
        throw new CannotSplit(obstacle);
      }
      if (!repeatsOrder
          && stage < program.stages().size() - 1
          && !TieOrder.isBlind(spec.windows().stages().get(stage))) {
        throw new CannotSplit(
            "a retry could order tied rows differently for the windows beneath the last");
      }
    }
  }

  private RDD<InternalRow> split(RDD<InternalRow> input, int stage) throws CannotSplit {
    SplitTasks tasks = new SplitTasks(spec, stage, repeatsOrder, skew.ranges());
    List<SkewSplit.Sample> samples =
        collect(
            tasks.sample(input, Math.max(1, skew.hotRows() / skew.ranges())),
            SkewSplit.Sample.class);
    if (samples.stream().flatMap(sample -> sample.blocks().stream()).mapToInt(Block::rows).sum()
        < 2) {
      throw new CannotSplit("its rows are too few or too large to sample");
    }
    SkewSplit split =
        new SkewSplit(
            program.stageAlone(stage), samples, skew.ranges(), spec.settings().sliceRows());
    checkTies(stage, split.sampleHasTies());
    Broadcast<byte[]> sharedSamples = share(samples);
    ShuffledRowRDD routed =
        skew.exchange().shuffleAgain(tasks.route(input, sharedSamples), split.rangeCount());

    List<RangeSummary> summaries =
        collect(tasks.summarize(routed, sharedSamples), RangeSummary.class);
    List<List<RangeSummary>> shared = split.sharedPartitions(summaries);
    if (!shared.stream().allMatch(SkewSplit::boundsAscend)) {
      throw new CannotSplit(
          "a RANGE bound moves backwards, so each frame depends on those before it");
    }
    checkTies(stage, shared.stream().flatMap(List::stream).anyMatch(RangeSummary::hasTies));
    Broadcast<byte[]> sharedSummaries = share(summaries);
    if (!shared.stream().allMatch(split::keepsKernels)) {
      throw new CannotSplit(
          "a sum or a row number may overflow, which Spark's own code must decide");
    }
    keysSplit = Math.max(keysSplit, shared.size());
    ranges += summaries.stream().filter(summary -> summary.rows() > 0).count();
    largestRange =
        Math.max(
            largestRange, summaries.stream().mapToLong(RangeSummary::rows).max().orElseThrow());
    boolean isLast = stage == program.stages().size() - 1;
    List<Attribute> output =
        program.stageAlone(stage).outputs().stream().map(spec.channels()::get).toList();
    return tasks.evaluate(routed, sharedSamples, sharedSummaries, output, isLast);
  }

  private void checkTies(int stage, boolean hasTies) throws CannotSplit {
    if (hasTies
        && !repeatsOrder
        && !TieOrder.isBlindAcrossTasks(spec.windows().stages().get(stage))) {
      throw new CannotSplit(
          "its order has ties, which a retry of its input could break differently");
    }
  }

  private <T> List<T> collect(RDD<byte[]> reports, Class<T> type) throws CannotSplit {
    List<T> values = new ArrayList<>();
    for (byte[] report : (byte[][]) reports.collect()) {
      Object value = Tasks.fromBytes(report);
      if (value == SplitTasks.Failed.TASK) {
        throw new CannotSplit("a value fails to compute, or a summary of its rows is too large");
      } else if (value != null) {
        values.add(type.cast(value));
      }
    }
    return values;
  }

  private Broadcast<byte[]> share(Object value) {
    return context.broadcast(Tasks.toBytes(value), Scala.tag(byte[].class));
  }
}
