package dev.mullion.kernels.split;

import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Hashes;
import dev.mullion.kernels.frame.Edge;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.Ranking;
import dev.mullion.kernels.memory.StoredBlock;
import dev.mullion.kernels.partition.SliceLoader;
import dev.mullion.kernels.partition.SortedBatch;
import dev.mullion.kernels.partition.SortedRuns;
import dev.mullion.kernels.partition.StoredRun;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.window.BoundStage;
import dev.mullion.kernels.window.WindowCall;
import dev.mullion.kernels.window.WindowProgram;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads one range of a split, and sorts it only if a call needs more than its size. */
final class RangeSummarizer {
  private final WindowProgram program;
  private final BoundStage stage;
  private final Map<Integer, Serializable> summaries = new HashMap<>();
  private List<RangeSummary.Span> bounds = List.of();
  private long peerGroups;
  private boolean hasTies;

  /** {@code program} has one stage. */
  RangeSummarizer(WindowProgram program) {
    this.program = program;
    this.stage = program.stages().get(0);
  }

  static long checksum(StoredRun range, WindowProgram program) {
    BatchBuffer rows = new BatchBuffer(program.inputTypes());
    BlockDecoder decoder = new BlockDecoder();
    long checksum = 0;
    for (StoredBlock block : range.blocks()) {
      rows.clear();
      decoder.decode(block.load(), rows);
      checksum += Hashes.checksum(rows.batch().columns(), rows.size());
    }
    return checksum;
  }

  /** {@code shared} says whether the range is part of a partition, rather than whole ones. */
  RangeSummary summarize(StoredRun range, boolean shared, SliceLoader loader) {
    long rows = range.rows();
    long checksum = checksum(range, program);
    boolean onlyCounts =
        stage.calls().stream()
            .allMatch(call ->
                call.function() instanceof Ranking ranking
                    && ranking.kind() != Ranking.Kind.DENSE_RANK);
    if (rows > 0 && shared && !onlyCounts) {
      SortedRuns runs = new SortedRuns(List.of(SortedRuns.Part.of(range)), loader);
      for (long row = 0; row < rows; ) {
        SortedBatch slice = runs.read(row);
        add(slice, runs.extentAt(row).tieStart() < row);
        row += slice.size();
      }
      runs.release();
    }
    return new RangeSummary(rows, checksum, peerGroups, Map.copyOf(summaries), bounds, hasTies);
  }

  private void add(SortedBatch slice, boolean continuesTie) {
    int groups = slice.order().runCount(RowOrder.TIED);
    peerGroups += continuesTie ? groups - 1 : groups;
    hasTies |= continuesTie || groups < slice.size();
    List<RangeSummary.Span> spans = new ArrayList<>();
    for (WindowCall call : stage.calls()) {
      if (call.function() instanceof FrameFunction<?> function) {
        Frame frame = call.frame();
        if (function.summarizes() && (frame.fromStart() || frame.toEnd() || !frame.hasOffset())) {
          absorb(call, function, slice);
        }
        for (Edge edge : List.of(frame.lower(), frame.upper())) {
          if (edge instanceof Edge.ValueOffset offset) {
            spans.add(span(offset.key().prefixes(offset.bound().apply(slice), slice.size())));
          }
        }
      }
    }
    bounds = RangeSummary.then(bounds, List.copyOf(spans));
  }

  @SuppressWarnings("unchecked")
  private <S extends Serializable> void absorb(
      WindowCall call, FrameFunction<S> function, SortedBatch slice) {
    summaries.put(
        call.channel(),
        function.absorb(
            (S) summaries.get(call.channel()), call.frameArguments(slice), slice.size()));
  }

  private static RangeSummary.Span span(long[] words) {
    boolean ascends = true;
    for (int i = 1; i < words.length; i++) {
      ascends &= words[i - 1] <= words[i];
    }
    return new RangeSummary.Span(words[0], words[words.length - 1], ascends);
  }
}
