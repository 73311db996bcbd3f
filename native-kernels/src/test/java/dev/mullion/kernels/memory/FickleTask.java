package dev.mullion.kernels.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.kernels.block.Block;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;

/**
 * A task that refuses memory, spills blocks and takes working memory back at random. It checks that
 * no block is read after its release.
 */
public final class FickleTask implements TaskResources {
  private final Random random;
  private final Set<StoredBlock> live = new HashSet<>();
  private final long typicalGrant;
  private long working;
  private boolean borrowing;
  private boolean offered;
  private int refusals;
  private int spills;

  public FickleTask(Random random, long typicalGrant) {
    this.random = random;
    this.typicalGrant = typicalGrant;
  }

  @Override
  public StoredBlock store(Block block) {
    StoredBlock stored = new Stored(block);
    live.add(stored);
    return stored;
  }

  @Override
  public long reserve(long bytes) {
    working = Math.max(working, Math.min(bytes, random.nextLong(2 * typicalGrant)));
    refusals += working < bytes ? 1 : 0;
    return working;
  }

  @Override
  public boolean borrow(long bytes) {
    if (reserve(bytes) < bytes && random.nextBoolean()) {
      working = bytes;
      borrowing = true;
    }
    return working >= bytes;
  }

  @Override
  public boolean isBorrowing() {
    return borrowing;
  }

  @Override
  public void repay() {
    working = borrowing ? 0 : working;
    borrowing = false;
  }

  @Override
  public void offerWorkingMemory() {
    assertThat(borrowing).as("borrowing while other operators run").isFalse();
    offered = true;
  }

  @Override
  public boolean withdrawOffer() {
    boolean taken = offered && random.nextInt(4) == 0;
    working = taken ? 0 : working;
    offered = false;
    return taken;
  }

  @Override
  public void checkCancelled() {}

  public int liveBlocks() {
    return live.size();
  }

  public int refusals() {
    return refusals;
  }

  public int spills() {
    return spills;
  }

  private final class Stored implements StoredBlock {
    private final Block block;

    Stored(Block block) {
      this.block = block;
    }

    @Override
    public int rows() {
      return block.rows();
    }

    @Override
    public long decodedBytes() {
      return block.decodedBytes();
    }

    /** A spilled block comes back as a copy. */
    @Override
    public Block load() {
      assertThat(live.contains(this)).as("a block that is read is not released").isTrue();
      boolean spilled = random.nextBoolean();
      spills += spilled ? 1 : 0;
      return spilled ? new Block(rows(), decodedBytes(), block.data().clone()) : block;
    }

    @Override
    public void release() {
      live.remove(this);
    }
  }
}
