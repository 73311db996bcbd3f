package dev.mullion.exec.compat;

import java.util.Arrays;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The checksum of a map task's rows. Spark would hash each record, but how rows fall into blocks
 * depends on their order and on memory. A row's reducer follows from the row, so one sum serves
 * all.
 */
public final class BlockChecksum extends RowBasedChecksum {
  private static final long serialVersionUID = 1L;

  private long sum;

  /** Whether Spark compares checksums when it retries a map task. */
  public static boolean isUsed(SQLConf conf) {
    return conf.shuffleOrderIndependentChecksumEnabled()
        || conf.shuffleChecksumMismatchFullRetryEnabled();
  }

  static RowBasedChecksum[] forReducers(int reducers, SQLConf conf) {
    RowBasedChecksum[] checksums = new RowBasedChecksum[isUsed(conf) ? reducers : 0];
    Arrays.fill(checksums, new BlockChecksum());
    return checksums;
  }

  @Override
  public long calculateRowChecksum(Object key, Object value) {
    return ((Checksummed) value).checksum();
  }

  @Override
  public void update(Object key, Object value) {
    sum += calculateRowChecksum(key, value);
  }

  @Override
  public long getValue() {
    return sum;
  }
}
