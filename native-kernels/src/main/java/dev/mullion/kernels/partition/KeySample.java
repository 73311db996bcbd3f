package dev.mullion.kernels.partition;

import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.block.BlockEncoder;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A uniform sample of keys, from any number of rows. Each row draws a rank, and stays in the sample
 * while few enough rows have one as high.
 */
public final class KeySample {
  private final int maxRows;
  private final BatchBuffer kept;
  private int minRank;

  /** The sample has one column more than {@code keys}: the rank. */
  public KeySample(List<ValueType> keys, int maxRows) {
    this.maxRows = maxRows;
    this.kept = new BatchBuffer(Stream.concat(keys.stream(), Stream.of(ValueType.LONG)).toList());
  }

  public void add(Batch keys, SplittableRandom random) {
    long[] ranks = new long[keys.size()];
    for (int i = 0; i < ranks.length; i++) {
      ranks[i] = Long.numberOfTrailingZeros(random.nextLong());
    }
    List<Column> columns = new ArrayList<>(keys.columns());
    columns.add(Column.of(ValueType.LONG, ranks));
    addRanked(new Batch(keys.size(), columns));
  }

  private void addRanked(Batch rows) {
    int[] chosen = highRanks(rows);
    kept.appendSelected(rows, chosen, chosen.length);
    while (kept.size() > maxRows) {
      minRank++;
      kept.retain(highRanks(kept.batch()));
    }
  }

  private int[] highRanks(Batch rows) {
    long[] ranks = rows.column(rows.columns().size() - 1).values();
    return IntStream.range(0, rows.size()).filter(row -> ranks[row] >= minRank).toArray();
  }

  /** A sample on its way to another machine. */
  public record Encoded(int minRank, List<Block> blocks) implements Serializable {}

  public Encoded encode() {
    return new Encoded(
        minRank, new BlockEncoder().encode(kept.batch(), 0, kept.size(), BlockEncoder.MAX_ROWS));
  }

  /** Adds the sample of other rows. The sparser of the two sets the rate. */
  public void merge(Encoded other) {
    minRank = Math.max(minRank, other.minRank);
    kept.retain(highRanks(kept.batch()));
    for (Block block : other.blocks) {
      BatchBuffer rows = new BatchBuffer(kept.batch().types());
      new BlockDecoder().decode(block, rows);
      addRanked(rows.batch());
    }
  }

  /**
   * Gives rows their range of the keys, of at most {@code count} ranges of about equal size. Equal
   * keys have the same range.
   *
   * @param keys on the first columns of the sample, and of the rows that are placed
   */
  public Function<Batch, int[]> ranges(List<SortKey> keys, int count) {
    Batch sample = kept.batch();
    int points = Math.min(count, sample.size());
    if (points < 2) {
      return rows -> new int[rows.size()];
    }
    int[] sorted = new RowSorter().refine(RowOrder.arrival(sample.size()), 1, sample, keys).rows();
    int[] quantiles =
        IntStream.range(0, points)
            .map(p -> sorted[(int) ((long) p * sample.size() / points)])
            .toArray();
    RangeBounds bounds =
        new RangeBounds(sample.gather(quantiles, points), keys, List.of(), 1, points);
    return rows -> {
      int[] ranges = bounds.rangesOf(rows);
      for (int i = 0; i < ranges.length; i++) {
        ranges[i] = Math.min(ranges[i], count - 1);
      }
      return ranges;
    };
  }
}
