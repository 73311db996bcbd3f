package dev.mullion.kernels.window;

import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.Position;
import dev.mullion.kernels.function.Recurrence;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a slice's calls need to know of the rows outside it. */
interface PartitionContext {
  /** Null if the slice is whole partitions. */
  @Nullable Position position();

  <S extends Serializable> Column evaluate(WindowCall call, FrameFunction<S> function, Region own);

  Recurrence.Run run(WindowCall call, Recurrence function);

  /** Whether the call may still use its kernel. */
  boolean usesKernel(WindowCall call);

  /** Appends the results of some calls on the first {@code rows}, from the general path. */
  void evaluateGenerally(List<Integer> channels, Region own, int rows, BatchBuffer results);
}
