package dev.mullion.kernels.window;

import dev.mullion.kernels.partition.SliceCounters;

/** What one task's windows did. */
public final class WindowCounters {
  private final SliceCounters slicing = new SliceCounters();
  long kernelNanos;
  long slices;
  long generalRows;

  public SliceCounters slicing() {
    return slicing;
  }

  public long kernelNanos() {
    return kernelNanos;
  }

  /** Slices of partitions that were cut. */
  public long slices() {
    return slices;
  }

  public long generalRows() {
    return generalRows;
  }
}
