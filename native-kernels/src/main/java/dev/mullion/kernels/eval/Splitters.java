package dev.mullion.kernels.eval;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Where to cut rows into ranges of about equal size, chosen from a sample as in sample sort. A cut
 * falls between partitions if it can, else between peer groups, else between tied rows by arrival.
 * A partition or a peer group that is cut shares no range with another.
 */
final class Splitters {
  /** Before or after the rows that equal a sampled row as far as {@code seam} looks. */
  private record Cut(int sampleRow, Piece.Seam seam, boolean after) {}

  private final List<SortKey> keys = new ArrayList<>();
  private final int groupKeys;
  private final List<Cut> cuts = new ArrayList<>();
  private final Batch cutRows;
  private final BatchBuffer joined;
  private final RowSorter sorter = new RowSorter();
  private final int depth;
  private final boolean sampleHasTies;

  /**
   * @param sample a column for each of the program's cut keys, and one for the arrival
   * @param stride the sampled rows that one range should hold
   * @param maxGroupSamples a partition with more sampled rows than this is cut
   */
  Splitters(Batch sample, Program program, int stride, long maxGroupSamples) {
    program.cutKeys().forEach(key -> keys.add(key.on(keys.size())));
    keys.add(SortKey.ascending(keys.size()));
    groupKeys = program.groupKeys().size();
    RowOrder sorted = sorter.refine(RowOrder.arrival(sample.size()), 1, sample, keys);
    sampleHasTies = sorted.hasTies(depth(Piece.Seam.PEERS));
    choose(sorted, 0, sample.size(), Piece.Seam.PARTITION, stride, maxGroupSamples);
    cutRows = sample.gather(cuts.stream().mapToInt(Cut::sampleRow).toArray(), cuts.size());
    depth = cuts.stream().mapToInt(cut -> depth(cut.seam())).max().orElseThrow();
    joined = new BatchBuffer(sample.types().subList(0, keyCount()));
  }

  private int depth(Piece.Seam seam) {
    return switch (seam) {
      case PARTITION -> 1 + groupKeys;
      case PEERS -> keys.size();
      case TIE -> 1 + keys.size();
    };
  }

  private void choose(
      RowOrder sample, int from, int to, Piece.Seam seam, int stride, long maxGroupSamples) {
    int held = 0;
    for (int start = from, end; start < to; start = end) {
      end = sample.runEnd(start, depth(seam));
      int row = sample.rows()[start];
      if (end - start > stride) {
        cuts.add(new Cut(row, seam, false));
        if (seam == Piece.Seam.PEERS
            || (seam == Piece.Seam.PARTITION && end - start > maxGroupSamples)) {
          choose(
              sample,
              start,
              end,
              seam == Piece.Seam.PARTITION ? Piece.Seam.PEERS : Piece.Seam.TIE,
              stride,
              maxGroupSamples);
        }
        cuts.add(new Cut(row, seam, true));
        held = 0;
      } else if (held + end - start > stride) {
        cuts.add(new Cut(row, seam, false));
        held = end - start;
      } else {
        held += end - start;
      }
    }
  }

  /** How many of the keys {@link #route} reads. */
  int keyCount() {
    return depth - 1;
  }

  boolean sampleHasTies() {
    return sampleHasTies;
  }

  int rangeCount() {
    return cuts.size() + 1;
  }

  /** One empty piece for each range. */
  List<Piece> newPieces() {
    List<Piece> pieces = new ArrayList<>(List.of(new Piece()));
    for (int c = 0; c < cuts.size(); c++) {
      Piece piece = new Piece();
      piece.seam = cuts.get(c).seam();
      piece.oneGroup = c + 1 < cuts.size() && cuts.get(c + 1).after();
      pieces.add(piece);
    }
    return pieces;
  }

  /**
   * Orders rows by range, by placing them among the rows of the cuts.
   *
   * @param rows the first {@link #keyCount} keys
   * @param ends receives the end of each range in the result
   */
  int[] route(Batch rows, int[] ends) {
    joined.clear();
    joined.append(cutRows);
    joined.append(rows);
    RowOrder order = sorter.placeAmong(cuts.size(), joined.batch(), keys.subList(0, keyCount()));
    int[] sorted = order.rows();
    int[] routed = new int[rows.size()];
    int[] positions = new int[cuts.size()];
    int[] ascendingPositions = new int[cuts.size()];
    for (int i = 0, count = 0; i < order.size(); i++) {
      if (sorted[i] < cuts.size()) {
        positions[sorted[i]] = i;
        ascendingPositions[i - count] = i;
      } else {
        routed[count++] = sorted[i] - cuts.size();
      }
    }
    for (int c = 0; c < cuts.size(); c++) {
      Cut cut = cuts.get(c);
      int at =
          cut.after()
              ? order.runEnd(positions[c], depth(cut.seam()))
              : order.runStart(positions[c], depth(cut.seam()));
      int found = Arrays.binarySearch(ascendingPositions, at);
      ends[c] = at - (found < 0 ? ~found : found);
    }
    ends[cuts.size()] = rows.size();
    return routed;
  }
}
