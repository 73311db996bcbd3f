package dev.mullion.kernels.function;

import dev.mullion.kernels.api.FrameKernel;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/** What {@link FoldLoops} carry from one slice of a partition to the next. */
final class FoldState<S extends Serializable> {
  final FrameKernel<S> kernel;
  final int exactWidth;
  final FoldingFunction.Arguments<S> arguments;

  /** Where rows enter the frame. */
  ArgumentCursor head;

  /** Where rows leave it. */
  ArgumentCursor tail;

  /** The state of the rows {@code [start, end)}. */
  S running;

  int start = -1;
  int end = -1;

  /**
   * A suffix is the state of the 2k rows before {@link #start}. They are held a segment at a time:
   * those from k = {@link #segmentStart} on.
   */
  final List<S> suffixes = new ArrayList<>();

  /** The first suffix of each segment, from which the segment is folded. */
  final List<S> checkpoints = new ArrayList<>();

  int segmentStart;
  int segmentSize;

  FoldState(FrameKernel<S> kernel, int exactWidth, FoldingFunction.Arguments<S> arguments) {
    this.kernel = kernel;
    this.exactWidth = exactWidth;
    this.arguments = arguments;
    dropPages();
    running = kernel.newState();
    checkpoints.add(kernel.newState());
    suffixes.add(checkpoints.get(0));
  }

  /** Pages are not accounted for, so none is held from one slice to the next. */
  void dropPages() {
    ArgumentCursor.RecentPages pages =
        new ArgumentCursor.RecentPages(arguments, kernel.skipsNulls());
    head = new ArgumentCursor(pages);
    tail = new ArgumentCursor(pages);
  }

  /** Whether the kernel rounds, and wide frames are added in another order than the engine's. */
  boolean regroups() {
    return exactWidth > Fold.ANY_GROUPING && exactWidth < Integer.MAX_VALUE;
  }
}
