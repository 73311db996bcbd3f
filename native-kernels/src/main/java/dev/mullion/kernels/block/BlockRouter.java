package dev.mullion.kernels.block;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Capacity;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects rows that each have a target, and hands them back as blocks of one target each. */
public final class BlockRouter {
  /** A block, and where it goes. */
  public record Routed(int target, Block block) {}

  private final BatchBuffer rows;
  private final BlockEncoder encoder;
  private final BlockDecoder decoder = new BlockDecoder();
  private final int[] ends;
  private int[] targets = new int[0];

  public BlockRouter(List<ValueType> types, int targetCount) {
    this(types, targetCount, new BlockEncoder());
  }

  public BlockRouter(List<ValueType> types, int targetCount, BlockEncoder encoder) {
    this.encoder = encoder;
    rows = new BatchBuffer(types);
    ends = new int[targetCount];
  }

  public int size() {
    return rows.size();
  }

  public long usedBytes() {
    return rows.usedBytes();
  }

  public long retainedBytes() {
    return rows.retainedBytes() + 4L * targets.length + encoder.retainedBytes();
  }

  /** See {@link BatchBuffer#bytesAfter}. */
  public long bytesAfter(int count) {
    return rows.bytesAfter(count)
        + 4 * Capacity.after(targets.length, (long) size() + count)
        + encoder.retainedBytes();
  }

  /** Adds rows {@code [from, to)}. */
  public void add(LazyBatch batch, int[] batchTargets, int from, int to) {
    int size = rows.size() + to - from;
    if (size > targets.length) {
      targets = Arrays.copyOf(targets, Math.toIntExact(Capacity.after(targets.length, size)));
    }
    System.arraycopy(batchTargets, from, targets, rows.size(), to - from);
    rows.append(batch, from, to - from);
  }

  /**
   * Adds a block's rows, whose targets are found as they are {@linkplain #drain(Function, int)
   * drained}.
   */
  public void add(Block block) {
    decoder.decode(block, rows);
  }

  /** As {@link #drain(int)}, for rows that were added without their targets. */
  public Source<Routed> drain(Function<Batch, int[]> placement, int maxBlockRows) {
    targets = placement.apply(rows.batch());
    return drain(maxBlockRows);
  }

  /** The rows so far, in arrival order within each target. Nothing may be added until its end. */
  public Source<Routed> drain(int maxBlockRows) {
    sortByTarget();
    Batch batch = rows.batch();
    int blockRows = Math.min(maxBlockRows, BlockEncoder.MAX_ROWS);
    return new Source<>() {
      private int target;
      private int position;

      @Override
      public @Nullable Routed next() {
        if (position == batch.size()) {
          rows.clear();
          return null;
        }
        while (ends[target] == position) {
          target++;
        }
        int from = position;
        position = batch.copyEnd(from, from + Math.min(blockRows, ends[target] - from));
        return new Routed(target, encoder.encode(batch, from, position - from));
      }
    };
  }

  private void sortByTarget() {
    int size = rows.size();
    if (ends.length == 1) {
      ends[0] = size;
      return;
    }
    int[] places = targets;
    int[] next = ends;
    Arrays.fill(next, 0);
    for (int i = 0; i < size; i++) {
      next[places[i]]++;
    }
    int start = 0;
    for (int t = 0; t < next.length; t++) {
      int count = next[t];
      next[t] = start;
      start += count;
    }
    for (int i = 0; i < size; i++) {
      places[i] = next[places[i]]++;
    }
    rows.permute(places);
  }
}
