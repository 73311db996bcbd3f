package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A function of a date, such as its month. It is computed once for each day, and then looked up.
 */
public final class DateLookup implements ColumnFunction {
  /** Days in 22 years. */
  private static final int ENTRIES = 1 << 13;

  private final ColumnFunction dates;
  private final IntUnaryOperator function;

  /** A day in the high half and its result in the low. Made on first use. */
  private long @Nullable [] known;

  /** {@code function} throws {@link NeedsGeneralPath} where it has no result. */
  public DateLookup(ColumnFunction dates, IntUnaryOperator function) {
    this.dates = dates;
    this.function = function;
  }

  @Override
  public Column apply(LazyBatch rows) {
    if (known == null) {
      known = new long[ENTRIES];
      // No entry starts with a day that belongs in it.
      Arrays.setAll(known, entry -> (entry + 1L) << Integer.SIZE);
    }
    long[] table = known;
    Column column = dates.apply(rows);
    long[] days = column.values();
    long[] results = new long[rows.size()];
    for (int i = 0; i < results.length; i++) {
      int entry = (int) days[i] & (ENTRIES - 1);
      if (table[entry] >> Integer.SIZE != days[i]) {
        table[entry] =
            days[i] << Integer.SIZE | Integer.toUnsignedLong(function.applyAsInt((int) days[i]));
      }
      results[i] = column.isNull(i) ? 0 : (int) table[entry];
    }
    return column.withValues(ValueType.LONG, results);
  }
}
