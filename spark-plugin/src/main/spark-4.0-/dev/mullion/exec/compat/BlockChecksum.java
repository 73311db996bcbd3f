package dev.mullion.exec.compat;

import org.apache.spark.sql.internal.SQLConf;

/** These Spark lines take no checksum of a map task's rows. */
public final class BlockChecksum {
  private BlockChecksum() {}

  /** Whether Spark compares checksums when it retries a map task. */
  public static boolean isUsed(SQLConf conf) {
    return false;
  }
}
