package dev.mullion.kernels.block;

import java.util.Arrays;

/**
 * Packs text that uses few distinct bytes, as ids, hashes and numbers do, into that many bits a
 * byte. A general compressor gains less on such text, and is at its slowest on it.
 */
final class Alphabet {
  /** In place of the number of symbols: the bytes follow as they are. */
  private static final int NONE = 0;

  private static final int MAX_SYMBOLS = 32;

  /**
   * Longer values tend to repeat themselves, which Spark's compression finds only unpacked, so they
   * are packed only if that halves them.
   */
  private static final int MAX_SHORT_VALUE = 40;

  /** Shorter text does not repay its table. */
  private static final int MIN_BYTES = 256;

  private final byte[] codes = new byte[256];

  /** Starts a text, which the caller writes to {@code out} and then hands to {@link #pack}. */
  static int start(PackedWriter out) {
    out.writeByte(NONE);
    return out.position();
  }

  /** Packs in place the text since {@code start}, which is so many values, if that pays. */
  void pack(PackedWriter out, int start, int values) {
    byte[] text = out.data();
    int end = out.position();
    int maxSymbols = end - start > (long) MAX_SHORT_VALUE * values ? MAX_SYMBOLS / 2 : MAX_SYMBOLS;
    int symbols =
        end - start < MIN_BYTES ? maxSymbols + 1 : findSymbols(text, start, end, maxSymbols);
    if (symbols > maxSymbols) {
      return;
    }
    byte[] alphabet = new byte[symbols];
    byte[] table = codes;
    for (int symbol = 0, code = 0; symbol < table.length; symbol++) {
      if (table[symbol] != 0) {
        alphabet[code] = (byte) symbol;
        table[symbol] = (byte) code++;
      }
    }
    int bits = bits(symbols);
    int at = start;
    for (int i = start; i < end; i += Byte.SIZE, at += bits) {
      long word = (long) PackedWriter.WORD.get(text, i);
      long group = 0;
      for (int j = Byte.SIZE - 1; j >= 0; j--) {
        group = group << bits | table[(int) (word >>> (Byte.SIZE * j)) & 0xFF];
      }
      PackedWriter.WORD.set(text, at, group);
    }
    text[start - 1] = (byte) symbols;
    out.truncate(at);
    out.writeBytes(alphabet, 0, symbols);
  }

  /** Marks the bytes that occur, and counts them; it gives up early on ordinary text. */
  private int findSymbols(byte[] text, int start, int end, int maxSymbols) {
    byte[] seen = codes;
    Arrays.fill(seen, (byte) 0);
    int symbols = 0;
    for (int from = start, to = start + MIN_BYTES;
        from < end && symbols <= maxSymbols;
        from = to, to = end) {
      for (int i = from; i < to; i++) {
        seen[text[i] & 0xFF] = 1;
      }
      symbols = 0;
      for (byte mark : seen) {
        symbols += mark;
      }
    }
    return symbols;
  }

  /** Reads {@code length} bytes to {@code at} in {@code text}, which has a word to spare. */
  static void read(PackedReader in, byte[] text, int at, int length) {
    int symbols = in.readByte();
    if (symbols == NONE) {
      System.arraycopy(in.data(), in.skip(length), text, at, length);
      return;
    }
    int bits = bits(symbols);
    int mask = ((1 << bits) - 1) & (MAX_SYMBOLS - 1);
    byte[] packed = in.data();
    int from = in.skip((length + 7) / Byte.SIZE * bits);
    long[] table = new long[MAX_SYMBOLS];
    for (int code = 0; code < symbols; code++) {
      table[code] = in.readByte() & 0xFF;
    }
    for (int i = 0; i < length; i += Byte.SIZE, from += bits) {
      long group = (long) PackedWriter.WORD.get(packed, from);
      long word = 0;
      for (int j = 0; j < Byte.SIZE; j++) {
        word |= table[(int) group & mask] << (Byte.SIZE * j);
        group >>>= bits;
      }
      PackedWriter.WORD.set(text, at + i, word);
    }
  }

  private static int bits(int symbols) {
    return Integer.SIZE - Integer.numberOfLeadingZeros(symbols - 1);
  }
}
