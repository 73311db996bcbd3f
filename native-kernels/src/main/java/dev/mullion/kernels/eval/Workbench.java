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

  /** Per row and group key: the hash table that groups them, if all keys differ. */
  private static final int KEY_TABLE_BYTES = 48;

  /** Per row and computed slot: the column in two orders, and its frame's bounds. */
  private static final int SLOT_BYTES = 26;

  /** A slice may compute this much in strings and arrays whatever memory is granted. */
  private static final long UNACCOUNTED_RESULT_BYTES = 16 << 20;

  private final Program program;
  private final int sliceRows;
  private final Host host;
  private final Counters counters;
  private final boolean losesKernel;
  private final long uncutRows;
  private RowSorter sorter = new RowSorter();
  private BatchBuffer decoded;
  private long maxRows;

  /** The working memory of the rows in hand, apart from computed strings and arrays. */
  private long reserved;

  Workbench(Program program, int sliceRows, Host host, Counters counters) {
    this.program = program;
    this.sliceRows = sliceRows;
    this.host = host;
    this.counters = counters;
    this.decoded = new BatchBuffer(program.inputTypes());
    this.losesKernel =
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
        + (long) KEY_TABLE_BYTES * program.groupKeys().size()
        + (long) SLOT_BYTES * (program.types().size() - program.inputs());
  }

  /** How many rows like those of {@code piece} can be evaluated at once. */
  long capacity(Piece piece) {
    long perRow = bytesPerRow(piece);
    reserved = Math.min(piece.rows(), maxRows) * perRow;
    return Math.max(1, Math.min(maxRows, host.reserve(reserved) / perRow));
  }

  /** Whether a piece can be loaded beside the rows in hand, whose reservation stays as it is. */
  boolean stillFits(Piece piece) {
    long inHand = reserved;
    boolean fits = piece.rows() <= capacity(piece);
    reserved = Math.max(inHand, reserved);
    return fits;
  }

  /** Whether a call has a kernel only on partitions that are not cut. */
  boolean losesKernel() {
    return losesKernel;
  }

  /** Tries to make room for all of a piece that is over {@link #capacity}. */
  boolean borrowFor(Piece piece) {
    return piece.rows() <= maxRows && host.borrow(piece.rows() * bytesPerRow(piece));
  }

  /** Ends the life of the last slice, if it was on borrowed memory. */
  void repay() {
    if (host.isBorrowing()) {
      dropBuffers();
      host.repay();
    }
  }

  void dropBuffers() {
    decoded = new BatchBuffer(program.inputTypes());
    sorter = new RowSorter();
    reserved = 0;
  }

  /** Whether the pieces that a frame reaches can be held at once. */
  boolean canHold(List<Piece> reach, Piece typical) {
    long bytes =
        reach.stream()
            .mapToLong(piece -> piece.rows() * bytesPerRow(piece.isFetched() ? piece : typical))
            .sum();
    boolean fits = reach.stream().mapToLong(Piece::rows).sum() <= MAX_ROWS && host.borrow(bytes);
    reserved = fits ? bytes : reserved;
    return fits;
  }

  /** Whether the rows in hand leave room for so many bytes of computed strings and arrays. */
  private boolean canCompute(long bytes, boolean mayBorrow) {
    long all = reserved + bytes - UNACCOUNTED_RESULT_BYTES;
    return all <= reserved
        || ((mayBorrow || host.isBorrowing()) ? host.borrow(all) : host.reserve(all) >= all);
  }

  SliceEvaluator evaluator(Slice slice, Surroundings surroundings) {
    boolean kernelAtStake = losesKernel && surroundings instanceof Surroundings.None;
    return new SliceEvaluator(
        program, slice, surroundings, counters, bytes -> canCompute(bytes, kernelAtStake));
  }

  /** A cut partition holds a slice, its neighbours and their join at once. */
  int pieceRows(long capacity) {
    return (int) Math.max(1, Math.min(sliceRows, capacity / 4));
  }

  /** Consumes {@code piece}. A partition of more than {@code maxGroupRows} is cut as well. */
  List<Piece> cut(Piece piece, long capacity, long maxGroupRows) {
    long start = System.nanoTime();
    int pieceRows = pieceRows(capacity);
    // Each chunk is divided among all pieces, so small chunks would make tiny blocks.
    long chunkRows = Math.min(piece.rows(), 2L * sliceRows);
    while (chunkRows > 2L * pieceRows && !host.borrow(2 * chunkRows * bytesPerRow(piece))) {
      chunkRows /= 2;
    }
    List<Piece> pieces =
        new Cutter(program, host)
            .cut(piece, pieceRows, Math.max(chunkRows, 2L * pieceRows), maxGroupRows);
    repay();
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
  Slice loadGroups(Piece piece) {
    return new Slice(piece.decodeInto(decoded), program, sorter, counters);
  }

  /** Part of one partition, sorted for the program's one step. */
  Slice loadSorted(Piece piece) {
    host.checkCancelled();
    Slice slice =
        new Slice(
            piece.decodeInto(new BatchBuffer(program.inputTypes())),
            program.ungrouped(),
            sorter,
            counters);
    slice.sort(program.steps().get(0).sortKeys());
    return slice;
  }
}
