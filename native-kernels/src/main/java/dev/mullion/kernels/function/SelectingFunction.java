package dev.mullion.kernels.function;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.frame.Bounds;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function whose result is a value of one row of the frame. */
public interface SelectingFunction extends FrameFunction<KeptRows> {
  /**
   * One result for each row of {@code bounds}, where frames reach beyond the given rows.
   *
   * @param before rows that precede the given ones in every frame
   * @param after rows that follow them in every frame
   */
  Column evaluate(
      List<Column> arguments,
      int rows,
      Bounds bounds,
      @Nullable KeptRows before,
      @Nullable KeptRows after);

  @Override
  default Column evaluate(List<Column> arguments, int rows, Bounds bounds) {
    return evaluate(arguments, rows, bounds, null, null);
  }
}
