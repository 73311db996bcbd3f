package dev.mullion.kernels.frame;

/**
 * A kernel cannot prove that it gives the engine's answer on these rows, as when a sum may
 * overflow. The call then runs on the engine's own frame code, which also raises any error.
 */
public class NeedsGeneralPath extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public NeedsGeneralPath() {
    super(null, null, false, false);
  }
}
