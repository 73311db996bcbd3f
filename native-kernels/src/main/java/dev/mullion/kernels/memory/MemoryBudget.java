package dev.mullion.kernels.memory;

/** One operator's working memory: what it holds decoded, and so cannot spill. */
public interface MemoryBudget {
  /**
   * Asks that the working memory be at least {@code bytes}, within the operator's fair share.
   *
   * @return how much it now is, which may be less
   */
  long reserve(long bytes);

  /**
   * Asks for all of {@code bytes} or nothing, even past the fair share. Until {@link #repay}, the
   * operator's {@link OutputSpool} holds its rows back.
   */
  boolean borrow(long bytes);

  boolean isBorrowing();

  /** Gives all the working memory back, if any of it is borrowed. */
  void repay();

  /** Until the offer is withdrawn, another operator that is short of memory may take it. */
  void offerWorkingMemory();

  /** Returns whether the working memory was taken. */
  boolean withdrawOffer();
}
