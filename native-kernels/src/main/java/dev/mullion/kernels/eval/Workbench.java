package dev.mullion.kernels.eval;

import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.sort.RowSorter;
import java.util.ArrayList;
import java.util.List;

/** Sizes a program's work to the task's memory: what fits at once, and cutting what does not. */
final class Workbench {
  /** Up to this many times the size of a slice, cutting costs more than missing the cache. */
  private static final int UNCUT_SLICES = 8;

  /** The same, where rows are only grouped. */
  private static final int UNCUT_SLICES_UNSORTED = 32;

  /** The same, where cutting a partition would cost a call its kernel. */
  private static final int UNCUT_SLICES_TO_KEEP_KERNEL = 256;

  private static final int MAX_ROWS = 1 << 28;

  /** Per row: permutations, sort words, group numbers and frame bounds. */
  private static final int WORKING_BYTES = 64;

  /** Per row and computed slot: the column in two orders, and its frame's bounds. */
  private static final int SLOT_BYTES = 26;

  private final Program program;
  private final int sliceRows;
  private final Host host;
  private final Counters counters;
  private final RowSorter sorter = new RowSorter();
  private final BatchBuffer decoded;
  private final long uncutRows;
  private long maxRows;

  Workbench(Program program, int sliceRows, Host host, Counters counters) {
    this.program = program;
    this.sliceRows = sliceRows;
    this.host = host;
    this.counters = counters;
    this.decoded = new BatchBuffer(program.inputTypes());
    boolean losesKernel =
        program.steps().stream()
            .flatMap(step -> step.calls().stream())
            .anyMatch(call -> call.function() != null && !call.slices());
    boolean sorts = program.steps().stream().anyMatch(step -> !step.sortKeys().isEmpty());
    int slices =
        losesKernel ? UNCUT_SLICES_TO_KEEP_KERNEL : sorts ? UNCUT_SLICES : UNCUT_SLICES_UNSORTED;
    this.uncutRows = Math.min(MAX_ROWS, (long) sliceRows * slices);
    this.maxRows = uncutRows;
  }

  /** For when computed values turn out too large for the rows evaluated at once. */
  void allowAtMost(long rows) {
    maxRows = Math.max(1, rows);
  }

  void allowMore() {
    maxRows = Math.min(uncutRows, maxRows + maxRows / 16 + 1);
  }

  private long bytesPerRow(Piece piece) {
    return 2 * piece.bytesPerRow()
        + WORKING_BYTES
        + (long) SLOT_BYTES * (program.types().size() - program.inputs());
  }

  /** How many rows like those of {@code piece} can be evaluated at once. */
  long capacity(Piece piece) {
    long perRow = bytesPerRow(piece);
    return Math.max(
        1, Math.min(maxRows, host.reserve(Math.min(piece.rows(), maxRows) * perRow) / perRow));
  }

  /** Whether so many rows like those of {@code piece} can be held as the reach of a frame. */
  boolean canHold(long rows, Piece piece) {
    return rows <= MAX_ROWS && host.reserve(rows * bytesPerRow(piece)) >= rows * bytesPerRow(piece);
  }

  /** A cut partition holds a slice, its neighbours and their join at once. */
  int pieceRows(long capacity) {
    return (int) Math.max(1, Math.min(sliceRows, capacity / 4));
  }

  /** Consumes {@code piece}. A partition of more than {@code maxGroupRows} is cut as well. */
  List<Piece> cut(Piece piece, long capacity, long maxGroupRows) {
    long start = System.nanoTime();
    List<Piece> pieces = new Cutter(program, host).cut(piece, pieceRows(capacity), maxGroupRows);
    counters.cutNanos += System.nanoTime() - start;
    return pieces;
  }

  /** Some or all of one partition, in pieces that each fit, apart from those not yet fetched. */
  List<Piece> fit(List<Piece> pieces) {
    List<Piece> fitting = new ArrayList<>();
    for (Piece piece : pieces) {
      long capacity = piece.isFetched() ? capacity(piece) : Long.MAX_VALUE;
      fitting.addAll(piece.rows() > capacity ? fit(cut(piece, capacity, 0)) : List.of(piece));
    }
    return fitting;
  }

  /** Whole partitions, grouped. The slice lives until the next call. */
  Slice loadGroups(Piece piece, boolean ascending) {
    return new Slice(piece.decodeInto(decoded), program, ascending, sorter, counters);
  }

  /** Part of one partition, sorted for the program's one step. */
  Slice loadSorted(Piece piece) {
    host.checkCancelled();
    Slice slice =
        new Slice(
            piece.decodeInto(new BatchBuffer(program.inputTypes())),
            program.ungrouped(),
            false,
            sorter,
            counters);
    slice.sort(program.steps().get(0).sortKeys());
    return slice;
  }
}
