package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.sort.KeyTable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Spares a costly function the rows whose arguments it has seen in the same batch. Where few
 * repeat, it looks only now and then.
 */
public final class DistinctRows {
  private static final int MIN_ROWS = 256;
  private static final int ROWS_PER_DISTINCT = 4;
  private static final int BATCHES_PER_LOOK = 32;

  private int batchesToPass;

  /**
   * {@code function} gives the same result for the same arguments. Null if it is to see every row.
   */
  public @Nullable Column apply(Batch arguments, Function<Batch, Column> function) {
    int size = arguments.size();
    // A key table takes the two zeros for one.
    if (size < MIN_ROWS || arguments.types().contains(ValueType.DOUBLE) || --batchesToPass > 0) {
      return null;
    }
    KeyTable table = new KeyTable();
    int[] numbers = table.number(arguments.columns(), size);
    if (table.count() > size / ROWS_PER_DISTINCT) {
      batchesToPass = BATCHES_PER_LOOK;
      return null;
    }
    int[] oneOfEach = new int[table.count()];
    for (int i = 0; i < size; i++) {
      oneOfEach[numbers[i]] = i;
    }
    return function.apply(arguments.gather(oneOfEach, oneOfEach.length)).gather(numbers, size);
  }
}
