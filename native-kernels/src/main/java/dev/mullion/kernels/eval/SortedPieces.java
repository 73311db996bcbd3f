package dev.mullion.kernels.eval;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.PagedRows;
import dev.mullion.kernels.column.Rows;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The pieces of one cut partition: where each lies, and its rows, sorted on demand. */
final class SortedPieces implements PagedRows {
  private final List<Piece> pieces;
  private final Function<Piece, Slice> load;
  private final long[] starts;
  private final int[] tieFirst;
  private final int[] tieLast;
  private final int[] rangeFirst;
  private final int[] rangeLast;
  private final Map<Integer, Slice> held = new HashMap<>();
  private final Set<Integer> used = new HashSet<>();
  private int current;

  SortedPieces(List<Piece> pieces, Function<Piece, Slice> load) {
    this.pieces = pieces;
    this.load = load;
    int count = pieces.size();
    starts = new long[count + 1];
    for (int p = 0; p < count; p++) {
      starts[p + 1] = starts[p] + pieces.get(p).rows();
    }
    tieFirst = runFirsts(p -> pieces.get(p).seam == Piece.Seam.TIE);
    tieLast = runLasts(tieFirst);
    rangeFirst = runFirsts(this::continuesRange);
    rangeLast = runLasts(rangeFirst);
  }

  /** For each piece, the first of its run. */
  private int[] runFirsts(IntPredicate continuesRun) {
    int[] firsts = new int[count()];
    for (int p = 1; p < firsts.length; p++) {
      firsts[p] = continuesRun.test(p) ? firsts[p - 1] : p;
    }
    return firsts;
  }

  private static int[] runLasts(int[] firsts) {
    int[] lasts = new int[firsts.length];
    for (int p = lasts.length - 1; p >= 0; p--) {
      lasts[p] = p + 1 < lasts.length && firsts[p + 1] == firsts[p] ? lasts[p + 1] : p;
    }
    return lasts;
  }

  int count() {
    return pieces.size();
  }

  /** The rows before a piece; for {@link #count}, the size of the partition. */
  long start(int piece) {
    return starts[piece];
  }

  /** The piece that holds a row, or the nearest one. */
  int at(long row) {
    int found = Arrays.binarySearch(starts, row);
    return Math.max(0, Math.min(count() - 1, found < 0 ? ~found - 1 : found));
  }

  /** The range of a split that a piece belongs to, or null if one task has the whole partition. */
  Piece.@Nullable Range range(int piece) {
    return pieces.get(piece).range;
  }

  @SuppressWarnings("ReferenceEquality")
  private boolean continuesRange(int piece) {
    return range(piece) == range(piece - 1);
  }

  /** The first piece of the range that {@code piece} belongs to. */
  int rangeFirst(int piece) {
    return rangeFirst[piece];
  }

  int rangeLast(int piece) {
    return rangeLast[piece];
  }

  /** A piece whose rows are at hand, by which to judge the size of those that are not. */
  Piece typical() {
    return pieces.get(current);
  }

  List<Piece> between(int first, int last) {
    return pieces.subList(first, last + 1);
  }

  boolean isOwn(int piece) {
    return pieces.get(piece).isOwn();
  }

  /** Fetches all other tasks' ranges, so that one fresh start fits them all. */
  void fetchAll() {
    if (!pieces.stream().allMatch(Piece::isFetched)) {
      pieces.forEach(Piece::fetch);
      throw new PieceTooLarge();
    }
  }

  /** The first piece of the peer group that {@code piece} lies inside, or else itself. */
  int tieFirst(int piece) {
    return tieFirst[piece];
  }

  int tieLast(int piece) {
    return tieLast[piece];
  }

  boolean insideTie(int piece) {
    return tieFirst[piece] < tieLast[piece];
  }

  /**
   * Moves on to the next piece to be evaluated. Pieces that the last one did not use leave memory.
   */
  Slice moveTo(int piece) {
    held.keySet().retainAll(used);
    used.clear();
    current = piece;
    return hold(piece);
  }

  void dropAll() {
    held.clear();
  }

  @Override
  public Page pageAt(int row) {
    int piece = at(row);
    return new Page(
        (int) starts[piece], Math.abs(piece - current) <= 1 ? hold(piece) : read(piece));
  }

  private Slice hold(int piece) {
    used.add(piece);
    return held.computeIfAbsent(piece, p -> load.apply(pieces.get(p)));
  }

  /** A piece's rows, for one pass over them. */
  Slice read(int piece) {
    Slice slice = held.get(piece);
    return slice != null ? slice : load.apply(pieces.get(piece));
  }

  /** Pieces {@code first} to {@code last} as one run of rows. */
  Rows join(int first, int last) {
    List<Slice> slices = IntStream.rangeClosed(first, last).mapToObj(this::hold).toList();
    if (first == last) {
      return slices.get(0);
    }
    int size = (int) (starts[last + 1] - starts[first]);
    return new Rows() {
      @Override
      public int size() {
        return size;
      }

      @Override
      public Column column(int slot) {
        ColumnBuffer joined = new ColumnBuffer(slices.get(0).column(slot).type(), size);
        int at = 0;
        for (Slice slice : slices) {
          joined.put(at, slice.column(slot), 0, slice.size());
          at += slice.size();
        }
        return joined.column();
      }
    };
  }
}
