package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.sort.KeyTable;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A few rows with distinct keys, in which the keys of other rows are looked up. */
public final class KeyedRows {
  private final KeyTable table;
  private final Batch values;
  private final int[] rowByNumber;

  /** The first {@code keys} columns of the rows are their key. */
  public KeyedRows(Batch rows, int keys) {
    table = new KeyTable(rows.size());
    values = new Batch(rows.size(), rows.columns().subList(keys, rows.columns().size()));
    int[] numbers = table.number(rows.columns().subList(0, keys), rows.size());
    rowByNumber = new int[table.count()];
    Arrays.fill(rowByNumber, -1);
    for (int row = 0; row < numbers.length; row++) {
      rowByNumber[numbers[row]] = row;
    }
  }

  /** The other columns for each of {@code size} keys. Null if one of the keys is not there. */
  public @Nullable Batch find(List<Column> keys, int size) {
    int[] rows = table.number(keys, size);
    if (table.count() > rowByNumber.length) {
      return null;
    }
    int missing = 0;
    for (int i = 0; i < size; i++) {
      rows[i] = rowByNumber[rows[i]];
      missing |= rows[i];
    }
    return missing < 0 ? null : values.gather(rows, size);
  }
}
