package dev.mullion.rules.kernel;

import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.holistic.CollectedList;
import dev.mullion.kernels.holistic.CollectedSet;
import dev.mullion.kernels.holistic.HolisticFunction;
import dev.mullion.kernels.holistic.MostFrequent;
import dev.mullion.kernels.holistic.OrdinaryFloats;
import dev.mullion.kernels.holistic.Percentiles;
import dev.mullion.rules.call.Computed;
import dev.mullion.rules.compat.Quirks;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Mode;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.PercentileDisc;
import org.apache.spark.sql.types.AnsiIntervalType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.unsafe.hash.Murmur3_x86_32;
import org.jspecify.annotations.Nullable;
import scala.runtime.Statics;

/** The kernels for Spark's percentiles, modes and collections. */
public final class HolisticKernels {
  private HolisticKernels() {}

  static @Nullable Choice choose(AggregateFunction function) {
    if (function instanceof PercentileBase percentile) {
      return percentile(percentile);
    } else if (function instanceof Mode mode) {
      return mode(mode);
    } else if (function instanceof CollectList list) {
      boolean keepsNulls = ((ArrayType) list.dataType()).containsNull();
      return new Choice(
          "collect-list",
          new CollectedList(slotBytes(list.child().dataType()), !keepsNulls),
          List.of(list.child()));
    }
    return function instanceof CollectSet set ? set(set) : null;
  }

  private static @Nullable Choice percentile(PercentileBase function) {
    Expression value = function.child();
    boolean interval = value.dataType() instanceof AnsiIntervalType;
    List<Double> fractions = Arrays.stream(function.percentages()).boxed().toList();
    if (!(interval || value.dataType() instanceof NumericType)
        || fractions.isEmpty()
        || !(function.frequencyExpression() instanceof Literal frequency
            && frequency.value() instanceof Number each
            && each.longValue() == 1)) {
      return null;
    }
    int slotBytes =
        function.dataType() instanceof ArrayType array
            ? slotBytes(array.elementType())
            : Percentiles.SCALAR;
    return new Choice(
        "percentile",
        new Percentiles(fractions, method(function), function.reverse(), slotBytes),
        interval ? List.of(value) : List.of(value, AggregateKernels.asDouble(value)));
  }

  private static Percentiles.Method method(PercentileBase function) {
    if (function instanceof PercentileDisc discrete) {
      return discrete.legacyCalculation()
          ? Percentiles.Method.LOWER
          : Percentiles.Method.CUMULATIVE;
    }
    return Quirks.percentileSteps() ? Percentiles.Method.STEPPED : Percentiles.Method.WEIGHTED;
  }

  private static @Nullable Choice mode(Mode function) {
    Expression value = function.child();
    // Spark's lines disagree on when binary values are equal here.
    if (!StorageType.isPlainKey(value.dataType())
        || StorageType.of(value.dataType()) == StorageType.BINARY) {
      return null;
    }
    Boolean least = Quirks.prefersLeast(function);
    if (least != null) {
      MostFrequent.Ties ties = least ? MostFrequent.Ties.LEAST : MostFrequent.Ties.GREATEST;
      return new Choice("mode", guarded(new MostFrequent(ties), value), List.of(value));
    }
    Expression hash = hash(value, values -> Murmur3_x86_32.hashInt(Objects.hashCode(values[0]), 0));
    return new Choice(
        "mode",
        guarded(new MostFrequent(MostFrequent.Ties.TABLE_ORDER), value),
        List.of(value, hash));
  }

  private static @Nullable Choice set(CollectSet function) {
    Expression value = function.child();
    if (!Quirks.setsChainByHash()
        || ((ArrayType) function.dataType()).containsNull()
        || !StorageType.isPlainKey(value.dataType())) {
      return null;
    }
    Expression hash =
        hash(
            value,
            values ->
                values[0] == null
                    ? 0
                    : Statics.anyHash(function.convertToBufferElement(values[0])));
    return new Choice(
        "collect-set",
        guarded(new CollectedSet(slotBytes(value.dataType())), value),
        List.of(value, hash));
  }

  private static Expression hash(Expression value, Computed.Formula formula) {
    return new Computed(Scala.seq(List.of(value)), DataTypes.IntegerType, formula);
  }

  static HolisticFunction guarded(HolisticFunction function, Expression value) {
    return StorageType.of(value.dataType()).valueType() == ValueType.DOUBLE
        ? new OrdinaryFloats(function)
        : function;
  }

  public static int slotBytes(DataType element) {
    return switch (StorageType.of(element)) {
      case BOOLEAN, BYTE -> Byte.BYTES;
      case SHORT -> Short.BYTES;
      case INT, FLOAT -> Integer.BYTES;
      case LONG, DOUBLE, DECIMAL, WIDE_DECIMAL, STRING, BINARY, OPAQUE, VOID -> Long.BYTES;
    };
  }
}
