package dev.mullion.kernels.partition;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.memory.MemoryBudget;
import java.util.List;

/** Says how many rows fit in memory at once, and reserves that memory. */
public final class SliceBudget {
  private static final int MAX_ROWS = 1 << 28;

  /** A column's strings are one array. */
  private static final long MAX_DECODED_BYTES = 1 << 30;

  /** Per row: permutations, sort words, group numbers and positions. */
  private static final int WORKING_BYTES = 64;

  /** Per row and group key: the hash table that groups them, if all keys differ. */
  private static final int KEY_TABLE_BYTES = 48;

  /** Per row and computed column: the column in two orders, and the positions that it reads. */
  private static final int CHANNEL_BYTES = 26;

  /** A slice may compute this much in strings and arrays whatever memory is granted. */
  private static final long UNACCOUNTED_RESULT_BYTES = 16 << 20;

  private final GroupingSpec spec;
  private final MemoryBudget memory;
  private final long uncutRows;
  private long maxRows;

  /** The working memory of the rows in hand, apart from computed strings and arrays. */
  private long inHand;

  SliceBudget(GroupingSpec spec, MemoryBudget memory) {
    this.spec = spec;
    this.memory = memory;
    this.uncutRows = Math.min(MAX_ROWS, spec.uncutRows());
    this.maxRows = uncutRows;
  }

  /**
   * For when the values computed from so many rows turn out too large.
   *
   * @return false if slices are single rows already
   */
  public boolean allowFewerThan(long rows) {
    long tooMany = Math.min(maxRows, rows);
    maxRows = Math.max(1, tooMany / 4);
    return tooMany > 1;
  }

  /** Slices grow back slowly, since large values may be rare. */
  void allowMore() {
    maxRows = Math.min(uncutRows, maxRows + maxRows / 16 + 1);
  }

  long bytesPerRow(StoredRun run) {
    return 2 * run.bytesPerRow()
        + WORKING_BYTES
        + (long) KEY_TABLE_BYTES * spec.groupKeys().size()
        + (long) CHANNEL_BYTES * spec.computedChannels();
  }

  private long maxRows(StoredRun run) {
    return Math.min(maxRows, MAX_DECODED_BYTES / run.bytesPerRow());
  }

  /**
   * How many rows like those of {@code run} a slice may have, if {@code slices} are held at once.
   */
  long capacity(StoredRun run, int slices) {
    long perRow = slices * bytesPerRow(run);
    long wanted = Math.min(run.rows(), maxRows(run)) * perRow;
    long granted = memory.reserve(wanted);
    inHand = Math.max(inHand, Math.min(wanted, granted));
    return Math.max(1, Math.min(maxRows(run), granted / perRow));
  }

  /** Tries to make room for one more run beside the rows in hand, without borrowing. */
  boolean reserveBeside(StoredRun run) {
    long all = inHand + bytes(List.of(run));
    boolean fits = memory.reserve(all) >= all;
    inHand = fits ? all : inHand;
    return fits;
  }

  /** Notes runs that are still held from the slice before. */
  void countIn(List<StoredRun> held) {
    inHand = Math.max(inHand, Math.min(bytes(held), memory.reserve(0)));
  }

  private long bytes(List<StoredRun> runs) {
    return runs.stream().mapToLong(run -> run.rows() * bytesPerRow(run)).sum();
  }

  /** Tries to make room for runs beyond their {@link #capacity}, to be held as one slice. */
  boolean borrowFor(List<StoredRun> runs) {
    long bytes = bytes(runs);
    boolean fits =
        runs.stream().mapToLong(StoredRun::rows).sum() <= MAX_ROWS && memory.borrow(bytes);
    inHand = fits ? Math.max(inHand, bytes) : inHand;
    return fits;
  }

  /** The same for one run, which must also be within the limit on rows. */
  boolean borrowFor(StoredRun run) {
    return run.rows() <= maxRows(run) && borrowFor(List.of(run));
  }

  /** Forgets the slices so far. */
  void startSlice() {
    inHand = 0;
  }

  /** Whether the rows in hand leave room for so many bytes of computed strings and arrays. */
  public boolean canCompute(long bytes, boolean mayBorrow) {
    long all = inHand + bytes - UNACCOUNTED_RESULT_BYTES;
    return all <= inHand
        || ((mayBorrow || memory.isBorrowing()) ? memory.borrow(all) : memory.reserve(all) >= all);
  }

  /** The size to which runs are cut. A run, its neighbours and their join may be held at once. */
  int runRows(long capacity) {
    return (int) Math.max(1, Math.min(spec.sliceRows(), capacity / 4));
  }

  /** An invariant: a single row is loaded whatever its size, and more only into reserved memory. */
  boolean covers(Batch decoded) {
    return decoded.size() == 1 || decoded.bytes() <= memory.reserve(0);
  }
}
