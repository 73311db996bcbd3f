package dev.mullion.exec.window;

import dev.mullion.exec.rows.ExpressionBinder;
import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.eval.Program;
import dev.mullion.kernels.eval.RangeSummary;
import dev.mullion.kernels.eval.Split;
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
import org.apache.spark.sql.execution.ShuffledRowRDD;

/**
 * Spreads the hot reducers of a window over many tasks, one step after another. The rows come from
 * the stored shuffle, so the input is never computed again. The second shuffle lives inside the
 * window's RDD, because adaptive execution rejects a new plan that has one more exchange.
 */
final class SplitJobs {

  private final WindowSpec spec;
  private final Skew skew;
  private final SparkContext context;

  private final Program program;
  private final Repeatability repeatability;
  private final boolean repeatsOrder;
  private long keysSplit;
  private long ranges;
  private long largestRange;

  /** The window has to run unsplit. */
  static final class CannotSplit extends Exception {
    private static final long serialVersionUID = 1L;

    CannotSplit(String reason) {
      super(reason, null, false, false);
    }

    String reason() {
      return String.valueOf(getMessage());
    }
  }

  SplitJobs(WindowSpec spec, Skew skew, SparkContext context) {
    this.spec = spec;
    this.skew = skew;
    this.context = context;

    this.program = spec.compile(new ExpressionBinder(spec.slots()));
    this.repeatability = Repeatability.of(skew.exchange().child());
    this.repeatsOrder = repeatability == Repeatability.SAME_ORDER;
  }

  RDD<InternalRow> run() throws CannotSplit {
    checkWindows();
    RDD<InternalRow> rows = skew.read(skew.hot());
    for (int step = 0; step < program.steps().size(); step++) {
      rows = split(rows, step);
    }
    WindowMetrics.reportSplit(spec.metrics(), keysSplit, ranges, largestRange);
    return skew.even().isEmpty()
        ? rows
        : new UnionRDD<>(
            context,
            Scala.seq(List.of(rows, WindowTask.over(skew.read(skew.even()), spec))),
            Scala.tag(InternalRow.class));
  }

  private void checkWindows() throws CannotSplit {
    if (repeatability == Repeatability.OTHER_ROWS) {
      throw new CannotSplit("a retry of its input could give other rows");
    }
    for (int step = 0; step < program.steps().size(); step++) {
      String obstacle = Split.obstacle(program.stepAlone(step));
      if (obstacle != null) {
        throw new CannotSplit(obstacle);
      }
      if (!repeatsOrder
          && step < program.steps().size() - 1
          && !TieOrder.isBlind(spec.windows().layers().get(step))) {
        throw new CannotSplit(
            "a retry could order tied rows differently for the windows beneath the last");
      }
    }
  }

  private RDD<InternalRow> split(RDD<InternalRow> input, int step) throws CannotSplit {
    SplitTasks tasks = new SplitTasks(spec, step, repeatsOrder, skew.ranges());
    List<Split.Sample> samples =
        collect(
            tasks.sample(input, Math.max(1, skew.hotRows() / skew.ranges())), Split.Sample.class);
    if (samples.stream().flatMap(sample -> sample.blocks().stream()).mapToInt(Block::rows).sum()
        < 2) {
      throw new CannotSplit("its rows are too few or too large to sample");
    }
    Split split = new Split(program.stepAlone(step), samples, skew.ranges());
    checkTies(step, split.sampleHasTies());
    Broadcast<byte[]> sharedSamples = share(samples);
    ShuffledRowRDD routed =
        skew.exchange().shuffleAgain(tasks.route(input, sharedSamples), split.rangeCount());

    List<RangeSummary> summaries =
        collect(tasks.summarize(routed, sharedSamples), RangeSummary.class);
    List<List<RangeSummary>> shared = split.sharedPartitions(summaries);
    if (!shared.stream().allMatch(Split::boundsAscend)) {
      throw new CannotSplit(
          "a RANGE bound moves backwards, so each frame depends on those before it");
    }
    checkTies(step, shared.stream().flatMap(List::stream).anyMatch(RangeSummary::hasTies));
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
    boolean isLast = step == program.steps().size() - 1;
    List<Attribute> output =
        program.stepAlone(step).outputs().stream().map(spec.slots()::get).toList();
    return tasks.evaluate(routed, sharedSamples, sharedSummaries, output, isLast);
  }

  private void checkTies(int step, boolean hasTies) throws CannotSplit {
    if (hasTies
        && !repeatsOrder
        && !TieOrder.isBlindAcrossTasks(spec.windows().layers().get(step))) {
      throw new CannotSplit(
          "its order has ties, which a retry of its input could break differently");
    }
  }

  private <T> List<T> collect(RDD<byte[]> reports, Class<T> type) throws CannotSplit {
    List<T> values = new ArrayList<>();
    for (byte[] report : (byte[][]) reports.collect()) {
      Object value = SplitTasks.fromBytes(report);
      if (value == SplitTasks.Failed.TASK) {
        throw new CannotSplit("a value fails to compute, or a summary of its rows is too large");
      } else if (value != null) {
        values.add(type.cast(value));
      }
    }
    return values;
  }

  private Broadcast<byte[]> share(Object value) {
    return context.broadcast(SplitTasks.toBytes(value), Scala.tag(byte[].class));
  }
}
