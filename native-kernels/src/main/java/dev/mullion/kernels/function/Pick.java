package dev.mullion.kernels.function;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.frame.Bounds;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The n-th value of the frame, counted from its start or its end: first, last and nth_value, and
 * also lead and lag, whose frames are all the rows after and before the current one.
 *
 * <p>The arguments are the value and, optionally, a default for frames with too few values.
 */
public record Pick(long n, boolean fromEnd, boolean ignoreNulls) implements SelectingFunction {
  private static final int MAX_SUMMARY_ROWS = 1024;

  @Override
  public Column evaluate(
      List<Column> arguments,
      int rows,
      Bounds bounds,
      @Nullable KeptRows before,
      @Nullable KeptRows after) {
    Batch all = KeptRows.around(before, new Batch(rows, arguments.subList(0, 1)), after);
    Column values = all.column(0);
    int total = all.size();
    int size = bounds.size();
    Bounds frames = KeptRows.widen(before, bounds, after, total);
    int[] picked = pick(values, total, frames.starts(), frames.ends());
    if (arguments.size() == 1) {
      return values.gatherOrNull(picked, size);
    }
    ColumnBuffer withDefaults = new ColumnBuffer(values.type(), total + size);
    withDefaults.put(0, values, 0, total);
    withDefaults.put(total, arguments.get(1), 0, size);
    for (int i = 0; i < size; i++) {
      picked[i] = picked[i] < 0 ? total + i : picked[i];
    }
    return withDefaults.column().gather(picked, size);
  }

  /** The picked row of each frame, or -1. */
  private int[] pick(Column values, int rows, int[] starts, int[] ends) {
    int[] picked = new int[starts.length];
    int step = (int) Math.min(n, rows + 1L);
    boolean[] nulls = values.nulls();
    if (!ignoreNulls || nulls == null) {
      for (int i = 0; i < picked.length; i++) {
        int row = fromEnd ? ends[i] - step : starts[i] + step - 1;
        picked[i] = row | ((ends[i] - starts[i] - step) >> 31);
      }
      return picked;
    }
    int[] presentBefore = new int[rows + 1];
    // Shifted by one, so that "none" is looked up like any other.
    int[] presentRows = new int[rows + 2];
    presentRows[0] = -1;
    for (int i = 0, count = 0; i < rows; i++) {
      presentRows[count + 1] = i;
      count += nulls[i] ? 0 : 1;
      presentBefore[i + 1] = count;
    }
    for (int i = 0; i < picked.length; i++) {
      int start = presentBefore[starts[i]];
      int end = presentBefore[ends[i]];
      int index = fromEnd ? end - step : start + step - 1;
      picked[i] = presentRows[(index | ((end - start - step) >> 31)) + 1];
    }
    return picked;
  }

  @Override
  public KeptRows absorb(@Nullable KeptRows earlier, List<Column> arguments, int rows) {
    KeptRows own = summarize(new Batch(rows, arguments.subList(0, 1)));
    return earlier == null ? own : merge(earlier, own);
  }

  @Override
  public KeptRows merge(KeptRows earlier, KeptRows later) {
    return summarize(earlier.followedBy(later));
  }

  @Override
  public boolean skipsNulls() {
    return ignoreNulls;
  }

  @Override
  public boolean summarizes() {
    return n <= MAX_SUMMARY_ROWS;
  }

  private KeptRows summarize(Batch batch) {
    Column values = batch.column(0);
    int[] kept = new int[(int) n];
    int count = 0;
    for (int i = 0; i < batch.size() && count < n; i++) {
      int row = fromEnd ? batch.size() - 1 - i : i;
      if (!ignoreNulls || !values.isNull(row)) {
        kept[count++] = row;
      }
    }
    Arrays.sort(kept, 0, count);
    return KeptRows.of(batch.gather(kept, count));
  }
}
