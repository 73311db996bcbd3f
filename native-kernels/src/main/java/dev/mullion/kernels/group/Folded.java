package dev.mullion.kernels.group;

import dev.mullion.kernels.aggregate.DoubleSumKernel;
import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.Fold;
import java.util.List;

/**
 * A kernel whose result has the type of its one argument, such as a sum, and so can be folded
 * again.
 *
 * @param kernel has equality by value, or is a constant
 */
public record Folded(String name, FrameKernel<?> kernel, ValueType type) implements GroupFunction {
  @Override
  public int width() {
    return 1;
  }

  @Override
  public List<Column> finish(Groups groups) {
    return List.of(
        new Fold<>(kernel, type, Fold.ANY_GROUPING)
            .evaluate(List.of(groups.grouped(0)), groups.order().size(), groups.bounds()));
  }

  @Override
  public boolean rounds() {
    return kernel instanceof DoubleSumKernel;
  }

  @Override
  public boolean isCommutative() {
    return rounds() || !followsOrder();
  }

  /** Sums round, and of two zeros the first is the extreme. */
  @Override
  public boolean followsOrder() {
    return type == ValueType.DOUBLE;
  }
}
