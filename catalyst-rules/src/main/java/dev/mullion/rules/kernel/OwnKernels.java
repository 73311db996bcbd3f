package dev.mullion.rules.kernel;

import dev.mullion.kernels.api.RemovableKernel;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.Fold;
import dev.mullion.kernels.function.NamedKernel;
import dev.mullion.kernels.holistic.DistinctCount;
import dev.mullion.kernels.holistic.DistinctDoubleSum;
import dev.mullion.kernels.holistic.DistinctSum;
import dev.mullion.kernels.holistic.HolisticFunction;
import dev.mullion.rules.call.DistinctAggregation;
import dev.mullion.rules.call.KernelAggregation;
import dev.mullion.rules.call.OwnCall;
import dev.mullion.rules.compat.Quirks;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.jspecify.annotations.Nullable;

/** The kernels for the functions that Mullion adds, users' kernels among them. */
final class OwnKernels {
  private OwnKernels() {}

  static @Nullable Choice choose(OwnCall call, int floatWidth) {
    List<Expression> arguments = Scala.list(call.children());
    if (call.aggregation() instanceof KernelAggregation aggregation) {
      NamedKernel kernel = aggregation.kernel();
      return new Choice(
          kernel.name(),
          kernel.function(floatWidth),
          arguments.subList(0, kernel.argumentTypes().size()));
    } else if (!arguments.stream().allMatch(a -> StorageType.isPlainKey(a.dataType()))) {
      return null;
    } else if (call.aggregation() instanceof DistinctAggregation distinct) {
      return distinct(
          (AggregateFunction) distinct.function().withNewChildren(call.children()),
          distinct.foldLimit());
    }
    HolisticFunction count = new DistinctCount();
    return new Choice(
        "distinct-count",
        Quirks.setsNormalizeFloats() ? count : HolisticKernels.guarded(count, arguments.get(0)),
        arguments);
  }

  private static @Nullable Choice distinct(AggregateFunction function, int foldLimit) {
    List<Expression> arguments = Scala.list(function.children());
    if (function instanceof Count) {
      return new Choice("distinct-count", new DistinctCount(), arguments);
    }
    Choice plain = AggregateKernels.choose(function, foldLimit);
    if (plain == null || !(plain.function() instanceof Fold<?> fold)) {
      return null;
    } else if (fold.kernel() instanceof RemovableKernel<?> exact) {
      ValueType type = StorageType.of(function.dataType()).valueType();
      return new Choice("distinct-sum", new DistinctSum<>(exact, type), arguments);
    }
    return new Choice(
        "distinct-sum",
        new DistinctDoubleSum(function instanceof Average, foldLimit),
        List.of(arguments.get(0), plain.arguments().get(0)));
  }
}
