package dev.mullion.exec.compat;

/** A record of a shuffle that brings its own checksum. */
public interface Checksummed {
  long checksum();
}
