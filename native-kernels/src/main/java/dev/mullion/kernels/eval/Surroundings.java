package dev.mullion.kernels.eval;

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
interface Surroundings {
  /** Null if the slice is whole partitions. */
  @Nullable Position position();

  <S extends Serializable> Column evaluate(
      Program.Call call, FrameFunction<S> function, Region own);

  Recurrence.Run run(Program.Call call, Recurrence function);

  /** Whether the call may still use its kernel. */
  boolean usesKernel(Program.Call call);

  /**
   * Appends the results of the calls with the given slots on the first rows, from the general path.
   */
  void evaluateGenerally(List<Integer> slots, Region own, int rows, BatchBuffer results);

  /** The surroundings of whole partitions: none. */
  record None(Host host) implements Surroundings {
    @Override
    public @Nullable Position position() {
      return null;
    }

    @Override
    public <S extends Serializable> Column evaluate(
        Program.Call call, FrameFunction<S> function, Region own) {
      return Interruptible.evaluate(
          function,
          call.arguments(own.rows(), own.rows()),
          own.size(),
          own.bounds(call.frame()),
          host);
    }

    @Override
    public Recurrence.Run run(Program.Call call, Recurrence function) {
      return function.start();
    }

    @Override
    public boolean usesKernel(Program.Call call) {
      return true;
    }

    @Override
    public void evaluateGenerally(List<Integer> slots, Region own, int rows, BatchBuffer results) {
      Host.GeneralPath path = host.generalPath(slots);
      int[] starts = own.partitionStarts();
      for (int p = 0; starts[p] < rows; p++) {
        try {
          path.add(own.rows(), starts[p], starts[p + 1]);
          path.evaluate(Math.min(rows, starts[p + 1]) - starts[p], results);
        } finally {
          path.clear();
        }
      }
    }
  }
}
