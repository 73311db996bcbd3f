package dev.mullion.kernels.window;

import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.PartlyDecided;
import dev.mullion.kernels.function.Position;
import dev.mullion.kernels.function.Recurrence;
import dev.mullion.kernels.partition.SortedBatch;
import dev.mullion.kernels.partition.SortedRuns;
import dev.mullion.kernels.sort.RowOrder;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The context of one slice of a partition. It moves from each slice to the next. */
final class SliceContext implements PartitionContext {
  private static final int SKIPPED_AT_ONCE = 16;

  private final WindowProgram program;
  private final SortedRuns runs;
  private final Share share;
  private final WindowEnvironment environment;
  private final Map<Integer, FrameContext<?>> frameContexts = new HashMap<>();
  private final Map<Integer, Recurrence.Run> recurrences = new HashMap<>();

  /** The calls on the general path whose kernels still decide most frames. */
  private final Set<Integer> partlyDecided = new HashSet<>();

  private List<Integer> generalChannels = List.of();
  private SortedRuns.Extent extent = new SortedRuns.Extent(0, 0, 0, 0);
  private long peerGroupsBefore;
  private long peerGroupsAfter;

  SliceContext(WindowProgram program, SortedRuns runs, Share share, WindowEnvironment environment) {
    this.program = program;
    this.runs = runs;
    this.share = share;
    this.environment = environment;
    this.peerGroupsAfter = share.peerGroupsBefore();
  }

  void moveTo(SortedRuns.Extent next, SortedBatch rows) {
    extent = next;
    peerGroupsBefore = peerGroupsAfter;
    if (next.tieEnd() == next.end()) {
      peerGroupsAfter += rows.order().runCount(RowOrder.TIED);
    }
  }

  /** Frees what the general path holds. */
  void close() {
    if (!generalChannels.isEmpty()) {
      environment.generalPaths().apply(generalChannels).clear();
    }
  }

  @Override
  public Position position() {
    return new Position(
        extent.start(), runs.size(), extent.tieStart(), extent.tieEnd(), peerGroupsBefore);
  }

  @Override
  public <S extends Serializable> Column evaluate(
      WindowCall call, FrameFunction<S> function, Region own) {
    partlyDecided.remove(call.channel());
    try {
      Column results =
          frameContexts
              .computeIfAbsent(
                  call.channel(),
                  channel -> new FrameContext<>(call, function, runs, share, environment.task()))
              .evaluate(extent, own);
      if (generalChannels.contains(call.channel())) {
        // The general path cannot skip rows.
        throw new PartlyDecided(results, new boolean[own.size()]);
      }
      return results;
    } catch (PartlyDecided e) {
      partlyDecided.add(call.channel());
      throw e;
    }
  }

  @Override
  public Recurrence.Run run(WindowCall call, Recurrence function) {
    return recurrences.computeIfAbsent(call.channel(), channel -> function.start());
  }

  @Override
  public boolean usesKernel(WindowCall call) {
    // Past the range of an int, Spark's counters wrap or it raises an error.
    return call.worksInSlices()
        && (!generalChannels.contains(call.channel()) || partlyDecided.contains(call.channel()))
        && runs.size() <= Integer.MAX_VALUE;
  }

  @Override
  public void evaluateGenerally(List<Integer> channels, Region own, int rows, BatchBuffer results) {
    GeneralPath path = environment.generalPaths().apply(channels);
    if (!channels.equals(generalChannels)) {
      close();
      generalChannels = channels;
      for (long row = 0; row < runs.size(); ) {
        SortedBatch batch = runs.read(row);
        path.add(batch, 0, batch.size());
        row += batch.size();
      }
      BatchBuffer skipped = new BatchBuffer(channels.stream().map(program.types()::get).toList());
      for (long left = extent.start(); left > 0; left -= SKIPPED_AT_ONCE) {
        skipped.clear();
        path.evaluate((int) Math.min(left, SKIPPED_AT_ONCE), skipped);
      }
    }
    path.evaluate(rows, results);
  }
}
