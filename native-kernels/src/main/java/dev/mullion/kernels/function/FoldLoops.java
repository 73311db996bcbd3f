package dev.mullion.kernels.function;

import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.RemovableKernel;
import dev.mullion.kernels.frame.Bounds;
import java.io.Serializable;

/** The ways to run a kernel over frames. {@link Fold} chooses among them. */
interface FoldLoops {
  <S extends Serializable> void add(
      FrameKernel<S> kernel, S state, ColumnInput in, int from, int to);

  /**
   * For frames that only grow, until they start again after their end. Folds from left to right.
   */
  <S extends Serializable> void growing(FoldState<S> fold, Bounds bounds, ColumnOutput out);

  /** For any frames of a {@link RemovableKernel}, with one state that rows enter and leave. */
  <S extends Serializable> void removing(FoldState<S> fold, Bounds bounds, ColumnOutput out);

  /**
   * For any frames, with two stacks: a frame is a stored suffix of older rows merged with a running
   * state of newer ones. No value outside a frame has an effect on its result.
   */
  <S extends Serializable> void sliding(FoldState<S> fold, Bounds bounds, ColumnOutput out);
}
