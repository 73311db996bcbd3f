package dev.mullion.kernels.split;

import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.block.BlockEncoder;
import dev.mullion.kernels.block.BlockRouter;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.Recurrence;
import dev.mullion.kernels.partition.Arrivals;
import dev.mullion.kernels.partition.Boundary;
import dev.mullion.kernels.partition.RangeBounds;
import dev.mullion.kernels.partition.RangePartitioner;
import dev.mullion.kernels.partition.SortedRuns;
import dev.mullion.kernels.partition.StoredRun;
import dev.mullion.kernels.window.Share;
import dev.mullion.kernels.window.WindowCall;
import dev.mullion.kernels.window.WindowEnvironment;
import dev.mullion.kernels.window.WindowEvaluator;
import dev.mullion.kernels.window.WindowProgram;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Spreads one stage over many tasks, as sample sort does. Tasks sample their rows; all build the
 * same split from the samples, and route their rows to its ranges; each range is summarized; and
 * each is evaluated with the summaries of the others standing in for their rows.
 */
public final class SkewSplit {
  /** One task's sample of its keys, encoded. */
  public record Sample(List<ValueType> types, List<Block> blocks) implements Serializable {}

  /**
   * One of the tasks whose rows are divided, in arrival order.
   *
   * @param repeatsOrder whether a retry gives the task its rows in the same order; if not, tied
   *     rows are only divided between tasks, so that a row's range never depends on that order
   */
  public record Origin(int task, boolean repeatsOrder) {
    private static final int ROW_BITS = 40;

    Arrivals arrivals() {
      return new Arrivals((long) task << ROW_BITS, repeatsOrder ? 1 : 0);
    }
  }

  private final WindowProgram program;
  private final RangeBounds bounds;

  /** {@code program} has one stage, and there is at least one sample. */
  public SkewSplit(WindowProgram program, List<Sample> samples, int wantedRanges, int sliceRows) {
    this.program = program;
    BatchBuffer rows = new BatchBuffer(samples.get(0).types());
    BlockDecoder decoder = new BlockDecoder();
    samples.forEach(sample -> sample.blocks().forEach(block -> decoder.decode(block, rows)));
    int stride = Math.max(1, rows.size() / wantedRanges);
    bounds = new RangeBounds(rows.batch(), program.grouping(sliceRows), stride, stride);
  }

  /** Why the stage must run with each partition on one task, or null. */
  public static @Nullable String obstacle(WindowProgram stage) {
    for (WindowCall call : stage.stages().get(0).calls()) {
      Frame frame = call.frame();
      if (call.function() == null) {
        return "a function without a kernel must see the whole partition";
      } else if (call.function() instanceof Recurrence) {
        return "a recurrence reads its own previous result";
      } else if (!call.worksInSlices()) {
        return "a function keeps every value of an unbounded frame";
      } else if (call.function() instanceof FrameFunction<?> framed
          && framed.exactWidth() == Integer.MAX_VALUE
          && (frame.fromStart() || frame.toEnd())) {
        return "spark.mullion.strictFloat requires floating values to be added in order";
      }
    }
    return null;
  }

  /**
   * Samples one of {@code tasks} tasks, or gives null if it has no rows.
   *
   * @param rowsPerRange the size that a range should have
   */
  public static @Nullable Sample sample(
      WindowProgram program,
      WindowEnvironment environment,
      StoredRun run,
      Origin origin,
      long rowsPerRange,
      int tasks) {
    if (run.rows() == 0) {
      return null;
    }
    Batch rows =
        new RangePartitioner(program.grouping(environment.sliceRows()), environment.task())
            .sampleAmong(tasks, run, rowsPerRange, origin.arrivals());
    return new Sample(
        rows.types(), new BlockEncoder().encode(rows, 0, rows.size(), BlockEncoder.MAX_ROWS));
  }

  public boolean sampleHasTies() {
    return bounds.sampleHasTies();
  }

  public int rangeCount() {
    return bounds.rangeCount();
  }

  /** Consumes a task's rows, and gives them as blocks of one range each. */
  public Source<BlockRouter.Routed> route(
      StoredRun run, Origin origin, WindowEnvironment environment) {
    return run.rows() == 0
        ? () -> null
        : environment.loader(program).route(run, bounds, origin.arrivals());
  }

  /** Consumes the rows of one range. */
  public RangeSummary summarize(int range, StoredRun rows, WindowEnvironment environment) {
    return new RangeSummarizer(program)
        .summarize(rows, bounds.sharesGroup(range), environment.loader(program));
  }

  /** The ranges that have rows: together if they share a partition, and else each alone. */
  private List<List<RangeBounds.Range>> partitions(List<RangeSummary> summaries) {
    List<List<RangeBounds.Range>> partitions = new ArrayList<>();
    for (RangeBounds.Range range : bounds.nonEmptyRanges(r -> summaries.get(r).rows() > 0)) {
      if (range.boundary() == Boundary.GROUP) {
        partitions.add(new ArrayList<>());
      }
      partitions.get(partitions.size() - 1).add(range);
    }
    return partitions;
  }

  private StoredRun verified(StoredRun rows, RangeSummary summary) {
    if (rows.rows() != summary.rows()
        || RangeSummarizer.checksum(rows, program) != summary.checksum()) {
      throw new IllegalStateException(
          "The files beneath a window changed while the query ran: a lost task gave different rows when it was computed again.");
    }
    return rows;
  }

  /** The summaries of the ranges of each partition that several ranges share. */
  public List<List<RangeSummary>> sharedPartitions(List<RangeSummary> summaries) {
    return partitions(summaries).stream()
        .filter(ranges -> ranges.size() > 1)
        .map(ranges -> ranges.stream().map(range -> summaries.get(range.index())).toList())
        .toList();
  }

  /**
   * Whether no task will need the general path, for which each would fetch the whole partition.
   * This consumes the summaries.
   */
  public boolean keepsKernels(List<RangeSummary> partition) {
    return partition.stream().mapToLong(RangeSummary::rows).sum() <= Integer.MAX_VALUE
        && program.stages().get(0).calls().stream()
            .allMatch(call ->
                !(call.function() instanceof FrameFunction<?> function)
                    || vouches(function, call.channel(), partition));
  }

  @SuppressWarnings("unchecked")
  private static <S extends Serializable> boolean vouches(
      FrameFunction<S> function, int channel, List<RangeSummary> partition) {
    return partition.stream()
        .map(range -> (S) range.summaries().get(channel))
        .filter(Objects::nonNull)
        .reduce(function::merge)
        .map(function::vouchesFor)
        .orElse(true);
  }

  /** Whether a slice can find its RANGE frames without having seen those of the rows before it. */
  public static boolean boundsAscend(List<RangeSummary> partition) {
    return partition.stream()
        .map(RangeSummary::bounds)
        .reduce(List.of(), RangeSummary::then)
        .stream()
        .allMatch(RangeSummary.Span::ascends);
  }

  /**
   * Evaluates one range, with its keys ascending.
   *
   * @param fetch gives a range's rows; it is asked for another range only if a frame reaches into
   *     it
   * @return null if the range is empty
   */
  public @Nullable WindowEvaluator evaluator(
      int own,
      List<RangeSummary> summaries,
      IntFunction<StoredRun> fetch,
      WindowEnvironment environment) {
    IntFunction<StoredRun> checked = range -> verified(fetch.apply(range), summaries.get(range));
    for (List<RangeBounds.Range> ranges : partitions(summaries)) {
      if (ranges.stream().noneMatch(range -> range.index() == own)) {
        continue;
      } else if (ranges.size() == 1) {
        return WindowEvaluator.of(program, List.of(checked.apply(own)), environment);
      }
      List<SortedRuns.Part> parts =
          ranges.stream()
              .map(range ->
                  new SortedRuns.Part(
                      summaries.get(range.index()).rows(),
                      range.boundary(),
                      () -> checked.apply(range.index())))
              .toList();
      return WindowEvaluator.ofShare(program, parts, share(own, ranges, summaries), environment);
    }
    return null;
  }

  private static Share share(
      int own, List<RangeBounds.Range> ranges, List<RangeSummary> summaries) {
    long start = 0;
    long peerGroups = 0;
    for (RangeBounds.Range range : ranges) {
      // A tie that spans two ranges was counted in both.
      peerGroups -= range.index() <= own && range.boundary() == Boundary.TIE ? 1 : 0;
      if (range.index() < own) {
        start += summaries.get(range.index()).rows();
        peerGroups += summaries.get(range.index()).peerGroups();
      }
    }
    return new Share(
        start,
        start + summaries.get(own).rows(),
        peerGroups,
        ranges.stream().map(range -> summaries.get(range.index()).summaries()).toList());
  }
}
