package dev.mullion.kernels.column;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Byte strings laid end to end and addressed by code. Entry 0 is always empty, so that the zero
 * word of a null row is a valid code. Spare bytes follow the last entry, so that a whole word can
 * be read at any position.
 */
public final class BytePool {
  private static final VarHandle WORD =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  /** Up to this length, copying this much into spare bytes is faster than copying exactly. */
  public static final int SHORT_BYTES = 32;

  /** A shorter common prefix is not worth finding. */
  private static final int MIN_PREFIX = 12;

  private static final int MAX_BYTES = Integer.MAX_VALUE - 64;

  private static final AtomicLong IDENTITIES = new AtomicLong();

  private long identity;
  private byte[] data = new byte[64];
  private int[] offsets = new int[16];
  private int count = 1;
  private int limit = MAX_BYTES;
  private int longest;
  private long[] hashes = new long[0];
  private int hashed;
  // The first entry that is not empty, and what it shares with those before prefixChecked.
  private int prefixEntry;
  private int prefixLength = Integer.MAX_VALUE;
  private int prefixChecked = 1;

  /** Refuses new entries once the pool holds more than {@code bytes}. */
  void limit(int bytes) {
    limit = bytes;
  }

  /** The number of entries, entry 0 included. */
  public int count() {
    return count;
  }

  /** A number that no other pool has, nor this one once it is cleared. Never zero. */
  long identity() {
    identity = identity == 0 ? IDENTITIES.incrementAndGet() : identity;
    return identity;
  }

  public byte[] data() {
    return data;
  }

  public int offset(int code) {
    return offsets[code];
  }

  public int length(int code) {
    return offsets[code + 1] - offsets[code];
  }

  public int usedBytes() {
    return offsets[count];
  }

  public long retainedBytes() {
    return data.length + 4L * offsets.length + 8L * hashes.length;
  }

  /** What {@link #retainedBytes} will be once so many entries, of so many bytes, are added. */
  public long bytesAfter(int entries, long bytes) {
    return Capacity.after(data.length, usedBytes() + bytes + SHORT_BYTES)
        + 4 * Capacity.after(offsets.length, count + 1L + entries)
        + 8L * hashes.length;
  }

  /** No choice of so many distinct entries has more bytes. */
  long maxBytesOf(int entries) {
    return Math.min(usedBytes(), (long) entries * longest);
  }

  /** Adds an entry whose bytes the caller then writes at its {@link #offset} in {@link #data}. */
  public int allocate(int length) {
    if (usedBytes() > limit) {
      throw new OverflowException();
    }
    reserve(1, length);
    longest = Math.max(longest, length);
    offsets[count + 1] = offsets[count] + length;
    return count++;
  }

  public int add(byte[] source, int offset, int length) {
    int code = allocate(length);
    copy(source, offset, data, offsets[code], length);
    return code;
  }

  /** Copies to another array, which has {@link #SHORT_BYTES} to spare after the copy. */
  public static void copy(byte[] source, int offset, byte[] target, int at, int length) {
    if (length <= SHORT_BYTES && offset + SHORT_BYTES <= source.length) {
      for (int i = 0; i < SHORT_BYTES; i += Long.BYTES) {
        WORD.set(target, at + i, (long) WORD.get(source, offset + i));
      }
    } else {
      System.arraycopy(source, offset, target, at, length);
    }
  }

  public int add(BytePool source, int code) {
    return add(source.data, source.offset(code), source.length(code));
  }

  /** Drops the newest entry if it equals the one before it, and returns the code of its bytes. */
  public int mergeNewest() {
    count -= count > 2 && matches(count - 1, this, count - 2) ? 1 : 0;
    return count - 1;
  }

  /** As {@link #allocate}, for several entries. Returns their total length. */
  public int allocateAll(long[] lengths, int entries) {
    reserve(entries, 0);
    int start = usedBytes();
    long end = start;
    // No less than the greatest length, and cheaper to find.
    long lengthBits = 0;
    for (int i = 0; i < entries; i++) {
      lengthBits |= lengths[i];
      end += lengths[i];
      offsets[count + 1 + i] = (int) end;
    }
    reserve(entries, end - start);
    longest = Math.max(longest, (int) lengthBits);
    count += entries;
    return (int) end - start;
  }

  /** Adds every entry of {@code source}, and returns what to add to its codes. */
  int addAll(BytePool source) {
    reserve(source.count, source.usedBytes());
    int first = count;
    int start = usedBytes();
    System.arraycopy(source.data, 0, data, start, source.usedBytes());
    for (int i = 1; i <= source.count; i++) {
      offsets[first + i] = start + source.offsets[i];
    }
    count += source.count;
    longest = Math.max(longest, source.longest);
    return first;
  }

  /**
   * Touches both ends of entries that are about to be copied, from {@code skipped} bytes on. In so
   * tight a loop their cache misses overlap.
   */
  public void prefetch(int[] codes, int entries, int skipped) {
    int sum = 0;
    for (int i = 0; i < entries; i++) {
      int end = offsets[codes[i] + 1];
      sum += data[Math.min(end, offsets[codes[i]] + skipped)] + data[end];
    }
    // A spare byte, so that the loop has an effect and is not removed.
    data[data.length - 1] = (byte) sum;
  }

  /** Drops the entries that none of the first {@code rows} codes names, and updates those. */
  void retain(long[] codes, int rows) {
    int[] moved = new int[count];
    for (int i = 0; i < rows; i++) {
      moved[(int) codes[i]] = 1;
    }
    moved[0] = 0;
    int entries = count;
    clear();
    for (int code = 1, start = 0, end; code < entries; code++, start = end) {
      end = offsets[code + 1];
      if (moved[code] != 0) {
        System.arraycopy(data, start, data, offsets[count], end - start);
        offsets[count + 1] = offsets[count] + end - start;
        longest = Math.max(longest, end - start);
        moved[code] = count++;
      }
    }
    for (int i = 0; i < rows; i++) {
      codes[i] = moved[(int) codes[i]];
    }
  }

  public void clear() {
    count = 1;
    longest = 0;
    identity = 0;
    hashed = 0;
    prefixEntry = 0;
    prefixLength = Integer.MAX_VALUE;
    prefixChecked = 1;
  }

  /** How many leading bytes all entries share, as URLs do, empty entries aside. Zero if few. */
  public int commonPrefix() {
    for (; prefixChecked < count && prefixLength >= MIN_PREFIX; prefixChecked++) {
      int shared = Math.min(prefixLength, length(prefixChecked));
      if (shared > 0) {
        prefixEntry = prefixEntry == 0 ? prefixChecked : prefixEntry;
        int first = offsets[prefixEntry];
        int next = offsets[prefixChecked];
        int differs = Arrays.mismatch(data, first, first + shared, data, next, next + shared);
        prefixLength = differs < 0 ? shared : differs;
      }
    }
    return prefixEntry == 0 || prefixLength < MIN_PREFIX ? 0 : prefixLength;
  }

  /** Up to eight bytes from {@code position}, the first one lowest, padded with zeros. */
  public long word(int position, int length) {
    long word = (long) WORD.get(data, position);
    // Two shifts, since one of 64 bits does nothing.
    int half = Math.min(length, Long.BYTES) * 4;
    return word & ~((-1L << half) << half);
  }

  /** Hashes each entry once, unless there are more new ones than {@code rows}. */
  void rememberHashes(int rows) {
    if (count - hashed <= rows + 1) {
      if (hashes.length < count) {
        hashes = Arrays.copyOf(hashes, count + count / 2);
      }
      for (; hashed < count; hashed++) {
        hashes[hashed] = computeHash(hashed);
      }
    }
  }

  long hash(int code) {
    return code < hashed ? hashes[code] : computeHash(code);
  }

  private long computeHash(int code) {
    int end = offsets[code + 1];
    long hash = length(code);
    int position = offsets[code];
    if (end - position > SHORT_BYTES) {
      // Two chains of multiplications run side by side.
      long other = ~hash;
      for (; position <= end - 2 * Long.BYTES; position += 2 * Long.BYTES) {
        hash = Hashes.combine(hash, (long) WORD.get(data, position));
        other = Hashes.combine(other, (long) WORD.get(data, position + Long.BYTES));
      }
      hash = Hashes.combine(hash, Long.rotateLeft(other, 32));
    }
    for (; position < end; position += Long.BYTES) {
      hash = Hashes.combine(hash, word(position, end - position));
    }
    return hash;
  }

  /** Whether two entries have the same bytes. */
  boolean matches(int code, BytePool other, int otherCode) {
    int length = length(code);
    if (length != other.length(otherCode)) {
      return false;
    } else if (length > SHORT_BYTES) {
      return compare(code, other, otherCode) == 0;
    }
    long difference = 0;
    for (int i = 0; i < length; i += Long.BYTES) {
      difference |=
          word(offsets[code] + i, length - i)
              ^ other.word(other.offsets[otherCode] + i, length - i);
    }
    return difference == 0;
  }

  /** Orders two entries by their unsigned bytes. */
  public int compare(int code, BytePool other, int otherCode) {
    return Arrays.compareUnsigned(
        data,
        offsets[code],
        offsets[code + 1],
        other.data,
        other.offsets[otherCode],
        other.offsets[otherCode + 1]);
  }

  private void reserve(int entries, long bytes) {
    if (count + entries >= offsets.length) {
      offsets = Arrays.copyOf(offsets, Math.max(count + entries + 1, 2 * offsets.length));
    }
    long needed = offsets[count] + bytes + SHORT_BYTES;
    if (needed > data.length) {
      if (needed > MAX_BYTES) {
        throw new OverflowException();
      }
      data = Arrays.copyOf(data, (int) Math.min(MAX_BYTES, Math.max(needed, 2L * data.length)));
    }
  }

  /** The pool is full: the caller should work on fewer rows at once. */
  public static final class OverflowException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    public OverflowException() {
      super("Too many bytes in one column of one batch");
    }
  }
}
