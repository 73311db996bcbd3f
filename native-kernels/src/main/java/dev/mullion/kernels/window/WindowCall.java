package dev.mullion.kernels.window;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.WindowFunction;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a window function.
 *
 * @param channel where its result goes
 * @param function null if only the general path evaluates it
 * @param arguments read on the rows of the frame
 * @param ownArguments read on the current row only; they follow the other arguments
 */
public record WindowCall(
    int channel,
    @Nullable WindowFunction function,
    Frame frame,
    List<ColumnFunction> arguments,
    List<ColumnFunction> ownArguments) {
  List<Column> arguments(LazyBatch frameRows, LazyBatch ownRows) {
    return Stream.concat(
            frameArguments(frameRows).stream(), ownArguments.stream().map(a -> a.apply(ownRows)))
        .toList();
  }

  public List<Column> frameArguments(LazyBatch rows) {
    return arguments.stream().map(argument -> argument.apply(rows)).toList();
  }

  /** Whether a kernel can evaluate it on a partition that is read in slices. */
  public boolean worksInSlices() {
    return function != null
        && (!(function instanceof FrameFunction<?> framed)
            || framed.summarizes()
            || !(frame.fromStart() || frame.toEnd()));
  }
}
