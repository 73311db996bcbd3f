package dev.mullion.kernels.topk;

import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.function.Position;
import dev.mullion.kernels.function.Ranking;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.SortKey;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Only rows whose row_number, rank or dense_rank is at most {@code k} are wanted. */
public record RankLimit(Ranking.Kind kind, int k) implements Serializable {

  @Override
  public String toString() {
    return kind.name().toLowerCase(Locale.ROOT) + " <= " + k;
  }

  /** The positions of the wanted rows, ascending. */
  public int[] wanted(Region region, @Nullable Position position) {
    long[] ranks = new Ranking(kind, 0).evaluate(region, position).values();
    int[] positions = new int[region.size()];
    int count = 0;
    for (int i = 0; i < positions.length; i++) {
      positions[count] = i;
      count += ranks[i] <= k ? 1 : 0;
    }
    return Arrays.copyOf(positions, count);
  }

  /**
   * Drops unwanted rows without sorting them, if that removes most of the large groups' rows.
   *
   * @param first the first order key, over {@code rows}, whose ids {@code groups} holds
   * @param minRows with no more rows than this in large groups, it does not try
   */
  public RowOrder prune(RowOrder groups, LazyBatch rows, SortKey first, int minRows) {
    int[] starts = groups.runStarts(1);
    long inLargeGroups = 0;
    for (int g = 0; g + 1 < starts.length; g++) {
      int size = starts[g + 1] - starts[g];
      inLargeGroups += size > 4L * k ? size : 0;
    }
    if (inLargeGroups <= minRows || ThresholdFinder.sorts(this)) {
      return groups;
    }
    long[] words = first.prefixes(first.value().apply(rows), rows.size());
    RowOrder pruned =
        new ThresholdFinder(this)
            .keepWithinThresholds(groups, starts, words, (row, threshold) -> {});
    return groups.size() - pruned.size() < inLargeGroups / 2 ? groups : pruned;
  }
}
