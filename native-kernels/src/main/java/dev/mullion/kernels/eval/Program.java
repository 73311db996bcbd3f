package dev.mullion.kernels.eval;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.Rows;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Frame;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.WindowFunction;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.kernels.topk.RankLimit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A stack of windows that share {@code groupKeys}. Every column has a slot: the inputs come first,
 * and each step defines the next ones, its calls before its projections.
 *
 * @param types the type of each slot
 * @param presentation how to sort the output when keys ascend, if the last step's order is not it
 */
public record Program(
    List<ValueType> types,
    int inputs,
    List<SortKey> groupKeys,
    List<Step> steps,
    List<Integer> outputs,
    List<SortKey> presentation) {

  /**
   * The calls of one window, then the columns computed from them.
   *
   * @param partitionKeys the partition keys beyond the program's group keys
   */
  public record Step(
      List<SortKey> partitionKeys,
      List<SortKey> orderKeys,
      @Nullable RankLimit limit,
      List<Call> calls,
      List<ColumnFunction> projections) {
    List<SortKey> sortKeys() {
      return Stream.concat(partitionKeys.stream(), orderKeys.stream()).toList();
    }

    int slotCount() {
      return calls.size() + projections.size();
    }
  }

  /**
   * One call of a window function.
   *
   * @param function null if only the general path evaluates it
   * @param arguments read on the rows of the frame
   * @param ownArguments read on the current row only; they follow the other arguments
   */
  public record Call(
      int slot,
      @Nullable WindowFunction function,
      Frame frame,
      List<ColumnFunction> arguments,
      List<ColumnFunction> ownArguments) {
    List<Column> arguments(Rows frameRows, Rows ownRows) {
      return Stream.concat(
              frameArguments(frameRows).stream(), ownArguments.stream().map(a -> a.apply(ownRows)))
          .toList();
    }

    List<Column> frameArguments(Rows rows) {
      return arguments.stream().map(argument -> argument.apply(rows)).toList();
    }

    /** Whether a kernel can evaluate it on a partition that is cut into slices. */
    boolean slices() {
      return function != null
          && (!(function instanceof FrameFunction<?> framed)
              || framed.summarizes()
              || !(frame.fromStart() || frame.toEnd()));
    }
  }

  List<ValueType> inputTypes() {
    return types.subList(0, inputs);
  }

  /** The same program, for rows that all have the same group keys. */
  Program ungrouped() {
    return new Program(types, inputs, List.of(), steps, outputs, presentation);
  }

  /** The same program, for a task whose keys need not ascend. */
  public Program withoutPresentation() {
    return new Program(types, inputs, groupKeys, steps, outputs, List.of());
  }

  /** The keys by which rows are cut into ranges. Only a single step can be cut inside a group. */
  List<SortKey> cutKeys() {
    return steps.size() > 1
        ? groupKeys
        : Stream.concat(groupKeys.stream(), steps.get(0).orderKeys().stream()).toList();
  }

  /** One step as a program of its own, which takes every slot before it as input. */
  public Program stepAlone(int index) {
    int first = inputs + steps.subList(0, index).stream().mapToInt(Step::slotCount).sum();
    Step step = steps.get(index);
    boolean last = index == steps.size() - 1;
    int end = first + step.slotCount();
    return new Program(
        types.subList(0, end),
        first,
        last && !presentation.isEmpty()
            ? presentation
            : Stream.concat(groupKeys.stream(), step.partitionKeys().stream()).toList(),
        List.of(
            new Step(List.of(), step.orderKeys(), step.limit(), step.calls(), step.projections())),
        last ? outputs : IntStream.range(0, end).boxed().toList(),
        List.of());
  }
}
