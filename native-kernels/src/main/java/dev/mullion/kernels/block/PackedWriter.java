package dev.mullion.kernels.block;

import dev.mullion.kernels.column.BytePool;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Writes runs of longs in as few bits as their range needs. A run is its width in bits, the number
 * of low bits that all its values share, its minimum, and each value's distance from the minimum.
 */
final class PackedWriter {
  static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** The widest value that one unaligned word holds at any bit offset. */
  static final int MAX_PACKED_BITS = 56;

  private byte[] data = new byte[1024];
  private int position;

  void writeByte(int value) {
    reserve(1);
    data[position++] = (byte) value;
  }

  void writeLong(long value) {
    reserve(Long.BYTES);
    WORD.set(data, position, value);
    position += Long.BYTES;
  }

  void writeBytes(byte[] source, int offset, int length) {
    reserve(length);
    BytePool.copy(source, offset, data, position, length);
    position += length;
  }

  byte[] data() {
    return data;
  }

  int position() {
    return position;
  }

  /** Goes on from {@code end}, after the caller has shortened what lies in {@link #data}. */
  void truncate(int end) {
    position = end;
  }

  void writeFlags(boolean[] flags, int from, int count) {
    reserve(count / Byte.SIZE + 1);
    for (int i = 0; i < count; i += Byte.SIZE) {
      int bits = 0;
      for (int j = Math.min(Byte.SIZE, count - i) - 1; j >= 0; j--) {
        bits = bits << 1 | (flags[from + i + j] ? 1 : 0);
      }
      data[position++] = (byte) bits;
    }
  }

  void writeRun(long[] values, int from, int count) {
    long first = count == 0 ? 0 : values[from];
    long min = first;
    long max = first;
    long varying = 0;
    for (int i = from; i < from + count; i++) {
      long value = values[i];
      min = Math.min(min, value);
      max = Math.max(max, value);
      varying |= value ^ first;
    }
    int shift = Long.numberOfTrailingZeros(varying) & 63;
    int bits = Long.SIZE - Long.numberOfLeadingZeros((max - min) >>> shift);
    writeByte(bits);
    if (bits > MAX_PACKED_BITS) {
      reserve(8L * count);
      ByteBuffer.wrap(data, position, 8 * count)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .put(values, from, count);
      position += 8 * count;
      return;
    }
    writeByte(shift);
    writeLong(min);
    if (bits > 0) {
      pack(values, from, count, min, shift, bits);
    }
  }

  private void pack(long[] values, int from, int count, long min, int shift, int bits) {
    reserve(8L * count);
    byte[] out = data;
    int at = position;
    long pending = 0;
    int filled = 0;
    for (int i = from; i < from + count; i++) {
      pending |= ((values[i] - min) >>> shift) << filled;
      filled += bits;
      WORD.set(out, at, pending);
      at += filled >>> 3;
      pending >>>= filled & ~7;
      filled &= 7;
    }
    position = at + (filled > 0 ? 1 : 0);
  }

  /** Returns what was written, padded, and starts again. */
  byte[] take() {
    byte[] taken = new byte[position + Block.PADDING];
    System.arraycopy(data, 0, taken, 0, position);
    position = 0;
    return taken;
  }

  private void reserve(long bytes) {
    long needed = position + bytes + BytePool.SHORT_BYTES;
    if (needed > data.length) {
      data =
          Arrays.copyOf(
              data, Math.toIntExact(Math.max(needed, Math.min(2L * data.length, 1 << 30))));
    }
  }
}
