package dev.mullion.kernels.column;

/** A column computed row by row from others: a key, an argument or a projection. */
@FunctionalInterface
public interface ColumnFunction {
  /**
   * Computes one value for each row.
   *
   * @throws RowException if a row has no value, as on a division by zero
   */
  Column apply(LazyBatch rows);

  /** The column at {@code index}, as it is. */
  record Channel(int index) implements ColumnFunction {
    @Override
    public Column apply(LazyBatch rows) {
      return rows.column(index);
    }
  }
}
