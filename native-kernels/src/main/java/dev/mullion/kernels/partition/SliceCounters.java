package dev.mullion.kernels.partition;

/** What one task spent on cutting and sorting. */
public final class SliceCounters {
  long sortNanos;
  long cutNanos;
  long sorts;

  public long sortNanos() {
    return sortNanos;
  }

  public long cutNanos() {
    return cutNanos;
  }

  public long sorts() {
    return sorts;
  }
}
