package dev.mullion.kernels.holistic;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.function.FrameFunction;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A function that needs every row of its frames in memory. */
public interface HolisticFunction extends FrameFunction<Serializable> {

  @Override
  default boolean summarizes() {
    return false;
  }

  @Override
  default Serializable absorb(@Nullable Serializable earlier, List<Column> arguments, int rows) {
    throw new UnsupportedOperationException("A holistic function has no summary");
  }

  @Override
  default Serializable merge(Serializable earlier, Serializable later) {
    throw new UnsupportedOperationException("A holistic function has no summary");
  }

  @Override
  default boolean skipsNulls() {
    return true;
  }
}
