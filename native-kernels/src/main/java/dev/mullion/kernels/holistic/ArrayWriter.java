package dev.mullion.kernels.holistic;

import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/**
 * Writes array values in Spark's binary layout: the count, a null bit for each element, a slot for
 * each element, and then the bytes of variable-length elements, whose slots hold (offset, length).
 * Each part, and each such element, is padded to a whole word.
 */
final class ArrayWriter {
  /** As for any value of a Spark row, less the room that the row and its buffers need. */
  private static final int MAX_ARRAY_BYTES = Integer.MAX_VALUE - (1 << 16);

  private final Column elements;
  private final int slotBytes;
  private ByteBuffer buffer = ByteBuffer.allocate(0);

  /** {@code slotBytes} is the width of an element's type, or 8 for one of variable length. */
  ArrayWriter(Column elements, int slotBytes) {
    this.elements = elements;
    this.slotBytes = slotBytes;
  }

  /** Writes the elements in {@code rows[from]} up to {@code rows[to]}, exclusive. */
  void write(int[] rows, int from, int to, Output out) {
    int count = to - from;
    int slots = Long.BYTES * (1 + (count + 63) / 64);
    long fixedBytes = padded(slots + (long) count * slotBytes);
    clear(fixedBytes + variableBytes(rows, from, to));
    buffer.putLong(0, count).position((int) fixedBytes);
    for (int i = 0; i < count; i++) {
      int row = rows[from + i];
      if (elements.isNull(row)) {
        buffer.array()[Long.BYTES + i / Byte.SIZE] |= (byte) (1 << (i % Byte.SIZE));
      } else {
        putSlot(slots + i * slotBytes, slot(row));
      }
    }
    out.setBytes(buffer.array(), 0, buffer.position());
  }

  /** At least as many as the elements take beyond their slots. */
  private long variableBytes(int[] rows, int from, int to) {
    if (elements.type() != ValueType.BYTES) {
      return elements.type() == ValueType.WIDE ? 2L * Long.BYTES * (to - from) : 0;
    }
    long bytes = 0;
    for (int i = from; i < to; i++) {
      bytes += padded(elements.pool().length((int) elements.values()[rows[i]]));
    }
    return bytes;
  }

  private void clear(long bytes) {
    if (bytes > MAX_ARRAY_BYTES) {
      throw new NeedsGeneralPath();
    } else if (bytes > buffer.capacity()) {
      buffer =
          ByteBuffer.allocate(
                  (int) Math.min(MAX_ARRAY_BYTES, bytes + Math.min(bytes / 2, Batch.MAX_BYTES)))
              .order(ByteOrder.LITTLE_ENDIAN);
    }
    Arrays.fill(buffer.array(), 0, (int) bytes, (byte) 0);
  }

  /** What goes in the row's slot. Appends the bytes of a variable-length value. */
  private long slot(int row) {
    long value = elements.values()[row];
    int start = buffer.position();
    if (elements.type() == ValueType.BYTES) {
      BytePool pool = elements.pool();
      buffer.put(pool.data(), pool.offset((int) value), pool.length((int) value));
    } else if (elements.type() == ValueType.WIDE) {
      putShortest(elements.high(row), value);
    } else {
      boolean narrowed = elements.type() == ValueType.DOUBLE && slotBytes == Float.BYTES;
      return narrowed ? Float.floatToRawIntBits((float) Double.longBitsToDouble(value)) : value;
    }
    int length = buffer.position() - start;
    buffer.position((int) padded(buffer.position()));
    return (long) start << 32 | length;
  }

  /** The bytes of {@link BigInteger#toByteArray}. */
  private void putShortest(long high, long low) {
    long sign = high >> 63;
    int bits =
        high == sign
            ? Long.SIZE - Long.numberOfLeadingZeros(low ^ sign)
            : 2 * Long.SIZE - Long.numberOfLeadingZeros(high ^ sign);
    for (int shift = bits / Byte.SIZE * Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      buffer.put((byte) (shift < Long.SIZE ? low >>> shift : high >>> (shift - Long.SIZE)));
    }
  }

  private void putSlot(int position, long value) {
    switch (slotBytes) {
      case Byte.BYTES -> buffer.put(position, (byte) value);
      case Short.BYTES -> buffer.putShort(position, (short) value);
      case Integer.BYTES -> buffer.putInt(position, (int) value);
      default -> buffer.putLong(position, value);
    }
  }

  private static long padded(long bytes) {
    return (bytes + 7) & ~7L;
  }
}
