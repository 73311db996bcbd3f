package dev.mullion.kernels.column;

/** How the arrays of buffers grow, for reserving their memory before they do. */
public final class Capacity {
  private Capacity() {}

  /** The length of an array of {@code length} once it has room for {@code needed} elements. */
  public static long after(int length, long needed) {
    return needed <= length ? length : Math.max(needed, 2L * length);
  }
}
