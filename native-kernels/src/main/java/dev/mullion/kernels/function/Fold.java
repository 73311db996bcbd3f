package dev.mullion.kernels.function;

import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.KernelException;
import dev.mullion.kernels.api.RemovableKernel;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.BulkKernel;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs a {@link FrameKernel}, built-in or a user's, over any frame. */
public final class Fold<S extends Serializable> implements FoldingFunction<S> {
  /** Up to this width, folding a frame afresh is faster than merging it from parts. */
  public static final int ANY_GROUPING = 2;

  private static final PrivateCopies LOOPS = new PrivateCopies(FoldLoopsTemplate.class);

  private final FrameKernel<S> kernel;
  private final ValueType resultType;
  private final int exactWidth;
  private final FoldLoops loops;

  /** See {@link FrameFunction#exactWidth}; it is {@link #ANY_GROUPING} for exact arithmetic. */
  public Fold(FrameKernel<S> kernel, ValueType resultType, int exactWidth) {
    this.kernel = kernel;
    this.resultType = resultType;
    this.exactWidth = exactWidth;
    this.loops = (FoldLoops) LOOPS.newInstanceFor(kernel);
  }

  public FrameKernel<S> kernel() {
    return kernel;
  }

  @Override
  public Column evaluate(List<Column> arguments, int rows, Bounds bounds) {
    Column results =
        kernel instanceof BulkKernel bulk
            ? bulk.evaluateAll(arguments, rows, bounds, resultType)
            : null;
    return results != null ? results : FoldingFunction.super.evaluate(arguments, rows, bounds);
  }

  @Override
  public Run start(Arguments<S> arguments) {
    FoldState<S> fold = new FoldState<>(kernel, exactWidth, arguments);
    return bounds -> {
      ColumnOutput out = new ColumnOutput(resultType, bounds.size());
      if (bounds.frame().onlyGrows()) {
        loops.growing(fold, bounds, out);
      } else if (kernel instanceof RemovableKernel) {
        loops.removing(fold, bounds, out);
      } else {
        loops.sliding(fold, bounds, out);
      }
      fold.dropPages();
      return out.column();
    };
  }

  @Override
  public S absorb(@Nullable S earlier, List<Column> arguments, int rows) {
    S state = earlier == null ? kernel.newState() : earlier;
    add(state, new ColumnInput(arguments, rows, kernel.skipsNulls()), 0, rows);
    return state;
  }

  /** Adds the rows {@code [from, to)} to a state. */
  public void add(S state, ColumnInput rows, int from, int to) {
    loops.add(kernel, state, rows, from, to);
  }

  @Override
  public S merge(S earlier, S later) {
    kernel.merge(earlier, later);
    return earlier;
  }

  @Override
  public boolean vouchesFor(S summary) {
    try {
      kernel.result(summary, new ColumnOutput(resultType, 1));
      return true;
    } catch (NeedsGeneralPath | KernelException e) {
      return false;
    }
  }

  @Override
  public boolean skipsNulls() {
    return kernel.skipsNulls();
  }

  @Override
  public int exactWidth() {
    return exactWidth;
  }

  @Override
  public boolean foldsAfresh() {
    return exactWidth == Integer.MAX_VALUE && !(kernel instanceof RemovableKernel);
  }
}
