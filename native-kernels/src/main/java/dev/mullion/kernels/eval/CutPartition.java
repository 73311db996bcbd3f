package dev.mullion.kernels.eval;

import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.PartlyDecided;
import dev.mullion.kernels.function.Position;
import dev.mullion.kernels.function.Recurrence;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One partition as a series of slices: all of them, or this task's range of a split. */
final class CutPartition implements Surroundings {
  private static final int SKIPPED_AT_ONCE = 16;

  private final Program program;
  private final SortedPieces pieces;
  private final Host host;
  private final Counters counters;
  private final Workbench bench;
  private final Map<Integer, FrameContext<?>> frameContexts = new HashMap<>();
  private final Map<Integer, Recurrence.Run> runs = new HashMap<>();

  /** The calls on the general path whose kernels still decide most frames. */
  private final Set<Integer> partlyDecided = new HashSet<>();

  private List<Integer> generalSlots = List.of();
  private int piece = -1;
  private long peerGroupsBefore;
  private boolean limitReached;

  /** {@code program} has one step. */
  CutPartition(
      Program program, SortedPieces pieces, Host host, Counters counters, Workbench bench) {
    this.program = program;
    this.pieces = pieces;
    this.host = host;
    this.counters = counters;
    this.bench = bench;
    while (!pieces.isOwn(piece + 1)) {
      piece++;
    }
    Piece.Range range = pieces.range(piece + 1);
    peerGroupsBefore = range == null ? 0 : range.peerGroupsBefore();
  }

  SliceEvaluator.@Nullable Outcome next(int rowsRead) {
    if (limitReached || ++piece == pieces.count() || !pieces.isOwn(piece)) {
      return null;
    }
    Slice slice = pieces.moveTo(piece);
    int size = slice.size();
    int peerGroups = slice.region(program.steps().get(0)).peerStarts().length - 1;
    SliceEvaluator.Outcome outcome = bench.evaluator(slice, this).evaluate(rowsRead);
    peerGroupsBefore += pieces.tieLast(piece) == piece ? peerGroups : 0;
    limitReached = outcome.rows().size() < size;
    counters.slices++;
    return outcome;
  }

  void dropSlices() {
    pieces.dropAll();
  }

  /** Frees what the general path holds. */
  void close() {
    if (!generalSlots.isEmpty()) {
      host.generalPath(generalSlots).clear();
    }
  }

  @Override
  public Position position() {
    return new Position(
        pieces.start(piece),
        pieces.start(pieces.count()),
        pieces.start(pieces.tieFirst(piece)),
        pieces.start(pieces.tieLast(piece) + 1),
        peerGroupsBefore);
  }

  @Override
  public <S extends Serializable> Column evaluate(
      Program.Call call, FrameFunction<S> function, Region own) {
    partlyDecided.remove(call.slot());
    try {
      Column results =
          frameContexts
              .computeIfAbsent(
                  call.slot(), slot -> new FrameContext<>(call, function, pieces, bench, host))
              .evaluate(piece, own);
      if (generalSlots.contains(call.slot())) {
        // The general path cannot skip rows.
        throw new PartlyDecided(results, new boolean[own.size()]);
      }
      return results;
    } catch (PartlyDecided e) {
      partlyDecided.add(call.slot());
      throw e;
    }
  }

  @Override
  public Recurrence.Run run(Program.Call call, Recurrence function) {
    return runs.computeIfAbsent(call.slot(), slot -> function.start());
  }

  @Override
  public boolean usesKernel(Program.Call call) {
    // Past the range of an int, Spark's counters wrap or it raises an error.
    return call.slices()
        && (!generalSlots.contains(call.slot()) || partlyDecided.contains(call.slot()))
        && pieces.start(pieces.count()) <= Integer.MAX_VALUE;
  }

  @Override
  public void evaluateGenerally(List<Integer> slots, Region own, int rows, BatchBuffer results) {
    Host.GeneralPath path = host.generalPath(slots);
    if (!slots.equals(generalSlots)) {
      pieces.fetchAll();
      close();
      generalSlots = slots;
      for (int p = 0; p < pieces.count(); p++) {
        Slice slice = pieces.read(p);
        path.add(slice, 0, slice.size());
      }
      BatchBuffer skipped = new BatchBuffer(slots.stream().map(program.types()::get).toList());
      for (long left = pieces.start(piece); left > 0; left -= SKIPPED_AT_ONCE) {
        skipped.clear();
        path.evaluate((int) Math.min(left, SKIPPED_AT_ONCE), skipped);
      }
    }
    path.evaluate(rows, results);
  }
}
