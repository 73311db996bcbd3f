package dev.mullion.kernels.function;

import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.ValueType;
import org.jspecify.annotations.Nullable;

/** A cursor over a column of results. */
public final class ColumnOutput implements Output {
  private final ColumnBuffer buffer;
  // Null if the result has another type.
  private final long @Nullable [] longs;
  private final long @Nullable [] doubles;
  private final int size;
  private boolean @Nullable [] undecided;
  private int row;

  public ColumnOutput(ValueType type, int size) {
    this.size = size;
    buffer = new ColumnBuffer(type, size).limitBytes();
    longs = Types.carries(type, ValueType.LONG) ? buffer.values() : null;
    doubles = type == ValueType.DOUBLE ? buffer.values() : null;
  }

  public ColumnOutput at(int position) {
    row = position;
    return this;
  }

  /** Gives row {@code position} the result of row {@code written}. */
  public void repeat(int position, int written) {
    buffer.repeat(position, written);
    if (undecided != null) {
      undecided[position] = undecided[written];
    }
  }

  /** Leaves the current row's result to the general path. */
  void leaveUndecided() {
    undecided = undecided != null ? undecided : new boolean[size];
    undecided[row] = true;
  }

  /**
   * The results.
   *
   * @throws PartlyDecided if a result was left to the general path
   */
  public Column column() {
    if (undecided != null) {
      throw new PartlyDecided(buffer.column(), undecided);
    }
    return buffer.column();
  }

  @Override
  public void setNull() {
    buffer.setNull(row);
  }

  @Override
  public void setLong(long value) {
    require(longs, ValueType.LONG)[row] = value;
  }

  @Override
  public void setDouble(double value) {
    require(doubles, ValueType.DOUBLE)[row] = Double.doubleToRawLongBits(value);
  }

  @Override
  public void setWide(long high, long low) {
    setLong(low);
    buffer.setWide(row, high, low);
  }

  @Override
  public void setBytes(byte[] bytes, int offset, int length) {
    if (buffer.type() != ValueType.BYTES) {
      throw Types.wrongWrite(buffer.type(), ValueType.BYTES);
    }
    setWord(buffer.pool().add(bytes, offset, length));
  }

  /** Sets the result as its column stores it. */
  public void setWord(long word) {
    buffer.values()[row] = word;
  }

  private long[] require(long @Nullable [] words, ValueType written) {
    if (words == null) {
      throw Types.wrongWrite(buffer.type(), written);
    }
    return words;
  }
}
