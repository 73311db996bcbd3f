package dev.mullion.rules.call;

import dev.mullion.kernels.api.SqlType;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.Boxed;
import dev.mullion.kernels.function.NamedKernel;
import dev.mullion.kernels.group.KernelOfGroups;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** A kernel with a signature: a user's, or one of Mullion's recurrences. */
public record KernelAggregation(NamedKernel kernel)
    implements Aggregation, KernelOfGroups.StateFormat {
  @Override
  public String name() {
    return kernel.name();
  }

  @Override
  public DataType dataType() {
    return sparkType(kernel.signature().result());
  }

  static DataType sparkType(SqlType type) {
    return switch (type) {
      case BOOLEAN -> DataTypes.BooleanType;
      case BIGINT -> DataTypes.LongType;
      case DOUBLE -> DataTypes.DoubleType;
      case DATE -> DataTypes.DateType;
      case TIMESTAMP -> DataTypes.TimestampType;
      case STRING -> DataTypes.StringType;
      case BINARY -> DataTypes.BinaryType;
    };
  }

  @Override
  public boolean nullable() {
    return true;
  }

  @Override
  public Running start() {
    return new Running(kernel);
  }

  @Override
  public byte[] write(Serializable state) {
    return Utils.serialize(state);
  }

  @Override
  public Serializable read(byte[] bytes) {
    return Utils.deserialize(bytes, kernel.kernel().getClass().getClassLoader());
  }

  /** The kernel and one state. */
  public static final class Running implements Accumulator {
    private final NamedKernel kernel;
    private final int arity;
    private final Boxed.Run<?> run;

    Running(NamedKernel kernel) {
      List<ValueType> types = kernel.argumentTypes();
      this.kernel = kernel;
      this.arity = types.size();
      this.run = kernel.call(() -> new Boxed.Run<>(kernel.kernel(), types, kernel.resultType()));
    }

    @Override
    public void add(@Nullable Object[] arguments) {
      // Constants that only configured the kernel may follow its arguments.
      List<@Nullable Object> values =
          Arrays.stream(arguments, 0, arity).map(KernelAggregation::toKernel).toList();
      kernel.call(() -> run.add(values));
    }

    Serializable state() {
      return run.state();
    }

    Running merge(Serializable state) {
      kernel.call(() -> run.merge(state));
      return this;
    }

    @Override
    public @Nullable Object result() {
      Object result = kernel.call(run::result);
      return result == null ? null : toSpark(result, kernel.signature().result());
    }
  }

  private static @Nullable Object toKernel(@Nullable Object value) {
    if (value instanceof Boolean flag) {
      return flag ? 1L : 0L;
    } else if (value instanceof Integer days) {
      return days.longValue();
    }
    return value instanceof UTF8String text ? text.getBytes() : value;
  }

  private static Object toSpark(Object value, SqlType type) {
    return switch (type) {
      case BOOLEAN -> (Long) value != 0;
      case DATE -> ((Long) value).intValue();
      case STRING -> UTF8String.fromBytes((byte[]) value);
      case BIGINT, DOUBLE, TIMESTAMP, BINARY -> value;
    };
  }
}
