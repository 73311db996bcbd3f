package dev.mullion.kernels.window;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.PagedRows;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.function.FoldingFunction;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.KeptRows;
import dev.mullion.kernels.function.SelectingFunction;
import dev.mullion.kernels.memory.TaskResources;
import dev.mullion.kernels.partition.SortedBatch;
import dev.mullion.kernels.partition.SortedRuns;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives one call what its frames reach outside each slice of a partition. Slices are evaluated in
 * order. A fold reads the partition a run at a time, and carries its state from slice to slice. Any
 * other function gets the runs that an edge with an offset reaches, joined, and a summary of all
 * further rows for an unbounded edge.
 */
final class FrameContext<S extends Serializable> implements FoldingFunction.Arguments<S> {
  private static final long NEAR_REACH = 4;

  private final WindowCall call;
  private final FrameFunction<S> function;
  private final Frame frame;
  private final SortedRuns runs;
  private final Share share;
  private final TaskResources task;
  private final FoldingFunction.@Nullable Run fold;

  /** The summaries of the rows from some positions to the end. */
  private final NavigableMap<Long, S> suffixes = new TreeMap<>();

  private @Nullable S prefix;
  private long prefixEnd;
  private @Nullable S tieSummary;
  private long summarizedTie = -1;
  // The last frame of the slice before.
  private int lastStart = Region.UNKNOWN;
  private int lastEnd = Region.UNKNOWN;

  FrameContext(
      WindowCall call,
      FrameFunction<S> function,
      SortedRuns runs,
      Share share,
      TaskResources task) {
    this.call = call;
    this.function = function;
    this.frame = call.frame();
    this.runs = runs;
    this.share = share;
    this.task = task;
    // A frame that is folded afresh would read all its runs again for each row.
    this.fold =
        function instanceof FoldingFunction<S> folding
                && (frame.onlyGrows() || !function.foldsAfresh())
            ? folding.start(this)
            : null;
  }

  Column evaluate(SortedRuns.Extent slice, Region own) {
    if (fold != null) {
      return fold.evaluate(bounds(slice, own));
    }
    boolean oneFrame =
        (frame.fromStart() && frame.toEnd()) || (slice.insideTie() && !frame.hasOffset());
    if (oneFrame && function instanceof SelectingFunction selecting && function.summarizes()) {
      int[] empty = new int[own.size()];
      return selecting.evaluate(
          call.arguments(own.rows(), own.rows()),
          0,
          new Bounds(frame, empty, empty),
          (KeptRows) wholeFrame(slice),
          null);
    }
    return evaluateOnReach(bounds(slice, own), own);
  }

  /** The frames of a slice, as positions in the partition. */
  private Bounds bounds(SortedRuns.Extent slice, Region own) {
    int from = (int) slice.start();
    Supplier<int[]> peers =
        () ->
            slice.insideTie()
                ? new int[] {(int) slice.tieStart(), (int) slice.tieEnd()}
                : Arrays.stream(own.peerStarts()).map(start -> start + from).toArray();
    Bounds bounds =
        new Region(own.rows(), runs, from, new int[] {0, (int) runs.size()}, peers)
            .boundsAfter(frame, lastStart, lastEnd);
    lastStart = bounds.starts()[own.size() - 1];
    lastEnd = bounds.ends()[own.size() - 1];
    return bounds;
  }

  private Column evaluateOnReach(Bounds bounds, Region own) {
    boolean summarizesRest = frame.toEnd() && function instanceof SelectingFunction;
    long low = Math.min(runs.size() - 1, frame.fromStart() ? bounds.ends()[0] : bounds.starts()[0]);
    long high = Math.max(0, (summarizesRest ? lastStart : lastEnd) - 1);
    long first = frame.fromStart() ? Math.min(low, high) : low;
    long start = runs.extentAt(first).start();
    long end = runs.extentAt(Math.max(first, high)).end();
    LazyBatch reach = runs.join(start, end);
    if (reach == null) {
      throw new NeedsGeneralPath();
    }
    Bounds frames = bounds.within((int) start, (int) end);
    List<Column> arguments = argumentsInReach(reach, own);
    Column results =
        function instanceof SelectingFunction selecting
            ? selecting.evaluate(
                arguments,
                reach.size(),
                frames,
                frame.fromStart() ? (KeptRows) prefix(start) : null,
                frame.toEnd() ? (KeptRows) suffix(end) : null)
            : Interruptible.evaluate(function, arguments, reach.size(), frames, task);
    return reach.size() > NEAR_REACH * own.size() ? withOwnBytes(results, own.size()) : results;
  }

  /** A picked string would keep the strings of all the rows in reach. */
  private static Column withOwnBytes(Column results, int size) {
    if (results.type() != ValueType.BYTES) {
      return results;
    }
    ColumnBuffer copy = new ColumnBuffer(ValueType.BYTES, size);
    copy.put(0, results, 0, size);
    return copy.column();
  }

  private List<Column> argumentsInReach(LazyBatch reach, Region own) {
    try {
      return call.arguments(reach, own.rows());
    } catch (BytePool.OverflowException e) {
      // Smaller slices would reach as far.
      throw new NeedsGeneralPath();
    }
  }

  @Override
  public PagedRows.Page pageAt(int row) {
    PagedRows.Page page = runs.pageAt(row);
    return new PagedRows.Page(
        page.first(), new Batch(page.rows().size(), call.frameArguments(page.rows())));
  }

  @Override
  @SuppressWarnings("unchecked")
  public FoldingFunction.@Nullable Range<S> rangeAt(int row) {
    if (share.summaries().isEmpty()) {
      return null;
    }
    int part = runs.partAt(row);
    S summary = (S) share.summaries().get(part).get(call.channel());
    return summary == null
        ? null
        : new FoldingFunction.Range<>(
            (int) runs.partStart(part), (int) runs.partStart(part + 1), summary);
  }

  /** The summary of a frame that is whole runs, and the same for all rows of the slice. */
  private @Nullable S wholeFrame(SortedRuns.Extent slice) {
    if (frame.fromStart()) {
      return prefix(frame.toEnd() ? runs.size() : slice.tieEnd());
    } else if (frame.toEnd()) {
      return suffix(slice.tieStart());
    } else if (summarizedTie != slice.tieStart()) {
      summarizedTie = slice.tieStart();
      tieSummary = absorb(null, slice.tieStart(), slice.tieEnd());
    }
    return tieSummary;
  }

  /** The rows before {@code end}, which never decreases. */
  private @Nullable S prefix(long end) {
    prefix = absorb(prefix, prefixEnd, end);
    prefixEnd = end;
    return prefix;
  }

  private @Nullable S suffix(long start) {
    Long known = suffixes.ceilingKey(start);
    for (long end = known == null ? runs.size() : known, from; end > start; end = from) {
      FoldingFunction.Range<S> range = rangeAt((int) end - 1);
      boolean wholeRange = range != null && range.end() == end && range.first() >= start;
      from = range != null && wholeRange ? range.first() : runs.extentAt(end - 1).start();
      S own = Objects.requireNonNull(absorb(null, from, end));
      S later = suffixes.get(end);
      suffixes.put(from, later == null ? own : function.merge(own, later));
    }
    return suffixes.get(start);
  }

  /** Adds whole runs to a summary. Another task's range is added without being fetched. */
  private @Nullable S absorb(@Nullable S earlier, long start, long end) {
    S summary = earlier;
    for (long row = start; row < end; ) {
      FoldingFunction.Range<S> range = rangeAt((int) row);
      if (range != null && range.first() == row && range.end() <= end) {
        summary = summary == null ? range.summary() : function.merge(summary, range.summary());
        row = range.end();
      } else {
        SortedBatch batch = runs.read(row);
        summary = function.absorb(summary, call.frameArguments(batch), batch.size());
        row += batch.size();
      }
    }
    return summary;
  }
}
