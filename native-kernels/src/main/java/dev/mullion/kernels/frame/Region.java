package dev.mullion.kernels.frame;

import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.PagedRows;
import dev.mullion.kernels.sort.SortKey;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Sorted rows that are being evaluated: whole partitions, or a slice of one. Computes the bounds of
 * each distinct frame once.
 */
public final class Region {
  /** As the frame of the row before the first: it is not known. */
  public static final int UNKNOWN = -1;

  private static final int LONG_RUN = 16;

  private final LazyBatch own;
  private final PagedRows all;
  private final int from;
  private final int to;
  private final int[] partitionStarts;
  private final Supplier<int[]> findPeers;
  private final Map<Edge, int[]> endsByEdge = new HashMap<>();
  private final Map<Frame, Bounds> boundsByFrame = new HashMap<>();
  private final Map<SortKey, KeySearch> searches = new HashMap<>();
  private int @Nullable [] peerStarts;

  /** Whole partitions. Both arrays of starts close with the number of rows. */
  public Region(LazyBatch rows, int[] partitionStarts, Supplier<int[]> peerStarts) {
    this(rows, PagedRows.of(rows), 0, partitionStarts, peerStarts);
  }

  /**
   * Both arrays of starts are positions in {@code all}, and close with the end of their last run.
   *
   * @param own the rows being evaluated, which start at {@code from} in {@code all}
   */
  public Region(
      LazyBatch own, PagedRows all, int from, int[] partitionStarts, Supplier<int[]> peerStarts) {
    this.own = own;
    this.all = all;
    this.from = from;
    this.to = from + own.size();
    this.partitionStarts = partitionStarts;
    this.findPeers = peerStarts;
  }

  /** The rows being evaluated. */
  public LazyBatch rows() {
    return own;
  }

  /** The number of rows being evaluated. */
  public int size() {
    return to - from;
  }

  public int[] partitionStarts() {
    return partitionStarts;
  }

  public int[] peerStarts() {
    if (peerStarts == null) {
      peerStarts = findPeers.get();
    }
    return peerStarts;
  }

  public Bounds bounds(Frame frame) {
    return boundsByFrame.computeIfAbsent(
        frame, f -> bounds(f, 0, endsByEdge.computeIfAbsent(f.upper(), edge -> ends(edge, 0))));
  }

  /**
   * The bounds, given that the row before the first had the frame {@code [start, end)}, or {@link
   * #UNKNOWN}.
   */
  public Bounds boundsAfter(Frame frame, int start, int end) {
    return bounds(frame, start, ends(frame.upper(), end));
  }

  private int[] ends(Edge edge, int resumeAt) {
    return edge instanceof Edge.ValueOffset offset
        ? valueEnds(offset, resumeAt)
        : positions(edge, 1);
  }

  private Bounds bounds(Frame frame, int resumeAt, int[] ends) {
    if (frame.lower() instanceof Edge.ValueOffset offset) {
      return new Bounds(frame, valueStarts(offset, resumeAt, ends), ends);
    }
    int[] starts = positions(frame.lower(), 0);
    for (int i = 0; i < starts.length; i++) {
      starts[i] = Math.min(starts[i], ends[i]);
    }
    return new Bounds(frame, starts, ends);
  }

  /** The position of an edge's row, plus {@code side}: 0 for a lower edge and 1 for an upper. */
  private int[] positions(Edge edge, int side) {
    int[] positions = new int[size()];
    int[] runs = edge instanceof Edge.Peers ? peerStarts() : partitionStarts;
    if (edge instanceof Edge.RowOffset rowOffset) {
      int rows = runs[runs.length - 1];
      int shift = (int) Math.max(-rows, Math.min(rows, rowOffset.offset() + side));
      for (int run = 0, i = from; i < to; run++) {
        int start = runs[run];
        int end = runs[run + 1];
        for (int stop = Math.min(end, to); i < stop; i++) {
          positions[i - from] = i + Math.max(start - i, Math.min(end - i, shift));
        }
      }
    } else if (runs.length <= size() / LONG_RUN) {
      for (int run = 0, i = from; i < to; run++) {
        int stop = Math.max(i, Math.min(runs[run + 1], to));
        Arrays.fill(positions, i - from, stop - from, runs[run + side]);
        i = stop;
      }
    } else if (runs.length == size() + 1 && runs[0] == from && runs[size()] == to) {
      System.arraycopy(runs, side, positions, 0, size());
    } else {
      // One flat loop, since the end of a short run cannot be predicted.
      for (int run = 0, i = from; i < to; i++) {
        run += i == runs[run + 1] ? 1 : 0;
        positions[i - from] = runs[run + side];
      }
    }
    return positions;
  }

  // Both searches only move forward, as Spark's do. That decides the frame where bounds move
  // backwards, as they do at a month's end and when clocks change.
  private int[] valueEnds(Edge.ValueOffset edge, int resumeAt) {
    KeySearch search = search(edge);
    KeySearch.Words limits = search.words(edge.bound().apply(own), size());
    int[] ends = new int[size()];
    int position = resumeAt == UNKNOWN ? search.rewind(from, limits, true) : resumeAt;
    for (int run = 0, i = from; i < to; run++) {
      position = Math.max(position, partitionStarts[run]);
      int end = partitionStarts[run + 1];
      for (int stop = Math.min(end, to); i < stop; i++) {
        position = search.forward(position, end, limits, i - from, true);
        ends[i - from] = position;
      }
    }
    return ends;
  }

  private int[] valueStarts(Edge.ValueOffset edge, int resumeAt, int[] ends) {
    KeySearch search = search(edge);
    KeySearch.Words limits = search.words(edge.bound().apply(own), size());
    int[] starts = new int[size()];
    int position =
        resumeAt == UNKNOWN ? Math.min(ends[0], search.rewind(from, limits, false)) : resumeAt;
    for (int run = 0, i = from; i < to; run++) {
      position = Math.max(position, partitionStarts[run]);
      for (int stop = Math.min(partitionStarts[run + 1], to); i < stop; i++) {
        position = search.forward(position, ends[i - from], limits, i - from, false);
        starts[i - from] = position;
      }
    }
    return starts;
  }

  private KeySearch search(Edge.ValueOffset edge) {
    return searches.computeIfAbsent(edge.key(), key -> new KeySearch(key, all));
  }
}
