package dev.mullion.kernels.column;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One 64-bit word per row, whatever the type, so that moving rows is the same loop for all types.
 * The arrays may be longer than the batch, and are never changed through this class. A null row
 * holds zero.
 */
public final class Column {
  private final ValueType type;
  private final long[] values;
  private final boolean @Nullable [] nulls;
  private final long @Nullable [] excess;
  private final @Nullable BytePool pool;

  Column(
      ValueType type,
      long[] values,
      boolean @Nullable [] nulls,
      long @Nullable [] excess,
      @Nullable BytePool pool) {
    this.type = type;
    this.values = values;
    this.nulls = nulls;
    this.excess = excess;
    this.pool = pool;
  }

  /** A column of numbers with no nulls. */
  public static Column of(ValueType type, long[] values) {
    return new Column(type, values, null, null, null);
  }

  /** Maps a double's bits to a long in SQL order: the zeros are equal, and NaN is greatest. */
  public static long orderedDouble(long bits) {
    long canonical = Double.doubleToLongBits(Double.longBitsToDouble(bits) + 0.0);
    return canonical ^ ((canonical >> 63) >>> 1);
  }

  public ValueType type() {
    return type;
  }

  public long[] values() {
    return values;
  }

  /** Null if no row is null. */
  public boolean @Nullable [] nulls() {
    return nulls;
  }

  /**
   * For {@link ValueType#WIDE}: what each value's high half has beyond the sign of its low half.
   * Null if every value fits a long.
   */
  public long @Nullable [] excess() {
    return excess;
  }

  public BytePool pool() {
    return Objects.requireNonNull(pool, "not a column of bytes");
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** The high half of the row's value as a 128-bit integer. */
  public long high(int row) {
    return (values[row] >> 63) + (excess == null ? 0 : excess[row]);
  }

  /** Compares a row with one of {@code other} as 128-bit integers. */
  public int compareWide(int row, Column other, int otherRow) {
    int high = Long.compare(high(row), other.high(otherRow));
    return high != 0 ? high : Long.compareUnsigned(values[row], other.values[otherRow]);
  }

  /**
   * Compares two of the rows in ascending SQL order, with nulls lowest. Bytes are compared as they
   * are.
   */
  public int compare(int a, int b) {
    if (isNull(a) || isNull(b)) {
      return Boolean.compare(isNull(b), isNull(a));
    }
    return switch (type) {
      case LONG, WIDE -> compareWide(a, this, b);
      case DOUBLE -> Long.compare(orderedDouble(values[a]), orderedDouble(values[b]));
      case BYTES -> pool().compare((int) values[a], pool(), (int) values[b]);
    };
  }

  /** The same nulls with other numbers, which must be zero in the null rows. */
  public Column withValues(ValueType newType, long[] newValues) {
    return new Column(newType, newValues, nulls, null, null);
  }

  /**
   * Other numbers, with null wherever this column or {@code other} has it. Takes the array over.
   */
  public Column withValuesUnlessNull(Column other, ValueType newType, long[] newValues) {
    if (nulls == null && other.nulls == null) {
      return of(newType, newValues);
    }
    boolean[] either = new boolean[newValues.length];
    for (int i = 0; i < either.length; i++) {
      either[i] = isNull(i) || other.isNull(i);
      newValues[i] = either[i] ? 0 : newValues[i];
    }
    return new Column(newType, newValues, either, null, null);
  }

  /** Row {@code i} of the result is row {@code rows[i]} of this column. */
  public Column gather(int[] rows, int count) {
    boolean[] gathered = null;
    if (nulls != null) {
      boolean[] source = nulls;
      gathered = new boolean[count];
      for (int i = 0; i < count; i++) {
        gathered[i] = source[rows[i]];
      }
    }
    return new Column(
        type,
        gather(values, rows, count),
        gathered,
        excess == null ? null : gather(excess, rows, count),
        pool);
  }

  /** As {@link #gather}, with null wherever {@code rows[i]} is negative. */
  public Column gatherOrNull(int[] rows, int count) {
    long[] outValues = new long[count];
    boolean[] outNulls = new boolean[count];
    long[] outExcess = excess == null ? null : new long[count];
    for (int i = 0; i < count; i++) {
      int row = rows[i];
      if (row < 0) {
        outNulls[i] = true;
      } else {
        outValues[i] = values[row];
        outNulls[i] = isNull(row);
        if (outExcess != null) {
          outExcess[i] = high(row) - (values[row] >> 63);
        }
      }
    }
    return new Column(type, outValues, outNulls, outExcess, pool);
  }

  private static long[] gather(long[] source, int[] rows, int count) {
    long[] gathered = new long[count];
    for (int i = 0; i < count; i++) {
      gathered[i] = source[rows[i]];
    }
    return gathered;
  }
}
