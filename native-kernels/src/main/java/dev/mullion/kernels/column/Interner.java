package dev.mullion.kernels.column;

import java.util.Arrays;

/** Adds byte strings to a pool, giving equal strings one code. */
public final class Interner {
  private final BytePool pool;
  // Each used slot holds (hash << 32 | code); code 0 is never stored, so zero means free.
  private long[] slots = new long[64];
  private int count;

  public Interner(BytePool pool) {
    this.pool = pool;
  }

  /** An entry of the pool itself is not added again. */
  public int intern(BytePool source, int sourceCode) {
    int hash = (int) (source.hash(sourceCode) >>> 32);
    int mask = slots.length - 1;
    int index = hash & mask;
    for (long slot; (slot = slots[index]) != 0; index = (index + 1) & mask) {
      if ((int) (slot >>> 32) == hash && pool.matches((int) slot, source, sourceCode)) {
        return (int) slot;
      }
    }
    int code = pool == source ? sourceCode : pool.add(source, sourceCode);
    slots[index] = (long) hash << 32 | code;
    if (++count * 2 > slots.length) {
      grow(4 * slots.length);
    }
    return code;
  }

  /** Makes room for so many strings in all, which saves growing in steps. */
  public void expect(int strings) {
    if (slots.length < 2L * strings) {
      grow(4 * Integer.highestOneBit(strings));
    }
  }

  /** For when the pool's codes have changed. */
  void forget() {
    if (count > 0) {
      Arrays.fill(slots, 0);
    }
    count = 0;
  }

  public long retainedBytes() {
    return 8L * slots.length + pool.retainedBytes();
  }

  /** The bytes of the table, without its pool, once so many more strings are interned. */
  public long tableBytesAfter(int strings) {
    long capacity = slots.length;
    while (2 * (count + (long) strings) > capacity) {
      capacity *= 4;
    }
    return 8 * capacity;
  }

  private void grow(int capacity) {
    long[] old = slots;
    slots = new long[capacity];
    int mask = slots.length - 1;
    for (long slot : old) {
      if (slot != 0) {
        int index = (int) (slot >>> 32) & mask;
        while (slots[index] != 0) {
          index = (index + 1) & mask;
        }
        slots[index] = slot;
      }
    }
  }
}
