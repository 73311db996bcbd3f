package dev.mullion.kernels.function;

import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.RemovableKernel;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.io.Serializable;
import java.util.List;

/** Loaded once per kernel class by {@link PrivateCopies}. */
@SuppressWarnings("ReferenceEquality") // Storing the same state again would cost a write barrier.
final class FoldLoopsTemplate implements FoldLoops {
  /** A frame of more than twice as many rows folds its suffixes twice, and holds few of them. */
  private static final int MIN_SEGMENT = 2048;

  @Override
  public <S extends Serializable> void add(
      FrameKernel<S> kernel, S state, ColumnInput in, int from, int to) {
    for (int row = from; row < to; row++) {
      if (in.moveTo(row)) {
        kernel.add(state, in);
      }
    }
  }

  private <S extends Serializable> void add(
      FrameKernel<S> kernel, S state, ArgumentCursor cursor, int from, int to) {
    for (int row = from; row < to; row = cursor.end) {
      int at = cursor.seek(row);
      add(kernel, state, cursor.input, at, Math.min(to, cursor.end) - cursor.first);
    }
  }

  /**
   * Adds the rows up to {@code to} to the running state. In a wide frame, a whole range of a split
   * is added as its summary, by every task alike, so that equal frames give equal results on all
   * tasks.
   */
  private <S extends Serializable> void extend(FoldState<S> fold, int frameStart, int to) {
    ArgumentCursor head = fold.head;
    if (head.first < fold.end && to <= head.end) {
      add(fold.kernel, fold.running, head.input, fold.end - head.first, to - head.first);
      fold.end = to;
    } else {
      extendByPages(fold, to - frameStart > fold.exactWidth, to);
    }
  }

  private <S extends Serializable> void extendByPages(FoldState<S> fold, boolean wide, int to) {
    while (fold.end < to) {
      FoldingFunction.Range<S> range = wide ? fold.arguments.rangeAt(fold.end) : null;
      if (range != null && range.first() == fold.end && range.end() <= to) {
        fold.kernel.merge(fold.running, range.summary());
        fold.end = range.end();
      } else {
        fold.head.seek(fold.end);
        int stop = Math.min(to, fold.head.end);
        add(fold.kernel, fold.running, fold.head, fold.end, stop);
        fold.end = stop;
      }
    }
  }

  private static <S extends Serializable> void restart(FoldState<S> fold, int start) {
    fold.start = start;
    fold.end = start;
    S emptied = fold.kernel.reset(fold.running);
    if (emptied != fold.running) {
      fold.running = emptied;
    }
  }

  private static <S extends Serializable> void result(
      FoldState<S> fold, S frame, ColumnOutput out) {
    try {
      fold.kernel.result(frame, out);
    } catch (NeedsGeneralPath e) {
      if (!fold.regroups()) {
        throw e;
      }
      out.leaveUndecided();
    }
  }

  @Override
  public <S extends Serializable> void growing(FoldState<S> fold, Bounds bounds, ColumnOutput out) {
    int[] starts = bounds.starts();
    int[] ends = bounds.ends();
    for (int i = 0; i < starts.length; i++) {
      if (starts[i] != fold.start) {
        restart(fold, starts[i]);
      } else if (ends[i] == fold.end && i > 0) {
        out.repeat(i, i - 1);
        continue;
      }
      extend(fold, starts[i], ends[i]);
      result(fold, fold.running, out.at(i));
    }
  }

  @Override
  public <S extends Serializable> void removing(
      FoldState<S> fold, Bounds bounds, ColumnOutput out) {
    RemovableKernel<S> kernel = (RemovableKernel<S>) fold.kernel;
    int[] starts = bounds.starts();
    int[] ends = bounds.ends();
    ArgumentCursor tail = fold.tail;
    for (int i = 0; i < starts.length; i++) {
      int start = starts[i];
      if (start == fold.start && ends[i] == fold.end && i > 0) {
        out.repeat(i, i - 1);
        continue;
      }
      if (start >= fold.end) {
        restart(fold, start);
      }
      for (int row = fold.start; row < start; row++) {
        int at = tail.seek(row);
        if (tail.input.moveTo(at)) {
          kernel.remove(fold.running, tail.input);
        }
      }
      fold.start = start;
      extend(fold, start, ends[i]);
      result(fold, fold.running, out.at(i));
    }
  }

  @Override
  public <S extends Serializable> void sliding(FoldState<S> fold, Bounds bounds, ColumnOutput out) {
    FrameKernel<S> kernel = fold.kernel;
    int[] starts = bounds.starts();
    int[] ends = bounds.ends();
    ArgumentCursor tail = fold.tail;
    S scratch = kernel.newState();
    for (int i = 0; i < starts.length; i++) {
      int start = starts[i];
      if (bounds.repeats(i)) {
        out.repeat(i, i - 1);
        continue;
      }
      // Each branch has a state of its own that it never keeps, so that the JIT can remove the
      // allocation of a kernel that does not reuse its states.
      if (ends[i] - start <= fold.exactWidth) {
        S narrow = kernel.reset(scratch);
        add(kernel, narrow, tail, start, ends[i]);
        result(fold, narrow, out.at(i));
        continue;
      }
      if (start > fold.start || start >= fold.end) {
        divideFrame(fold, start, ends[i]);
      }
      extend(fold, start, ends[i]);
      int older = fold.start - start;
      if (older / 2 < fold.segmentStart) {
        foldSegment(fold, older / 2 / fold.segmentSize, older / 2 % fold.segmentSize);
      }
      S suffix = fold.suffixes.get(older / 2 - fold.segmentStart);
      int at = older % 2 == 0 ? -1 : tail.seek(start);
      if (at >= 0 && tail.input.moveTo(at)) {
        S firstRow = kernel.reset(scratch);
        kernel.add(firstRow, tail.input);
        finish(fold, firstRow, suffix, out.at(i));
      } else {
        finish(fold, kernel.reset(scratch), suffix, out.at(i));
      }
    }
  }

  private static <S extends Serializable> void finish(
      FoldState<S> fold, S frame, S suffix, ColumnOutput out) {
    fold.kernel.merge(frame, suffix);
    fold.kernel.merge(frame, fold.running);
    result(fold, frame, out);
  }

  /** Makes suffixes of the frame's rows, except those that summaries can stand in for. */
  private static <S extends Serializable> void divideFrame(FoldState<S> fold, int start, int end) {
    FoldingFunction.Range<S> range = fold.arguments.rangeAt(start);
    if (range == null || range.end() > end) {
      restart(fold, end);
    } else {
      restart(fold, range.first() == start ? start : range.end());
    }
    int pairs = (fold.start - start) / 2;
    fold.segmentSize =
        pairs <= MIN_SEGMENT ? pairs + 1 : Math.max(MIN_SEGMENT, (int) Math.sqrt(pairs));
    while (fold.checkpoints.size() > 1) {
      fold.checkpoints.remove(fold.checkpoints.size() - 1);
    }
    int segment = 0;
    for (; pairs >= fold.segmentSize; segment++, pairs -= fold.segmentSize) {
      foldSegment(fold, segment, fold.segmentSize);
      fold.checkpoints.add(fold.suffixes.set(fold.segmentSize, fold.kernel.newState()));
    }
    foldSegment(fold, segment, pairs);
  }

  /** Keeping every second suffix takes no more adds and merges, and half the states. */
  private static <S extends Serializable> void foldSegment(
      FoldState<S> fold, int segment, int pairs) {
    FrameKernel<S> kernel = fold.kernel;
    List<S> suffixes = fold.suffixes;
    ArgumentCursor tail = fold.tail;
    while (suffixes.size() <= pairs) {
      suffixes.add(kernel.newState());
    }
    fold.segmentStart = segment * fold.segmentSize;
    S later = fold.checkpoints.get(segment);
    if (later != suffixes.get(0)) {
      suffixes.set(0, later);
    }
    for (int k = 1, row = fold.start - 2 * fold.segmentStart - 2; k <= pairs; k++, row -= 2) {
      S stored = suffixes.get(k);
      S suffix = kernel.reset(stored);
      if (suffix != stored) {
        suffixes.set(k, suffix);
      }
      int at = tail.seek(row);
      if (tail.input.moveTo(at)) {
        kernel.add(suffix, tail.input);
      }
      at = tail.seek(row + 1);
      if (tail.input.moveTo(at)) {
        kernel.add(suffix, tail.input);
      }
      kernel.merge(suffix, later);
      later = suffix;
    }
  }
}
