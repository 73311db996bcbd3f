package dev.mullion.kernels.frame;

/** The rows that a function sees, from {@code lower} to {@code upper} inclusive. */
public record Frame(Edge lower, Edge upper) {
  public boolean fromStart() {
    return lower instanceof Edge.Unbounded;
  }

  public boolean toEnd() {
    return upper instanceof Edge.Unbounded;
  }

  /** Whether rows leave the frame only all at once. */
  public boolean onlyGrows() {
    return fromStart() || (lower instanceof Edge.Peers && upper instanceof Edge.Peers);
  }

  /** Whether peers can have different frames, or a frame's ends lie outside the peer group. */
  public boolean hasOffset() {
    return isOffset(lower) || isOffset(upper);
  }

  private static boolean isOffset(Edge edge) {
    return edge instanceof Edge.RowOffset || edge instanceof Edge.ValueOffset;
  }
}
