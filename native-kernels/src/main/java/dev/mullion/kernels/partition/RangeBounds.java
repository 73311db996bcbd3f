package dev.mullion.kernels.partition;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.Stream;

/**
 * Where to cut rows into ranges of about equal size, chosen from a sample as in sample sort. A cut
 * falls between groups if it can, else between values of the order keys, else between tied rows by
 * arrival. A group or a tie that is cut shares no range with another.
 */
public final class RangeBounds {
  /** One range, what lies between it and the one before, and whether it is within one group. */
  public record Range(int index, Boundary boundary, boolean oneGroup) {}

  /** Before or after the rows that equal a sampled row as far as {@code boundary} looks. */
  private record Cut(int sampleRow, Boundary boundary, boolean after) {}

  private final List<SortKey> keys = new ArrayList<>();
  private final int groupKeys;
  private final List<Cut> cuts = new ArrayList<>();
  private final Batch cutRows;
  private final BatchBuffer joined;
  private final RowSorter sorter = new RowSorter();
  private final int depth;
  private final boolean sampleHasTies;

  /**
   * @param sample a column for each group key and order key, and one for the arrival
   * @param stride the sampled rows that one range should hold
   * @param maxGroupSamples a group with more sampled rows than this is cut
   */
  public RangeBounds(Batch sample, GroupingSpec spec, int stride, long maxGroupSamples) {
    this(sample, spec.groupKeys(), spec.orderKeys(), stride, maxGroupSamples);
  }

  RangeBounds(
      Batch sample,
      List<SortKey> byGroup,
      List<SortKey> byOrder,
      int stride,
      long maxGroupSamples) {
    Stream.concat(byGroup.stream(), byOrder.stream()).forEach(key -> keys.add(key.on(keys.size())));
    keys.add(SortKey.ascending(keys.size()));
    groupKeys = byGroup.size();
    RowOrder sorted = sorter.refine(RowOrder.arrival(sample.size()), 1, sample, keys);
    sampleHasTies = sorted.hasTies(depth(Boundary.KEY));
    choose(sorted, 0, sample.size(), Boundary.GROUP, stride, maxGroupSamples);
    cutRows = sample.gather(cuts.stream().mapToInt(Cut::sampleRow).toArray(), cuts.size());
    depth = cuts.stream().mapToInt(cut -> depth(cut.boundary())).max().orElseThrow();
    joined = new BatchBuffer(sample.types().subList(0, keyCount()));
  }

  private int depth(Boundary boundary) {
    return switch (boundary) {
      case GROUP -> 1 + groupKeys;
      case KEY -> keys.size();
      case TIE -> 1 + keys.size();
    };
  }

  private void choose(
      RowOrder sample, int from, int to, Boundary boundary, int stride, long maxGroupSamples) {
    int held = 0;
    for (int start = from, end; start < to; start = end) {
      end = sample.runEnd(start, depth(boundary));
      int row = sample.rows()[start];
      if (end - start > stride) {
        cuts.add(new Cut(row, boundary, false));
        if (boundary == Boundary.KEY
            || (boundary == Boundary.GROUP && end - start > maxGroupSamples)) {
          choose(
              sample,
              start,
              end,
              boundary == Boundary.GROUP ? Boundary.KEY : Boundary.TIE,
              stride,
              maxGroupSamples);
        }
        cuts.add(new Cut(row, boundary, true));
        held = 0;
      } else if (held + end - start > stride) {
        cuts.add(new Cut(row, boundary, false));
        held = end - start;
      } else {
        held += end - start;
      }
    }
  }

  /** How many of the keys {@link #rangesOf} reads. */
  int keyCount() {
    return depth - 1;
  }

  public boolean sampleHasTies() {
    return sampleHasTies;
  }

  public int rangeCount() {
    return cuts.size() + 1;
  }

  /** Whether a range shares a group with one of its neighbours. */
  public boolean sharesGroup(int range) {
    return boundaryBefore(range) != Boundary.GROUP || boundaryBefore(range + 1) != Boundary.GROUP;
  }

  private Boundary boundaryBefore(int range) {
    return range == 0 || range == rangeCount() ? Boundary.GROUP : cuts.get(range - 1).boundary();
  }

  /** Where an empty range is left out, the wider of its two boundaries remains. */
  public List<Range> nonEmptyRanges(IntPredicate hasRows) {
    List<Range> ranges = new ArrayList<>();
    Boundary widest = Boundary.TIE;
    for (int r = 0; r < rangeCount(); r++) {
      widest = boundaryBefore(r).compareTo(widest) < 0 ? boundaryBefore(r) : widest;
      if (hasRows.test(r)) {
        ranges.add(new Range(r, widest, r > 0 && r < cuts.size() && cuts.get(r).after()));
        widest = Boundary.TIE;
      }
    }
    return ranges;
  }

  /**
   * The range of each row, found by placing it among the rows of the cuts.
   *
   * @param rows the first {@link #keyCount} keys
   */
  int[] rangesOf(Batch rows) {
    joined.clear();
    joined.append(cutRows);
    joined.append(rows);
    RowOrder order = sorter.placeAmong(cuts.size(), joined.batch(), keys.subList(0, keyCount()));
    int[] sorted = order.rows();
    int[] positions = new int[cuts.size()];
    for (int i = 0; i < order.size(); i++) {
      if (sorted[i] < cuts.size()) {
        positions[sorted[i]] = i;
      }
    }
    int[] ranges = new int[rows.size()];
    for (int range = 0, i = 0; range < rangeCount(); range++) {
      for (int end = end(range, order, positions); i < end; i++) {
        if (sorted[i] >= cuts.size()) {
          ranges[sorted[i] - cuts.size()] = range;
        }
      }
    }
    return ranges;
  }

  private int end(int range, RowOrder order, int[] cutPositions) {
    if (range == cuts.size()) {
      return order.size();
    }
    Cut cut = cuts.get(range);
    return cut.after()
        ? order.runEnd(cutPositions[range], depth(cut.boundary()))
        : order.runStart(cutPositions[range], depth(cut.boundary()));
  }
}
