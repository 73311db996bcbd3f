package dev.mullion.kernels.window;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.memory.TaskResources;
import java.util.List;
import java.util.function.Function;

/**
 * A function that folds each frame afresh can take hours on one slice, so it works in stretches.
 */
final class Interruptible {
  private static final long ROWS_FOLDED_AT_ONCE = 1 << 24;

  private Interruptible() {}

  static Column evaluate(
      FrameFunction<?> function,
      List<Column> arguments,
      int rows,
      Bounds bounds,
      TaskResources task) {
    Function<Bounds, Column> kernel = frames -> function.evaluate(arguments, rows, frames);
    if (!function.foldsAfresh() || bounds.frame().onlyGrows()) {
      return kernel.apply(bounds);
    }
    int to = stretchEnd(bounds, 0);
    Column first = kernel.apply(bounds.between(0, to));
    ColumnBuffer results = new ColumnBuffer(first.type(), bounds.size()).limitBytes();
    results.put(0, first, 0, to);
    for (int from = to; from < bounds.size(); from = to) {
      task.checkCancelled();
      to = stretchEnd(bounds, from);
      results.put(from, kernel.apply(bounds.between(from, to)), 0, to - from);
    }
    return results.column();
  }

  private static int stretchEnd(Bounds bounds, int from) {
    int to = from;
    for (long folded = 0; to < bounds.size() && folded < ROWS_FOLDED_AT_ONCE; to++) {
      folded += bounds.repeats(to) ? 0 : bounds.ends()[to] - bounds.starts()[to];
    }
    return to;
  }
}
