package dev.mullion.kernels.eval;

/**
 * A piece of a cut partition must be cut again before it fits. It is another task's range that a
 * frame reaches into, or memory has been taken back.
 */
final class PieceTooLarge extends RuntimeException {
  private static final long serialVersionUID = 1L;

  PieceTooLarge() {
    super(null, null, false, false);
  }
}
