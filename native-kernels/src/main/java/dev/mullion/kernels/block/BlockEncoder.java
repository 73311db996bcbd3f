package dev.mullion.kernels.block;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Encodes rows as a {@link Block}. Each column is its null flags, if it has nulls, and then its
 * other values:
 *
 * <ul>
 *   <li>integers as a packed run;
 *   <li>doubles as scaled integers if all are short decimals such as 12.34, else as their bits;
 *   <li>byte strings as their common prefix, the rest of each distinct entry, in an {@link
 *       Alphabet} if it is small, and a run of codes if any entry repeats.
 * </ul>
 */
public final class BlockEncoder {
  /** The most rows in a block. It keeps blocks cheap to allocate, and bit offsets in an int. */
  public static final int MAX_ROWS = 16_384;

  static final double[] POWERS_OF_TEN = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
  static final int UNSCALED = -1;

  private final PackedWriter out = new PackedWriter();

  private final @Nullable Alphabet alphabet;
  private long[] present = new long[0];
  private long[] derived = new long[0];
  private long[] lengths = new long[0];
  private int[] entries = new int[0];
  private int[] localCodes = new int[0];

  /** For blocks that are shuffled. */
  public BlockEncoder() {
    this(new Alphabet());
  }

  private BlockEncoder(@Nullable Alphabet alphabet) {
    this.alphabet = alphabet;
  }

  /** For blocks that stay in their task, where packing text would cost more than it saves. */
  public static BlockEncoder forThisTask() {
    return new BlockEncoder(null);
  }

  long retainedBytes() {
    return out.data().length + 28L * present.length + 4L * localCodes.length;
  }

  /** Encodes rows {@code [from, to)} in small blocks, of at most {@code blockRows}. */
  public List<Block> encode(Batch batch, int from, int to, int blockRows) {
    List<Block> blocks = new ArrayList<>();
    int step = Math.min(blockRows, MAX_ROWS);
    for (int start = from, end; start < to; start = end) {
      end = batch.copyEnd(start, start + Math.min(step, to - start));
      blocks.add(encode(batch, start, end - start));
    }
    return blocks;
  }

  /** Encodes {@code count} rows, at most {@link #MAX_ROWS}, starting at {@code from}. */
  public Block encode(Batch batch, int from, int count) {
    if (present.length < count) {
      int capacity = Math.min(MAX_ROWS, 2 * count);
      present = new long[capacity];
      derived = new long[capacity];
      lengths = new long[capacity];
      entries = new int[capacity];
    }
    long decodedBytes = 0;
    for (Column column : batch.columns()) {
      decodedBytes += 9L * count + encode(column, from, count);
    }
    return new Block(count, decodedBytes, out.take());
  }

  /** Returns the bytes that the column takes in memory beyond its words and null flags. */
  private long encode(Column column, int from, int count) {
    long[] values = column.values();
    int start = from;
    int size = count;
    boolean[] nulls = column.nulls();
    if (nulls != null) {
      size = 0;
      for (int i = from; i < from + count; i++) {
        present[size] = values[i];
        size += nulls[i] ? 0 : 1;
      }
      values = present;
      start = 0;
    }
    out.writeByte(size < count ? 1 : 0);
    if (nulls != null && size < count) {
      out.writeFlags(nulls, from, count);
    }
    switch (column.type()) {
      case LONG -> out.writeRun(values, start, size);
      case DOUBLE -> encodeDoubles(values, start, size);
      case WIDE -> {
        out.writeRun(values, start, size);
        long[] excess = column.excess();
        out.writeByte(excess == null ? 0 : 1);
        if (excess != null) {
          out.writeRun(excess, from, count);
          return 8L * count;
        }
      }
      case BYTES -> {
        return encodeBytes(column.pool(), values, start, size);
      }
    }
    return 0;
  }

  private void encodeDoubles(long[] bits, int from, int count) {
    int scale = 0;
    while (scale < POWERS_OF_TEN.length) {
      int misfit = scaleInto(derived, bits, from, count, scale);
      if (misfit == count) {
        out.writeByte(scale);
        out.writeRun(derived, 0, count);
        return;
      }
      do {
        scale++;
      } while (scale < POWERS_OF_TEN.length
          && scaleInto(derived, bits, from + misfit, 1, scale) == 0);
    }
    out.writeByte(UNSCALED);
    out.writeRun(bits, from, count);
  }

  /** Scales doubles to integers, up to the first that would not come back bit for bit. */
  private static int scaleInto(long[] scaled, long[] bits, int from, int count, int scale) {
    double factor = POWERS_OF_TEN[scale];
    for (int i = 0; i < count; i++) {
      long integer = (long) Math.rint(Double.longBitsToDouble(bits[from + i]) * factor);
      if (Double.doubleToRawLongBits(integer / factor) != bits[from + i]) {
        return i;
      }
      scaled[i] = integer;
    }
    return count;
  }

  private long encodeBytes(BytePool pool, long[] codes, int from, int count) {
    if (localCodes.length < pool.count()) {
      localCodes = new int[pool.count() + pool.count() / 4];
    }
    int[] local = localCodes;
    int distinct = 0;
    for (int i = 0; i < count; i++) {
      int code = (int) codes[from + i];
      if (local[code] == 0) {
        entries[distinct] = code;
        local[code] = ++distinct;
      }
      derived[i] = local[code] - 1L;
    }

    long bytes = 0;
    for (int e = 0; e < distinct; e++) {
      local[entries[e]] = 0;
      lengths[e] = pool.length(entries[e]);
      bytes += lengths[e];
    }
    int prefix = bytes == 0 ? 0 : pool.commonPrefix();
    out.writeLong((long) prefix << 32 | distinct);
    out.writeRun(lengths, 0, distinct);
    writeEntries(pool, distinct, prefix);
    if (distinct < count) {
      out.writeRun(derived, 0, count);
    }
    return 4L * distinct + bytes;
  }

  private void writeEntries(BytePool pool, int distinct, int prefix) {
    byte[] data = pool.data();
    if (prefix > 0) {
      int first = 0;
      while (lengths[first] == 0) {
        first++;
      }
      out.writeBytes(data, pool.offset(entries[first]), prefix);
    }
    pool.prefetch(entries, distinct, prefix);
    int start = Alphabet.start(out);
    for (int e = 0; e < distinct; e++) {
      int skipped = Math.min(prefix, (int) lengths[e]);
      out.writeBytes(data, pool.offset(entries[e]) + skipped, (int) lengths[e] - skipped);
    }
    if (alphabet != null) {
      alphabet.pack(out, start, distinct);
    }
  }
}
