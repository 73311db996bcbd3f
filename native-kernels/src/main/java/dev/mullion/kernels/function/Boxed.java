package dev.mullion.kernels.function;

import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Kernel;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.api.RecurrenceKernel;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.column.Wide;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kernel's arguments and result as objects, for running it a row at a time. A value is null, a
 * Long, a BigInteger if it is wide, a Double or a byte[].
 */
public final class Boxed {
  private Boxed() {}

  /** The value of one row of a column. */
  public static @Nullable Object value(Column column, int row) {
    long word = column.values()[row];
    if (column.isNull(row)) {
      return null;
    }
    return switch (column.type()) {
      case LONG -> word;
      case WIDE -> Wide.toBigInteger(column.high(row), word);
      case DOUBLE -> Double.longBitsToDouble(word);
      case BYTES -> ColumnInput.bytes(column, row);
    };
  }

  /** A kernel and one state, which is given rows one by one: the naive evaluation. */
  public static final class Run<S extends Serializable> {
    private final Kernel<S> kernel;
    private final List<ValueType> types;
    private final Result out;
    private final S state;
    private @Nullable Object latest;

    public Run(Kernel<S> kernel, List<ValueType> argumentTypes, ValueType resultType) {
      this.kernel = kernel;
      this.types = argumentTypes;
      this.out = new Result(resultType);
      this.state = kernel.newState();
    }

    public Run<S> add(List<@Nullable Object> row) {
      if (kernel instanceof RecurrenceKernel<S> recurrence) {
        recurrence.next(state, new Arguments(types, row), out);
        latest = out.take();
      } else if (kernel instanceof FrameKernel<S> framed
          && (!framed.skipsNulls() || row.stream().allMatch(Objects::nonNull))) {
        framed.add(state, new Arguments(types, row));
      }
      return this;
    }

    /** The state of the rows so far, which may be sent to another machine. */
    public S state() {
      return state;
    }

    /** Adds the rows of another run of the same {@link FrameKernel}. */
    @SuppressWarnings("unchecked")
    public Run<S> merge(Serializable later) {
      ((FrameKernel<S>) kernel).merge(state, (S) later);
      return this;
    }

    /** The result for the rows so far. */
    public @Nullable Object result() {
      if (kernel instanceof FrameKernel<S> framed) {
        framed.result(state, out);
        latest = out.take();
      }
      return latest;
    }
  }

  /** The arguments of one row. */
  private static final class Arguments implements Input {
    private final List<ValueType> types;
    private final List<@Nullable Object> values;

    Arguments(List<ValueType> types, List<@Nullable Object> values) {
      this.types = types;
      this.values = values;
    }

    @Override
    public boolean isNull(int argument) {
      return values.get(argument) == null;
    }

    @Override
    public long getLong(int argument) {
      return ((Number) get(argument, ValueType.LONG, 0L)).longValue();
    }

    @Override
    public long getHigh(int argument) {
      return values.get(argument) instanceof BigInteger wide
          ? wide.shiftRight(Long.SIZE).longValue()
          : getLong(argument) >> 63;
    }

    @Override
    public double getDouble(int argument) {
      return (Double) get(argument, ValueType.DOUBLE, 0.0);
    }

    @Override
    public byte[] getBytes(int argument) {
      return ((byte[]) get(argument, ValueType.BYTES, new byte[0])).clone();
    }

    private Object get(int argument, ValueType wanted, Object ifNull) {
      if (!Types.carries(types.get(argument), wanted)) {
        throw Types.wrongRead(argument, types.get(argument), wanted);
      }
      return Objects.requireNonNullElse(values.get(argument), ifNull);
    }
  }

  /** Takes one result after another. */
  private static final class Result implements Output {
    private final ValueType type;
    private @Nullable Object value;
    private boolean isSet;

    Result(ValueType type) {
      this.type = type;
    }

    /** What the kernel has written since the last call. */
    @Nullable Object take() {
      if (!isSet) {
        throw new IllegalStateException("no result was written");
      }
      isSet = false;
      return value;
    }

    @Override
    public void setNull() {
      set(type, null);
    }

    @Override
    public void setLong(long number) {
      set(ValueType.LONG, type == ValueType.WIDE ? BigInteger.valueOf(number) : (Object) number);
    }

    @Override
    public void setDouble(double number) {
      set(ValueType.DOUBLE, number);
    }

    @Override
    public void setWide(long high, long low) {
      set(ValueType.LONG, type == ValueType.WIDE ? Wide.toBigInteger(high, low) : (Object) low);
    }

    @Override
    public void setBytes(byte[] bytes, int offset, int length) {
      Objects.checkFromIndexSize(offset, length, bytes.length);
      set(ValueType.BYTES, Arrays.copyOfRange(bytes, offset, offset + length));
    }

    private void set(ValueType written, @Nullable Object newValue) {
      if (!Types.carries(type, written)) {
        throw Types.wrongWrite(type, written);
      }
      value = newValue;
      isSet = true;
    }
  }
}
