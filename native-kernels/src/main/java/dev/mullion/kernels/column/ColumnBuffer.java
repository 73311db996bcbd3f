package dev.mullion.kernels.column;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds a {@link Column}. Each row is written once, in any order, after {@link #ensure}. */
public final class ColumnBuffer {
  /** Past this many distinct strings, looking for repeats costs more than it saves. */
  private static final int MAX_INTERNED = 8192;

  /** For all columns of a batch together, whose tables would otherwise outweigh the rows. */
  private static final int MAX_INTERNED_IN_BATCH = 8 * MAX_INTERNED;

  private static final int MAX_RESULT_BYTES = 16 << 20;

  private final ValueType type;
  private final BytePool pool = new BytePool();
  private final Interner interner = new Interner(pool);
  private final EntryMemo copiedCodes = new EntryMemo();
  private int maxInterned = MAX_INTERNED;
  private long[] values;
  private boolean @Nullable [] nulls;
  private long @Nullable [] excess;

  public ColumnBuffer(ValueType type, int capacity) {
    this.type = type;
    this.values = new long[capacity];
  }

  /**
   * For computed values, whose size the input does not bound (a collect_list, say): throws {@link
   * BytePool.OverflowException} before they fill the heap.
   */
  public ColumnBuffer limitBytes() {
    return limitBytes(1);
  }

  ColumnBuffer limitBytes(int sharers) {
    pool.limit(MAX_RESULT_BYTES / sharers);
    return this;
  }

  void shareInterning(int stringColumns) {
    maxInterned = Math.min(MAX_INTERNED, MAX_INTERNED_IN_BATCH / Math.max(1, stringColumns));
  }

  public ValueType type() {
    return type;
  }

  public long[] values() {
    return values;
  }

  public BytePool pool() {
    return pool;
  }

  /** The null flags, for writing in bulk. */
  public boolean[] nulls() {
    if (nulls == null) {
      nulls = new boolean[values.length];
    }
    return nulls;
  }

  /** See {@link Column#excess}, for writing in bulk. */
  public long[] excess() {
    if (excess == null) {
      excess = new long[values.length];
    }
    return excess;
  }

  public void ensure(int capacity) {
    if (capacity > values.length) {
      int grown = Math.toIntExact(Capacity.after(values.length, capacity));
      values = Arrays.copyOf(values, grown);
      nulls = nulls == null ? null : Arrays.copyOf(nulls, grown);
      excess = excess == null ? null : Arrays.copyOf(excess, grown);
    }
  }

  public void setNull(int row) {
    values[row] = 0;
    nulls()[row] = true;
  }

  public void setWide(int row, long high, long low) {
    values[row] = low;
    if (high != low >> 63) {
      excess()[row] = high - (low >> 63);
    }
  }

  /** Gives {@code row} the value that {@code written} already has. */
  public void repeat(int row, int written) {
    values[row] = values[written];
    if (nulls != null) {
      nulls[row] = nulls[written];
    }
    if (excess != null) {
      excess[row] = excess[written];
    }
  }

  /** Copies {@code count} rows of {@code source}, starting at {@code from}, to row {@code at}. */
  public void put(int at, Column source, int from, int count) {
    ensure(at + count);
    if (type == ValueType.BYTES) {
      putBytes(at, source, from, count);
    } else {
      System.arraycopy(source.values(), from, values, at, count);
    }
    boolean[] sourceNulls = source.nulls();
    if (sourceNulls != null) {
      System.arraycopy(sourceNulls, from, nulls(), at, count);
    }
    long[] sourceExcess = source.excess();
    if (sourceExcess != null) {
      System.arraycopy(sourceExcess, from, excess(), at, count);
    }
  }

  private void putBytes(int at, Column source, int from, int count) {
    BytePool sourcePool = source.pool();
    long[] codes = source.values();
    boolean isDictionary = copiedCodes.knows(sourcePool);
    int[] copied = copiedCodes.of(sourcePool);

    if (!isDictionary && pool.count() > maxInterned && sourcePool.count() <= count + 1) {
      int shift = pool.addAll(sourcePool);
      for (int i = 0; i < count; i++) {
        long code = codes[from + i];
        values[at + i] = code == 0 ? 0 : code + shift;
      }
      return;
    }
    copied[0] = 1;
    for (int i = 0; i < count; i++) {
      int code = (int) codes[from + i];
      if (copied[code] == 0) {
        copied[code] =
            1
                + (pool.count() > maxInterned
                    ? pool.add(sourcePool, code)
                    : interner.intern(sourcePool, code));
      }
      values[at + i] = copied[code] - 1L;
    }
  }

  /** Of the first {@code count} rows, keeps the given ones, which ascend. */
  void retain(int[] rows, int count) {
    moveUp(values, rows);
    if (excess != null) {
      moveUp(excess, rows);
      Arrays.fill(excess, rows.length, count, 0);
    }
    boolean[] flags = nulls;
    if (flags != null) {
      for (int i = 0; i < rows.length; i++) {
        flags[i] = flags[rows[i]];
      }
      Arrays.fill(flags, rows.length, count, false);
    }
    if (type == ValueType.BYTES) {
      pool.retain(values, rows.length);
      interner.forget();
      copiedCodes.forget();
      for (int code = 1; code < pool.count() && pool.count() <= maxInterned; code++) {
        interner.intern(pool, code);
      }
    }
  }

  private static void moveUp(long[] words, int[] rows) {
    for (int i = 0; i < rows.length; i++) {
      words[i] = words[rows[i]];
    }
  }

  /**
   * Moves row {@code i} to row {@code places[i]}.
   *
   * @param spare an array that this buffer keeps in exchange for the one that it returns
   */
  long[] permute(int[] places, int count, long[] spare) {
    long[] old = values;
    values = scatter(old, places, count, spare.length == old.length ? spare : new long[old.length]);
    if (excess != null) {
      excess = scatter(excess, places, count, new long[old.length]);
    }
    if (nulls != null) {
      boolean[] source = nulls;
      boolean[] moved = new boolean[old.length];
      for (int i = 0; i < count; i++) {
        moved[places[i]] = source[i];
      }
      nulls = moved;
    }
    return old;
  }

  private static long[] scatter(long[] source, int[] places, int count, long[] target) {
    for (int i = 0; i < count; i++) {
      target[places[i]] = source[i];
    }
    return target;
  }

  /** A view of the rows written so far, valid until the buffer changes. */
  public Column column() {
    return new Column(type, values, nulls, excess, type == ValueType.BYTES ? pool : null);
  }

  public void clear() {
    clearRows();
    if (type == ValueType.BYTES) {
      pool.clear();
      interner.forget();
      copiedCodes.forget();
    }
  }

  /** Keeps the pool, for rows that use the same dictionary. */
  public void clearRows() {
    nulls = null;
    excess = null;
  }

  public long retainedBytes() {
    return bytesPerRow() * values.length + interner.retainedBytes() + copiedCodes.retainedBytes();
  }

  /** See {@link BatchBuffer#bytesAfter}. The buffer has {@code size} rows. */
  long bytesAfter(int size, int rows) {
    long words = bytesPerRow() * Capacity.after(values.length, (long) size + rows);
    if (type != ValueType.BYTES) {
      return words;
    }
    double share = (double) rows / Math.max(1, size);
    int entries = (int) Math.min(rows, share * pool.count());
    return words
        + pool.bytesAfter(entries, (long) Math.min(Batch.MAX_BYTES, share * pool.usedBytes()))
        + interner.tableBytesAfter(Math.max(0, Math.min(entries, maxInterned - pool.count())))
        + copiedCodes.retainedBytes();
  }

  private long bytesPerRow() {
    return excess == null ? 9 : 17;
  }
}
