package dev.mullion.kernels.frame;

import java.util.Arrays;

/**
 * The frame of each row being evaluated, as positions in a {@link Region}: row {@code i} sees
 * {@code [starts[i], ends[i])}. Neither array ever decreases, across partitions too, so a kernel
 * needs no other knowledge of partitions.
 */
public final class Bounds {
  private final Frame frame;
  private final int[] starts;
  private final int[] ends;

  public Bounds(Frame frame, int[] starts, int[] ends) {
    assert neverDecrease(starts) && neverDecrease(ends) : "frames move backwards";
    this.frame = frame;
    this.starts = starts;
    this.ends = ends;
  }

  private static boolean neverDecrease(int[] positions) {
    for (int i = 1; i < positions.length; i++) {
      if (positions[i] < positions[i - 1]) {
        return false;
      }
    }
    return true;
  }

  public Frame frame() {
    return frame;
  }

  public int size() {
    return starts.length;
  }

  public int[] starts() {
    return starts;
  }

  public int[] ends() {
    return ends;
  }

  /** The frames of the rows {@code [from, to)}. */
  public Bounds between(int from, int to) {
    return new Bounds(
        frame, Arrays.copyOfRange(starts, from, to), Arrays.copyOfRange(ends, from, to));
  }

  /** The parts of the frames that lie in {@code [first, end)}, as positions counted from there. */
  public Bounds within(int first, int end) {
    return new Bounds(frame, within(starts, first, end), within(ends, first, end));
  }

  private static int[] within(int[] positions, int first, int end) {
    int[] moved = new int[positions.length];
    for (int i = 0; i < moved.length; i++) {
      moved[i] = Math.max(first, Math.min(end, positions[i])) - first;
    }
    return moved;
  }

  /** Whether row {@code i} has the frame of the row before it. */
  public boolean repeats(int i) {
    return i > 0 && starts[i] == starts[i - 1] && ends[i] == ends[i - 1];
  }
}
