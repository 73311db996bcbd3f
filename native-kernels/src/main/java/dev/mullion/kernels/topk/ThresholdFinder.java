package dev.mullion.kernels.topk;

import dev.mullion.kernels.function.Ranking;
import dev.mullion.kernels.sort.RowOrder;
import java.util.Arrays;

/**
 * Finds each group's threshold: a word of the first order key beyond which no row can be within a
 * limit.
 */
final class ThresholdFinder {
  /** Up to this, the best words are kept in order. */
  private static final int MAX_INSERTED_K = 64;

  private static final int BUCKET_BITS = 8;

  /** Takes the threshold of the group that {@code row} is in. */
  interface Listener {
    void accept(int row, long threshold);
  }

  private final RankLimit limit;
  private final int k;
  private final long[] best;
  private final int[] counts = new int[1 << BUCKET_BITS];

  ThresholdFinder(RankLimit limit) {
    this.limit = limit;
    this.k = limit.k();
    this.best = new long[Math.min(k, MAX_INSERTED_K)];
  }

  /** Whether finding a threshold costs as much as sorting the group. */
  static boolean sorts(RankLimit limit) {
    return limit.k() > MAX_INSERTED_K && limit.kind() == Ranking.Kind.DENSE_RANK;
  }

  /**
   * @param starts of the groups in {@code groups}, and its size
   * @param words by row id
   */
  RowOrder keepWithinThresholds(RowOrder groups, int[] starts, long[] words, Listener listener) {
    int[] ids = groups.rows();
    int[] positions = new int[groups.size()];
    int count = 0;
    for (int g = 0; g + 1 < starts.length; g++) {
      long threshold = threshold(words, ids, starts[g], starts[g + 1]);
      listener.accept(ids[starts[g]], threshold);
      for (int i = starts[g]; i < starts[g + 1]; i++) {
        positions[count] = i;
        count += words[ids[i]] <= threshold ? 1 : 0;
      }
    }
    return groups.select(positions, count);
  }

  private long threshold(long[] words, int[] ids, int from, int to) {
    if (to - from < k) {
      return Long.MAX_VALUE;
    } else if (k <= MAX_INSERTED_K) {
      Arrays.fill(best, Long.MAX_VALUE);
      for (int i = from; i < to; i++) {
        if (words[ids[i]] < best[k - 1]) {
          insert(words[ids[i]]);
        }
      }
      return best[k - 1];
    }
    long[] own = new long[to - from];
    for (int i = 0; i < own.length; i++) {
      own[i] = words[ids[from + i]];
    }
    return sorts(limit) ? distinctWord(own) : select(own);
  }

  private void insert(long word) {
    int found = Arrays.binarySearch(best, word);
    if (found < 0 || limit.kind() != Ranking.Kind.DENSE_RANK) {
      int place = found < 0 ? ~found : found;
      System.arraycopy(best, place, best, place + 1, k - 1 - place);
      best[place] = word;
    }
  }

  private long distinctWord(long[] words) {
    Arrays.sort(words);
    for (int i = 1, rank = 1; i < words.length; i++) {
      if (words[i] != words[i - 1] && ++rank == k) {
        return words[i];
      }
    }
    return Long.MAX_VALUE;
  }

  /** The k-th word, by narrowing to the bucket that holds it. Overwrites {@code words}. */
  private long select(long[] words) {
    int size = words.length;
    int rank = k;
    while (true) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      for (int i = 0; i < size; i++) {
        min = Math.min(min, words[i]);
        max = Math.max(max, words[i]);
      }
      if (min == max) {
        return min;
      }
      int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(max - min) - BUCKET_BITS);
      Arrays.fill(counts, 0);
      for (int i = 0; i < size; i++) {
        counts[(int) ((words[i] - min) >>> shift)]++;
      }
      int bucket = 0;
      while (counts[bucket] < rank) {
        rank -= counts[bucket++];
      }
      int inBucket = 0;
      for (int i = 0; i < size; i++) {
        long word = words[i];
        words[inBucket] = word;
        inBucket += (word - min) >>> shift == bucket ? 1 : 0;
      }
      size = inBucket;
    }
  }
}
