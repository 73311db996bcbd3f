package dev.mullion.kernels.sort;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A sequence of row ids, and for each the level at which it first differs from the one before it.
 * Level 0 is the group, and each sort key within the group is one level further. Partitions and
 * peer groups for any prefix of the keys are therefore runs that can be read off the levels.
 */
public final class RowOrder {
  /** The level of a row that equals the one before it on every key. */
  public static final int TIED = Character.MAX_VALUE;

  private final int size;
  private final int[] rows;
  private final char[] levels;

  RowOrder(int size, int[] rows, char[] levels) {
    this.size = size;
    this.rows = rows;
    this.levels = levels;
  }

  /** All rows as one group, in arrival order. */
  public static RowOrder arrival(int size) {
    int[] rows = new int[size];
    for (int i = 0; i < size; i++) {
      rows[i] = i;
    }
    char[] levels = tiedLevels(size);
    levels[0] = 0;
    return new RowOrder(size, rows, levels);
  }

  /** Rows by ascending group number, in arrival order within each group. */
  public static RowOrder grouped(int[] groups, int size, int groupCount) {
    return grouped(groups, size, IntStream.range(0, groupCount).toArray());
  }

  /** The same, with the groups in the order of the numbers in {@code sequence}. */
  static RowOrder grouped(int[] groups, int size, int[] sequence) {
    int[] next = new int[sequence.length];
    for (int i = 0; i < size; i++) {
      next[groups[i]]++;
    }
    char[] levels = tiedLevels(size);
    int start = 0;
    for (int g : sequence) {
      int count = next[g];
      next[g] = start;
      levels[start] = 0;
      start += count;
    }
    int[] rows = new int[size];
    for (int i = 0; i < size; i++) {
      rows[next[groups[i]]++] = i;
    }
    return new RowOrder(size, rows, levels);
  }

  private static char[] tiedLevels(int size) {
    char[] levels = new char[size + 1];
    Arrays.fill(levels, (char) TIED);
    return levels;
  }

  public int size() {
    return size;
  }

  public int[] rows() {
    return rows;
  }

  public int level(int position) {
    return levels[position];
  }

  /** The number of runs of rows that agree on the first {@code depth} levels. */
  public int runCount(int depth) {
    int count = 0;
    for (int i = 0; i < size; i++) {
      count += (levels[i] - depth) >>> 31;
    }
    return count;
  }

  /** Where each run of rows that agree on the first {@code depth} levels starts, and the size. */
  public int[] runStarts(int depth) {
    int count = runCount(depth);
    int[] starts = new int[count + 1];
    for (int i = 0, run = 0; i < size; i++) {
      starts[run] = i;
      run += (levels[i] - depth) >>> 31;
    }
    starts[count] = size;
    return starts;
  }

  /** The start of the run, on {@code depth} levels, that holds {@code position}. */
  public int runStart(int position, int depth) {
    int start = position;
    while (levels[start] >= depth) {
      start--;
    }
    return start;
  }

  /** The end of the run, on {@code depth} levels, that holds {@code position}. */
  public int runEnd(int position, int depth) {
    int end = position + 1;
    while (end < size && levels[end] >= depth) {
      end++;
    }
    return end;
  }

  /** Whether two rows agree on the first {@code depth} levels. */
  public boolean hasTies(int depth) {
    for (int i = 1; i < size; i++) {
      if (levels[i] >= depth) {
        return true;
      }
    }
    return false;
  }

  /** The rows at the given ascending positions. */
  public RowOrder select(int[] positions, int count) {
    int[] keptRows = new int[count];
    char[] keptLevels = new char[count + 1];
    for (int i = 0, passed = 0; i < count; i++) {
      int level = TIED;
      while (passed <= positions[i]) {
        level = Math.min(level, levels[passed++]);
      }
      keptRows[i] = rows[positions[i]];
      keptLevels[i] = (char) level;
    }
    return new RowOrder(count, keptRows, keptLevels);
  }

  public RowOrder prefix(int count) {
    return new RowOrder(count, rows, levels);
  }

  /** A copy in which rows that agree on the first {@code depth} levels count as tied. */
  RowOrder copy(int depth) {
    char[] kept = new char[size + 1];
    for (int i = 1; i < size; i++) {
      kept[i] = (char) (levels[i] | ((depth - 1 - levels[i]) >> 31));
    }
    return new RowOrder(size, Arrays.copyOf(rows, size), kept);
  }

  char[] levels() {
    return levels;
  }
}
