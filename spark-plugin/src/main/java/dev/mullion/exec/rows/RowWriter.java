package dev.mullion.exec.rows;

import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.rules.type.StorageType;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.unsafe.Platform;

/**
 * Turns columns into UnsafeRows. Rows are read in ascending order, so a run of them is written at a
 * time, column by column. Each row is valid until the next is asked for.
 */
public final class RowWriter {
  private static final int RUN_ROWS = 128;
  private static final int RUN_BYTES = 256 << 10;
  private static final int WIDE_BYTES = 16;
  private static final int MAX_BYTES_BY_WORD = 48;
  private static final int CACHED_POOL_BYTES = 64 << 10;
  private static final long BASE = Platform.BYTE_ARRAY_OFFSET;

  private final StorageType[] layouts;
  private final Column[] columns;
  private final int flagBytes;
  private final int fixedBytes;
  private final UnsafeRow row;
  private final int[] starts = new int[RUN_ROWS + 1];
  // For each row of the run, the bytes of it that are written so far.
  private final int[] lengths = new int[RUN_ROWS];
  private final int[] codes = new int[RUN_ROWS];
  // For each column of bytes, its longest value in the run.
  private final int[] longest;
  private byte[] buffer = new byte[0];
  private int size;
  private int first;
  private int count;

  public RowWriter(Schema schema) {
    layouts = schema.layouts();
    columns = new Column[schema.width()];
    longest = new int[schema.width()];
    flagBytes = UnsafeRow.calculateBitSetWidthInBytes(schema.width());
    fixedBytes = flagBytes + Long.BYTES * schema.width();
    row = new UnsafeRow(schema.width());
  }

  /** Sets where the next rows come from: columns of {@code rows} values. */
  public void bind(IntFunction<Column> source, int rows) {
    Arrays.setAll(columns, source);
    size = rows;
    first = 0;
    count = 0;
  }

  public UnsafeRow row(int position) {
    if (position < first || position >= first + count) {
      writeRun(position);
    }
    int index = position - first;
    row.pointTo(buffer, BASE + starts[index], lengths[index]);
    return row;
  }

  private void writeRun(int position) {
    first = position;
    layOut();
    for (int c = 0; c < columns.length; c++) {
      int field = flagBytes + Long.BYTES * c;
      switch (layouts[c]) {
        case LONG, DOUBLE, DECIMAL, VOID -> writeWords(columns[c].values(), field, -1L);
        case INT -> writeWords(columns[c].values(), field, 0xFFFF_FFFFL);
        case SHORT -> writeWords(columns[c].values(), field, 0xFFFFL);
        case BYTE, BOOLEAN -> writeWords(columns[c].values(), field, 0xFFL);
        case FLOAT -> writeFloats(columns[c].values(), field);
        case WIDE_DECIMAL -> writeWide(columns[c], field);
        case STRING, BINARY, OPAQUE ->
            writeBytes(columns[c].values(), columns[c].pool(), field, longest[c]);
      }
      boolean[] nulls = columns[c].nulls();
      if (nulls != null) {
        // A wide decimal keeps its room when null, so that it can be set in place.
        writeNulls(nulls, c, field, layouts[c] == StorageType.WIDE_DECIMAL ? -1L << 32 : 0);
      }
    }
  }

  /** Chooses the rows of the run and their places, and clears their null flags. */
  private void layOut() {
    int rows = Math.min(RUN_ROWS, size - first);
    Arrays.fill(lengths, fixedBytes);
    for (int c = 0; c < columns.length; c++) {
      Column column = columns[c];
      if (column.type() == ValueType.WIDE) {
        for (int i = 0; i < rows; i++) {
          lengths[i] += WIDE_BYTES;
        }
      } else if (column.type() == ValueType.BYTES) {
        BytePool pool = column.pool();
        long[] values = column.values();
        int most = 0;
        for (int i = 0; i < rows; i++) {
          codes[i] = (int) values[first + i];
          int length = pool.length(codes[i]);
          lengths[i] = Math.addExact(lengths[i], padded(length));
          most = Math.max(most, length);
        }
        longest[c] = most;
        if (pool.usedBytes() > CACHED_POOL_BYTES) {
          pool.prefetch(codes, rows, 0);
        }
      }
    }
    int taken = 0;
    do {
      starts[taken + 1] = starts[taken] + lengths[taken];
      taken++;
    } while (taken < rows && lengths[taken] <= RUN_BYTES - starts[taken]);
    count = taken;
    if (buffer.length < starts[taken]) {
      buffer = new byte[Math.max(starts[taken], Math.min(RUN_BYTES, 2 * buffer.length))];
    }
    Arrays.fill(lengths, fixedBytes);
    for (int flags = 0; flags < flagBytes; flags += Long.BYTES) {
      for (int i = 0; i < taken; i++) {
        Platform.putLong(buffer, BASE + starts[i] + flags, 0);
      }
    }
  }

  static int padded(int length) {
    return (length + 7) & ~7;
  }

  private void writeWords(long[] values, int field, long mask) {
    byte[] out = buffer;
    int[] at = starts;
    for (int i = 0, from = first, rows = count; i < rows; i++) {
      Platform.putLong(out, BASE + field + at[i], values[from + i] & mask);
    }
  }

  private void writeFloats(long[] values, int field) {
    for (int i = 0; i < count; i++) {
      int bits = Float.floatToRawIntBits((float) Double.longBitsToDouble(values[first + i]));
      Platform.putLong(buffer, BASE + field + starts[i], Integer.toUnsignedLong(bits));
    }
  }

  /** The shortest two's complement, its highest byte first, as BigInteger writes it. */
  private void writeWide(Column column, int field) {
    byte[] out = buffer;
    long[] values = column.values();
    long[] excess = column.excess();
    for (int i = 0, from = first, rows = count; i < rows; i++) {
      long low = values[from + i];
      long high = (low >> 63) + (excess == null ? 0 : excess[from + i]);
      long sign = high >> 63;
      int signBits =
          high == sign
              ? 64 + Long.numberOfLeadingZeros(low ^ sign)
              : Long.numberOfLeadingZeros(high ^ sign);
      int shift = (signBits - 1) & ~7;
      long leading =
          shift >= 64 ? low << (shift - 64) : high << shift | (low >>> 1) >>> (63 - shift);
      long trailing = shift >= 64 ? 0 : low << shift;
      long start = BASE + starts[i];
      Platform.putLong(out, start + field, (long) lengths[i] << 32 | (WIDE_BYTES - shift / 8));
      Platform.putLong(out, start + lengths[i], Long.reverseBytes(leading));
      Platform.putLong(out, start + lengths[i] + Long.BYTES, Long.reverseBytes(trailing));
      lengths[i] += WIDE_BYTES;
    }
  }

  /** No branch depends on a value's length: a shorter value has its last word written again. */
  private void writeBytes(long[] codes, BytePool pool, int field, int maxLength) {
    byte[] out = buffer;
    byte[] data = pool.data();
    for (int i = 0, from = first, rows = count; i < rows; i++) {
      int code = (int) codes[from + i];
      int offset = pool.offset(code);
      int length = pool.length(code);
      // An empty value has no room, so its word goes to the field, which is written last.
      int at = starts[i] + field + ((lengths[i] - field) & (-length >> 31));
      int last = Math.max(0, length - 1) & ~7;
      if (maxLength > MAX_BYTES_BY_WORD) {
        System.arraycopy(data, offset, out, at, last);
      } else {
        for (int done = 0; done < maxLength - Long.BYTES; done += Long.BYTES) {
          int word = Math.min(done, last);
          Platform.putLong(out, BASE + at + word, Platform.getLong(data, BASE + offset + word));
        }
      }
      Platform.putLong(out, BASE + at + last, pool.word(offset + last, length - last));
      Platform.putLong(out, BASE + field + starts[i], (long) lengths[i] << 32 | length);
      lengths[i] += padded(length);
    }
  }

  private void writeNulls(boolean[] nulls, int c, int field, long keptOfNull) {
    byte[] out = buffer;
    int[] at = starts;
    long flags = BASE + (long) Long.BYTES * (c / Long.SIZE);
    for (int i = 0, from = first, rows = count; i < rows; i++) {
      long isNull = nulls[from + i] ? 1 : 0;
      Platform.putLong(out, flags + at[i], Platform.getLong(out, flags + at[i]) | isNull << c);
      long word = BASE + field + at[i];
      Platform.putLong(out, word, Platform.getLong(out, word) & (keptOfNull | (isNull - 1)));
    }
  }
}
