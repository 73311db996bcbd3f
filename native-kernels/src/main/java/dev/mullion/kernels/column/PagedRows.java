package dev.mullion.kernels.column;

/** Rows that need not be in memory at once. They are read a page of consecutive rows at a time. */
public interface PagedRows {
  /** Some consecutive rows, of which the first has the position {@code first}. */
  record Page(int first, LazyBatch rows) {
    public int end() {
      return first + rows.size();
    }
  }

  /** The page that holds a row. */
  Page pageAt(int row);

  /** Rows in memory, as one page. */
  static PagedRows of(LazyBatch rows) {
    Page only = new Page(0, rows);
    return row -> only;
  }
}
