package dev.mullion.kernels.function;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.sort.SortKey;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first argument, in the row whose last argument (the key) is the least or the greatest. Of
 * equal keys the last one wins, and null keys do not count. This is min_by and max_by, and with one
 * argument min and max of values that do not fit a word.
 */
public record ExtremeRow(boolean greatest) implements SelectingFunction {
  @Override
  public Column evaluate(
      List<Column> arguments,
      int rows,
      Bounds bounds,
      @Nullable KeptRows before,
      @Nullable KeptRows after) {
    Batch all = KeptRows.around(before, new Batch(rows, arguments), after);
    Bounds frames = KeptRows.widen(before, bounds, after, all.size());
    return all.column(0).gatherOrNull(select(all, frames.starts(), frames.ends()), bounds.size());
  }

  /** The winning row of each frame, or -1. */
  private int[] select(Batch rows, int[] starts, int[] ends) {
    Column keys = rows.column(rows.columns().size() - 1);
    long[] words =
        new SortKey(new ColumnFunction.Channel(0), greatest, false, null)
            .prefixes(keys, rows.size());
    int[] selected = new int[starts.length];
    // The rows that no later row beats, best first.
    int[] queue = new int[rows.size()];
    int head = 0;
    int tail = 0;
    for (int i = 0, next = 0; i < starts.length; i++) {
      while (head < tail && queue[head] < starts[i]) {
        head++;
      }
      for (next = Math.max(next, starts[i]); next < ends[i]; next++) {
        if (!keys.isNull(next)) {
          while (head < tail && beats(keys, words, next, queue[tail - 1])) {
            tail--;
          }
          queue[tail++] = next;
        }
      }
      selected[i] = head < tail ? queue[head] : -1;
    }
    return selected;
  }

  private boolean beats(Column keys, long[] words, int later, int earlier) {
    if (words[later] != words[earlier]) {
      return words[later] < words[earlier];
    }
    int order = keys.compare(later, earlier);
    return greatest ? order >= 0 : order <= 0;
  }

  @Override
  public KeptRows absorb(@Nullable KeptRows earlier, List<Column> arguments, int rows) {
    KeptRows own = keepBest(new Batch(rows, arguments));
    return earlier == null ? own : merge(earlier, own);
  }

  @Override
  public KeptRows merge(KeptRows earlier, KeptRows later) {
    return keepBest(earlier.followedBy(later));
  }

  private KeptRows keepBest(Batch rows) {
    int[] best = select(rows, new int[] {0}, new int[] {rows.size()});
    return KeptRows.of(rows.gather(best, best[0] < 0 ? 0 : 1));
  }

  @Override
  public boolean skipsNulls() {
    return true;
  }
}
