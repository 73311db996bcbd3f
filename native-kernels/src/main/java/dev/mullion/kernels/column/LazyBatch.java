package dev.mullion.kernels.column;

/** Rows seen by column. An implementation may produce a column only when it is asked for. */
public interface LazyBatch {
  int size();

  Column column(int index);

  /** Some rows of one column, valid until the next call. */
  default Column select(int index, int[] rows, int count) {
    return column(index).gather(rows, count);
  }
}
