package dev.mullion.exec.shuffle;

import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;

/**
 * A source whose output may differ when its task is retried on the same input. Spark's check for
 * nondeterministic stages then uses the checksum of that input.
 */
public interface ChecksummedSource extends Source<LazyBatch> {
  /** The checksum of the rows read since the last call. */
  long takeChecksum();
}
