package dev.mullion.kernels.partition;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.PagedRows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One group that is too large for memory, as a series of runs that are sorted when they are read.
 * Rows are addressed by their position in the sorted group. A run that does not fit when its turn
 * comes is cut then, so runs may get more and smaller, but an edge between two always remains.
 */
public final class SortedRuns implements PagedRows {
  /** A run and its neighbours are held at once, but only one of them is being worked on. */
  private static final int SLICES_HELD = 2;

  /** Runs further away are held for the other calls of a slice, if there is the memory. */
  private static final int MAX_HELD = 32;

  /** One of the runs that the group is given as. Its rows may be on another machine. */
  public record Part(long rows, Boundary boundary, Supplier<StoredRun> fetch) {
    public static Part of(StoredRun run) {
      return new Part(run.rows(), run.boundary(), () -> run);
    }
  }

  /**
   * Where a run lies. If it is part of a tie that spans several runs, {@code [tieStart, tieEnd)} is
   * that tie, and else the run itself.
   */
  public record Extent(long start, long end, long tieStart, long tieEnd) {
    public boolean insideTie() {
      return tieStart < start || tieEnd > end;
    }
  }

  /** {@code stored} is null until the part is fetched. */
  private record Run(Extent extent, @Nullable StoredRun stored) {}

  private final List<Part> parts;
  private final long[] partStarts;
  private final SliceLoader loader;
  private final NavigableMap<Long, Run> runs = new TreeMap<>();
  private final Map<Long, SortedBatch> held = new HashMap<>();
  private final Set<Long> used = new HashSet<>();
  private Extent current = new Extent(0, 0, 0, 0);

  public SortedRuns(List<Part> parts, SliceLoader loader) {
    this.parts = parts;
    this.loader = loader;
    List<Extent> extents = extents(0, parts);
    extents.forEach(extent -> runs.put(extent.start, new Run(extent, null)));
    partStarts = new long[parts.size() + 1];
    Arrays.setAll(partStarts, p -> p == 0 ? 0 : extents.get(p - 1).end);
  }

  private static List<Extent> extents(long first, List<Part> parts) {
    List<Extent> extents = new ArrayList<>();
    long start = first;
    for (int from = 0, to; from < parts.size(); from = to) {
      long tieStart = start;
      long tieEnd = start + parts.get(from).rows;
      for (to = from + 1; to < parts.size() && parts.get(to).boundary == Boundary.TIE; to++) {
        tieEnd += parts.get(to).rows;
      }
      for (Part part : parts.subList(from, to)) {
        extents.add(new Extent(start, start + part.rows, tieStart, tieEnd));
        start += part.rows;
      }
    }
    return extents;
  }

  public long size() {
    return partStarts[parts.size()];
  }

  public int partAt(long row) {
    int found = Arrays.binarySearch(partStarts, row);
    return found < 0 ? ~found - 1 : found;
  }

  /** The rows before a part; for the number of parts, all rows. */
  public long partStart(int part) {
    return partStarts[part];
  }

  /** The run that holds a row. It has been fetched, and cut until it fits in memory. */
  public Extent extentAt(long row) {
    return fitting(row).extent;
  }

  private Run fitting(long row) {
    while (true) {
      Run run = Objects.requireNonNull(runs.floorEntry(row)).getValue();
      Extent extent = run.extent;
      if (run.stored == null) {
        runs.put(extent.start, new Run(extent, parts.get(partAt(row)).fetch.get()));
        continue;
      }
      long capacity =
          held.containsKey(extent.start)
              ? Long.MAX_VALUE
              : loader.budget().capacity(run.stored, SLICES_HELD);
      if (run.stored.rows() <= capacity) {
        return run;
      }
      replace(extent, loader.cut(run.stored, SLICES_HELD * capacity, 0));
    }
  }

  private void replace(Extent whole, List<StoredRun> smaller) {
    List<Extent> extents = extents(whole.start, smaller.stream().map(Part::of).toList());
    assert extents.get(extents.size() - 1).end == whole.end : "runs do not meet at their edges";
    for (int r = 0; r < extents.size(); r++) {
      Extent own = extents.get(r);
      Extent extent =
          whole.insideTie() ? new Extent(own.start, own.end, whole.tieStart, whole.tieEnd) : own;
      runs.put(own.start, new Run(extent, smaller.get(r)));
    }
  }

  /**
   * Moves on to the run that holds a row. Runs that went unused since the last move leave memory.
   */
  public SortedBatch moveTo(long row) {
    held.keySet().retainAll(used);
    used.clear();
    loader.budget().startSlice();
    Run run = fitting(row);
    current = run.extent;
    loader
        .budget()
        .countIn(
            held.keySet().stream()
                .map(
                    start -> Objects.requireNonNull(Objects.requireNonNull(runs.get(start)).stored))
                .toList());
    return hold(run);
  }

  /** The rows of the run that holds a row. It stays in memory until the next move, if it can. */
  public SortedBatch read(long row) {
    Run run = fitting(row);
    boolean moving = current.end > 0;
    boolean near = run.extent.end >= current.start && run.extent.start <= current.end;
    boolean holds =
        held.containsKey(run.extent.start)
            || (moving
                && (near
                    || (held.size() < MAX_HELD
                        && loader.budget().reserveBeside(Objects.requireNonNull(run.stored)))));
    return holds ? hold(run) : load(run);
  }

  @Override
  public Page pageAt(int row) {
    SortedBatch rows = read(row);
    return new Page(Math.toIntExact(Objects.requireNonNull(runs.floorKey((long) row))), rows);
  }

  private SortedBatch hold(Run run) {
    used.add(run.extent.start);
    return held.computeIfAbsent(run.extent.start, start -> load(run));
  }

  private SortedBatch load(Run run) {
    return loader.loadSorted(Objects.requireNonNull(run.stored));
  }

  /** The rows between two edges of runs, all at once; null if there is not the memory. */
  public @Nullable LazyBatch join(long start, long end) {
    List<Run> wanted = new ArrayList<>();
    for (long row = start; row < end; row = wanted.get(wanted.size() - 1).extent.end) {
      wanted.add(fitting(row));
    }
    if (!loader
        .budget()
        .borrowFor(wanted.stream().map(run -> Objects.requireNonNull(run.stored)).toList())) {
      return null;
    }
    List<SortedBatch> batches = wanted.stream().map(this::hold).toList();
    return batches.size() == 1 ? batches.get(0) : new Joined(batches, (int) (end - start));
  }

  private record Joined(List<SortedBatch> batches, int size) implements LazyBatch {
    @Override
    public Column column(int channel) {
      ColumnBuffer joined = new ColumnBuffer(batches.get(0).column(channel).type(), size);
      int at = 0;
      for (SortedBatch batch : batches) {
        joined.put(at, batch.column(channel), 0, batch.size());
        at += batch.size();
      }
      return joined.column();
    }
  }

  /** Forgets the rows in memory. They are loaded again when they are read. */
  public void dropBatches() {
    held.clear();
  }

  public void release() {
    dropBatches();
    runs.values().stream().map(Run::stored).filter(Objects::nonNull).forEach(StoredRun::release);
  }
}
