package dev.mullion.kernels.window;

import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.LazyBatch;

/**
 * Spark's own frame code, which evaluates calls a row at a time, for one partition after another.
 */
public interface GeneralPath {
  /** Drops the partition, and what it holds. */
  void clear();

  /** Adds sorted rows to the partition. All are added before any is evaluated. */
  void add(LazyBatch rows, int from, int to);

  /** Appends the next rows' results. On an error, those before the failing row are appended. */
  void evaluate(int count, BatchBuffer results);
}
