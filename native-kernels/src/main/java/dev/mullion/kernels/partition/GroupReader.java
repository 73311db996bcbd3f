package dev.mullion.kernels.partition;

import dev.mullion.kernels.column.Source;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Reads a task's stored rows back, as many groups at a time as fit in memory. The groups of each
 * run come in ascending order of their keys, wherever the run is cut.
 */
public final class GroupReader {
  /** What is read at once. */
  public sealed interface Groups {}

  /** Whole groups in memory, each in arrival order. */
  public record Whole(SortedBatch batch) implements Groups {}

  /** One group that is too large for memory. The caller releases its runs. */
  public record Oversized(SortedRuns runs) implements Groups {}

  /** Rows that are too many for memory, and that may not be cut. The caller releases them. */
  public record Uncut(StoredRun run) implements Groups {}

  private final Source<StoredRun> input;
  private final SliceLoader loader;
  private final GroupingSpec spec;
  private final SliceBudget budget;
  private final Deque<StoredRun> unread = new ArrayDeque<>();
  private @Nullable StoredRun loaded;

  /** The runs of {@code input} share no group. Each is asked for once those before it are done. */
  public GroupReader(Source<StoredRun> input, SliceLoader loader) {
    this.input = input;
    this.loader = loader;
    this.spec = loader.spec();
    this.budget = loader.budget();
  }

  /** Null at the end. After {@link Whole} groups, call {@link #done} or {@link #retrySmaller}. */
  public @Nullable Groups next() {
    while (true) {
      loader.repay();
      budget.startSlice();
      StoredRun run = unread.isEmpty() ? input.next() : unread.remove();
      if (run == null) {
        return null;
      }
      Groups groups = run.rows() == 0 ? null : continuesGroup() ? oversized(run) : loadOrCut(run);
      if (groups != null) {
        return groups;
      }
    }
  }

  /** Frees the stored rows of the last whole groups. */
  public void done() {
    Objects.requireNonNull(loaded).release();
    loaded = null;
    budget.allowMore();
  }

  /**
   * Has the last whole groups read again, fewer at a time.
   *
   * @return false if they were a single row
   */
  public boolean retrySmaller() {
    StoredRun run = Objects.requireNonNull(loaded);
    loaded = null;
    unread.addFirst(run);
    return budget.allowFewerThan(run.rows());
  }

  private boolean continuesGroup() {
    return !unread.isEmpty() && unread.element().boundary() != Boundary.GROUP;
  }

  private Groups oversized(StoredRun first) {
    List<SortedRuns.Part> parts = new ArrayList<>(List.of(SortedRuns.Part.of(first)));
    while (continuesGroup()) {
      parts.add(SortedRuns.Part.of(unread.remove()));
    }
    return new Oversized(new SortedRuns(parts, loader));
  }

  /** Null if the run was cut. */
  private @Nullable Groups loadOrCut(StoredRun run) {
    long capacity = budget.capacity(run, 1);
    boolean oneGroup = run.oneGroup() || spec.groupKeys().isEmpty();
    boolean wantsWhole = spec.work() == GroupingSpec.Work.NEEDS_WHOLE_GROUPS;
    if (run.rows() <= capacity || (wantsWhole && oneGroup && budget.borrowFor(run))) {
      loaded = run;
      return new Whole(loader.loadGroups(run));
    }
    GroupingSpec.Cuts cuts = spec.cuts();
    if (cuts == GroupingSpec.Cuts.NOWHERE
        || (cuts == GroupingSpec.Cuts.BETWEEN_GROUPS && oneGroup)) {
      return new Uncut(run);
    }
    // A group that may fit in borrowed memory first gets a run of its own.
    boolean cutsInside = cuts == GroupingSpec.Cuts.ANYWHERE && (oneGroup || !wantsWhole);
    List<StoredRun> smaller = loader.cut(run, capacity, cutsInside ? capacity : Long.MAX_VALUE);
    for (int r = smaller.size() - 1; r >= 0; r--) {
      unread.addFirst(smaller.get(r));
    }
    return null;
  }
}
