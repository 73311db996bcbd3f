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

/** The context of a slice that holds whole partitions, so that no row outside it matters. */
record WholePartitions(WindowEnvironment environment) implements PartitionContext {
  @Override
  public @Nullable Position position() {
    return null;
  }

  @Override
  public <S extends Serializable> Column evaluate(
      WindowCall call, FrameFunction<S> function, Region own) {
    return Interruptible.evaluate(
        function,
        call.arguments(own.rows(), own.rows()),
        own.size(),
        own.bounds(call.frame()),
        environment.task());
  }

  @Override
  public Recurrence.Run run(WindowCall call, Recurrence function) {
    return function.start();
  }

  @Override
  public boolean usesKernel(WindowCall call) {
    return true;
  }

  @Override
  public void evaluateGenerally(List<Integer> channels, Region own, int rows, BatchBuffer results) {
    GeneralPath path = environment.generalPaths().apply(channels);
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
