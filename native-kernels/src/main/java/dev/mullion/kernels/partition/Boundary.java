package dev.mullion.kernels.partition;

/** What lies between a run of rows and the run before it, from the widest gap to the narrowest. */
public enum Boundary {
  /** They share no group. */
  GROUP,
  /** They share a group, but no value of its order keys. */
  KEY,
  /** All rows of both are tied. */
  TIE
}
