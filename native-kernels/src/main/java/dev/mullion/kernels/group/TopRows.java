package dev.mullion.kernels.group;

import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.block.BlockEncoder;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.sort.RowOrder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The first {@code k} values of each group's sorted list. The state is the list's, and a
 * {@linkplain Summaries summary} that holds the best rows so far as a block.
 *
 * @param skipsNull whether rows count only if their first key is not null
 */
public record TopRows(Collected list, int k, boolean skipsNull) implements GroupFunction {
  /** The rows of a summary are one block. */
  public static final int MAX_K = BlockEncoder.MAX_ROWS;

  /** Each group's best rows, the best first, and where each group's lie. */
  private record Best(Batch rows, Bounds groups) {}

  @Override
  public String name() {
    return "top-rows";
  }

  @Override
  public int width() {
    return list.width() + 1;
  }

  @Override
  public boolean followsOrder() {
    return true;
  }

  @Override
  public int minCombinedRows() {
    return Math.max(Summaries.MIN_ROWS, 2 * k);
  }

  @Override
  public List<Column> finish(Groups groups) {
    Best best = best(groups);
    return list.lists(best.rows.column(list.value()), best.rows.size(), best.groups);
  }

  @Override
  public List<Column> combine(Groups groups) {
    Best best = best(groups);
    BlockEncoder encoder = BlockEncoder.forThisTask();
    return Summaries.of(
        groups,
        width(),
        g -> {
          int start = best.groups.starts()[g];
          int rows = best.groups.ends()[g] - start;
          byte[] block = rows == 0 ? new byte[0] : encoder.encode(best.rows, start, rows).data();
          return ByteBuffer.allocate(block.length + Integer.BYTES).put(block).putInt(rows).array();
        });
  }

  private Best best(Groups groups) {
    Batch given = Batch.of(groups.rows(), list.width());
    Column summaries = groups.rows().column(list.width());
    BatchBuffer all = new BatchBuffer(given.types());
    all.append(given);
    BlockDecoder decoder = new BlockDecoder();
    IntStream.Builder candidates = IntStream.builder();
    IntStream.Builder groupOfEach = IntStream.builder();
    int[] ids = groups.order().rows();
    int[] starts = groups.starts();
    int[] sizes = new int[groups.count()];
    for (int g = 0; g < sizes.length; g++) {
      for (int i = starts[g]; i < starts[g + 1]; i++) {
        int from = ids[i];
        int to = skipsNull && given.column(0).isNull(from) ? from : from + 1;
        if (!summaries.isNull(ids[i])) {
          from = all.size();
          decode(Summaries.read(summaries, ids[i]), decoder, all);
          to = all.size();
        }
        for (int row = from; row < to; row++, sizes[g]++) {
          candidates.add(row);
          groupOfEach.add(g);
        }
      }
    }
    int[] rows = candidates.build().toArray();
    Batch inOrder = all.batch().gather(rows, rows.length);
    return first(
        inOrder,
        list.sort(
            RowOrder.grouped(groupOfEach.build().toArray(), rows.length, sizes.length), inOrder),
        sizes);
  }

  private static void decode(byte[] summary, BlockDecoder decoder, BatchBuffer target) {
    int rows = ByteBuffer.wrap(summary).getInt(summary.length - Integer.BYTES);
    if (rows > 0) {
      decoder.decode(new Block(rows, 0, summary), target);
    }
  }

  private Best first(Batch rows, RowOrder sorted, int[] sizes) {
    int[] starts = new int[sizes.length + 1];
    int[] kept = new int[rows.size()];
    for (int g = 0, from = 0; g < sizes.length; from += sizes[g++]) {
      int count = Math.min(k, sizes[g]);
      System.arraycopy(sorted.rows(), from, kept, starts[g], count);
      starts[g + 1] = starts[g] + count;
    }
    return new Best(rows.gather(kept, starts[sizes.length]), Groups.between(starts));
  }
}
