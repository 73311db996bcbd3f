package dev.mullion.kernels.frame;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A built-in kernel whose arithmetic is exact, and which can therefore find all frames of the rows
 * in memory with a few flat loops, in place of a call for each row.
 */
public interface BulkKernel {
  /**
   * What the kernel gives for each frame, or null if these values need its care for single rows.
   */
  @Nullable Column evaluateAll(List<Column> arguments, int rows, Bounds bounds, ValueType type);
}
