package dev.mullion.kernels.function;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function of the values in a frame. Rows that another task holds can stand in as a summary.
 *
 * @param <S> the summary of some consecutive rows
 */
public non-sealed interface FrameFunction<S extends Serializable> extends WindowFunction {
  /**
   * One result for each row of {@code bounds}, whose frames all lie within the given rows.
   *
   * @throws NeedsGeneralPath if the result might not be the engine's
   */
  Column evaluate(List<Column> arguments, int rows, Bounds bounds);

  /** The summary of {@code earlier}, which may be reused, and then the given rows. */
  S absorb(@Nullable S earlier, List<Column> arguments, int rows);

  /** The summary of {@code earlier}, which may be reused, and then {@code later}. */
  S merge(S earlier, S later);

  /** False if a summary grows with its rows. {@link #absorb} and {@link #merge} then go unused. */
  default boolean summarizes() {
    return true;
  }

  /** False if a frame of these rows would throw {@link NeedsGeneralPath}. */
  default boolean vouchesFor(S summary) {
    return true;
  }

  /** Whether a row whose arguments are all null has no effect. */
  boolean skipsNulls();

  /** Frames of up to this many rows must be folded from left to right, not merged from parts. */
  default int exactWidth() {
    return 0;
  }

  /** Whether each moving frame costs its width, however wide it is. */
  default boolean foldsAfresh() {
    return exactWidth() == Integer.MAX_VALUE;
  }
}
