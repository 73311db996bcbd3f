package dev.mullion.kernels.block;

import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.ColumnBuffer;

/** Reads what {@link BlockEncoder} wrote. */
public final class BlockDecoder {
  private long[] lengths = new long[0];

  /** Appends the block's rows to {@code target}, which has the types that they were encoded in. */
  public void decode(Block block, BatchBuffer target) {
    PackedReader in = new PackedReader(block.data());
    target.ensure(block.rows());
    for (int c = 0; c < target.width(); c++) {
      decode(in, target.column(c), target.size(), block.rows());
    }
    target.advance(block.rows());
  }

  private void decode(PackedReader in, ColumnBuffer column, int at, int count) {
    int present = in.readByte() == 0 ? count : count - in.readFlags(column.nulls(), at, count);
    long[] values = column.values();
    switch (column.type()) {
      case LONG -> in.readRun(values, at, present);
      case DOUBLE -> decodeDoubles(in, values, at, present);
      case WIDE -> {
        in.readRun(values, at, present);
        if (in.readByte() != 0) {
          in.readRun(column.excess(), at, count);
        }
      }
      case BYTES -> decodeBytes(in, column.pool(), values, at, present);
    }
    if (present < count) {
      spread(values, column.nulls(), at, count, present);
    }
  }

  private static void decodeDoubles(PackedReader in, long[] values, int at, int count) {
    int scale = in.readByte();
    in.readRun(values, at, count);
    if (scale != BlockEncoder.UNSCALED) {
      double factor = BlockEncoder.POWERS_OF_TEN[scale];
      for (int i = at; i < at + count; i++) {
        values[i] = Double.doubleToRawLongBits(values[i] / factor);
      }
    }
  }

  private void decodeBytes(PackedReader in, BytePool pool, long[] codes, int at, int count) {
    long header = in.readLong();
    int distinct = (int) header;
    if (lengths.length < distinct) {
      lengths = new long[2 * distinct];
    }
    in.readRun(lengths, 0, distinct);
    int first = pool.count();
    int bytes = pool.allocateAll(lengths, distinct);
    readEntries(in, pool, distinct, bytes, (int) (header >>> 32));
    if (distinct < count) {
      in.readRun(codes, at, count);
      for (int i = at; i < at + count; i++) {
        codes[i] += first;
      }
    } else {
      for (int i = 0; i < count; i++) {
        codes[at + i] = (long) first + i;
      }
    }
  }

  /** Fills the pool's last {@code distinct} entries, which have {@code bytes} in all. */
  private void readEntries(PackedReader in, BytePool pool, int distinct, int bytes, int prefix) {
    byte[] text = pool.data();
    int prefixAt = in.skip(prefix);
    int at = pool.usedBytes() - bytes;
    // The entries are read without their prefix to the end of their room, and then moved forward.
    int rest = at;
    for (int e = 0; prefix > 0 && e < distinct; e++) {
      rest += lengths[e] > 0 ? prefix : 0;
    }
    Alphabet.read(in, text, rest, pool.usedBytes() - rest);
    for (int e = 0; at < rest; e++) {
      int length = (int) lengths[e];
      if (length > 0) {
        System.arraycopy(in.data(), prefixAt, text, at, prefix);
        System.arraycopy(text, rest, text, at + prefix, length - prefix);
        at += length;
        rest += length - prefix;
      }
    }
  }

  /** Moves the values, which were read end to end, to the rows that are not null. */
  private static void spread(long[] values, boolean[] nulls, int at, int count, int present) {
    int next = at + present;
    for (int i = at + count - 1; i >= at; i--) {
      int step = nulls[i] ? 0 : 1;
      next -= step;
      values[i] = values[next] & -step;
    }
  }
}
