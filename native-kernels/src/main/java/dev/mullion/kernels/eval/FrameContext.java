package dev.mullion.kernels.eval;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.PagedRows;
import dev.mullion.kernels.column.Rows;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.function.FoldingFunction;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.KeptRows;
import dev.mullion.kernels.function.SelectingFunction;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives one call on a cut partition what its frames reach outside each slice. Slices are evaluated
 * in order. A fold reads the partition a piece at a time, and carries its state from slice to
 * slice. Any other function gets the pieces that an edge with an offset reaches, joined, and a
 * summary of all further pieces for an unbounded edge.
 */
final class FrameContext<S extends Serializable> implements FoldingFunction.Arguments<S> {
  private static final long NEAR_REACH = 4;

  private final Program.Call call;
  private final FrameFunction<S> function;
  private final Frame frame;
  private final SortedPieces pieces;
  private final Workbench bench;
  private final Host host;
  private final FoldingFunction.@Nullable Run fold;
  private final Map<Integer, S> suffixes = new HashMap<>();
  private @Nullable S prefix;
  private int prefixEnd;
  private @Nullable S tieSummary;
  private int summarizedTie = -1;
  // The last frame of the slice before.
  private int lastStart = Region.UNKNOWN;
  private int lastEnd = Region.UNKNOWN;

  FrameContext(
      Program.Call call,
      FrameFunction<S> function,
      SortedPieces pieces,
      Workbench bench,
      Host host) {
    this.call = call;
    this.function = function;
    this.frame = call.frame();
    this.pieces = pieces;
    this.bench = bench;
    this.host = host;
    // A frame that is folded afresh would read all its pieces again for each row.
    this.fold =
        function instanceof FoldingFunction<S> folding
                && (frame.onlyGrows() || !function.foldsAfresh())
            ? folding.start(this)
            : null;
  }

  Column evaluate(int piece, Region own) {
    if (fold != null) {
      return fold.evaluate(bounds(piece, own));
    }
    boolean oneFrame =
        (frame.fromStart() && frame.toEnd()) || (pieces.insideTie(piece) && !frame.hasOffset());
    if (oneFrame && function instanceof SelectingFunction selecting && function.summarizes()) {
      int[] empty = new int[own.size()];
      return selecting.evaluate(
          call.arguments(own.rows(), own.rows()),
          0,
          new Bounds(frame, empty, empty),
          (KeptRows) wholeFrame(piece),
          null);
    }
    return evaluateOnReach(bounds(piece, own), own);
  }

  /** The frames of a slice, as positions in the partition. */
  private Bounds bounds(int piece, Region own) {
    int from = (int) pieces.start(piece);
    Supplier<int[]> peers =
        () ->
            pieces.insideTie(piece)
                ? new int[] {
                  (int) pieces.start(pieces.tieFirst(piece)),
                  (int) pieces.start(pieces.tieLast(piece) + 1)
                }
                : Arrays.stream(own.peerStarts()).map(start -> start + from).toArray();
    int[] partition = {0, (int) pieces.start(pieces.count())};
    Bounds bounds =
        new Region(own.rows(), pieces, from, partition, peers)
            .boundsAfter(frame, lastStart, lastEnd);
    lastStart = bounds.starts()[own.size() - 1];
    lastEnd = bounds.ends()[own.size() - 1];
    return bounds;
  }

  private Column evaluateOnReach(Bounds bounds, Region own) {
    boolean summarizesRest = frame.toEnd() && function instanceof SelectingFunction;
    int low = pieces.at(frame.fromStart() ? bounds.ends()[0] : bounds.starts()[0]);
    int high = pieces.at((summarizesRest ? lastStart : lastEnd) - 1L);
    int first = frame.fromStart() ? Math.min(low, high) : low;
    int last = Math.max(first, high);
    if (!bench.canHold(pieces.between(first, last), pieces.typical())) {
      throw new NeedsGeneralPath();
    }
    Rows reach = pieces.join(first, last);
    Bounds frames = bounds.within((int) pieces.start(first), (int) pieces.start(last + 1));
    List<Column> arguments = argumentsInReach(reach, own);
    Column results =
        function instanceof SelectingFunction selecting
            ? selecting.evaluate(
                arguments,
                reach.size(),
                frames,
                frame.fromStart() ? (KeptRows) prefix(first) : null,
                frame.toEnd() ? (KeptRows) suffix(last + 1) : null)
            : Interruptible.evaluate(function, arguments, reach.size(), frames, host);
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

  private List<Column> argumentsInReach(Rows reach, Region own) {
    try {
      return call.arguments(reach, own.rows());
    } catch (BytePool.OverflowException e) {
      // Smaller slices would reach as far.
      throw new NeedsGeneralPath();
    }
  }

  @Override
  public PagedRows.Page pageAt(int row) {
    PagedRows.Page page = pieces.pageAt(row);
    return new PagedRows.Page(
        page.first(), new Batch(page.rows().size(), call.frameArguments(page.rows())));
  }

  @Override
  public FoldingFunction.@Nullable Range<S> rangeAt(int row) {
    int piece = pieces.at(row);
    S summary = rangeSummary(piece);
    return summary == null
        ? null
        : new FoldingFunction.Range<>(
            (int) pieces.start(pieces.rangeFirst(piece)),
            (int) pieces.start(pieces.rangeLast(piece) + 1),
            summary);
  }

  @SuppressWarnings("unchecked")
  private @Nullable S rangeSummary(int piece) {
    Piece.Range range = pieces.range(piece);
    return range == null ? null : (S) range.summary().summaries().get(call.slot());
  }

  /** The summary of a frame that is whole pieces, and the same for all rows of {@code piece}. */
  private @Nullable S wholeFrame(int piece) {
    int first = pieces.tieFirst(piece);
    int end = frame.toEnd() ? pieces.count() : pieces.tieLast(piece) + 1;
    if (frame.fromStart()) {
      return prefix(end);
    } else if (frame.toEnd()) {
      return suffix(first);
    } else if (summarizedTie != first) {
      summarizedTie = first;
      tieSummary = absorb(null, first, end);
    }
    return tieSummary;
  }

  /** The pieces before {@code end}, which never decreases. */
  private @Nullable S prefix(int end) {
    prefix = absorb(prefix, prefixEnd, end);
    prefixEnd = end;
    return prefix;
  }

  private @Nullable S suffix(int first) {
    for (int p = pieces.count() - 1 - suffixes.size(); p >= first; p--) {
      S own = Objects.requireNonNull(absorb(null, p, p + 1));
      S later = suffixes.get(p + 1);
      suffixes.put(p, later == null ? own : function.merge(own, later));
    }
    return suffixes.get(first);
  }

  /** Adds pieces to a summary. A whole range of a split is added without being fetched. */
  private @Nullable S absorb(@Nullable S earlier, int first, int end) {
    S summary = earlier;
    for (int p = first; p < end; p++) {
      S known = pieces.rangeFirst(p) == p && pieces.rangeLast(p) < end ? rangeSummary(p) : null;
      if (known != null) {
        summary = summary == null ? known : function.merge(summary, known);
        p = pieces.rangeLast(p);
      } else {
        Slice slice = pieces.read(p);
        summary = function.absorb(summary, call.frameArguments(slice), slice.size());
      }
    }
    return summary;
  }
}
