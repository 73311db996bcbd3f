package dev.mullion.kernels.window;

import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.partition.GroupingSpec;
import dev.mullion.kernels.sort.SortKey;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A stack of windows that share {@code groupKeys}. Every column has a channel, which is its
 * position: the inputs come first, and each stage defines the next ones, its calls before its
 * projections.
 *
 * @param types the type of each channel
 * @param outputOrder how to sort the output across groups, if the group keys do not give that order
 */
public record WindowProgram(
    List<ValueType> types,
    int inputs,
    List<SortKey> groupKeys,
    List<BoundStage> stages,
    List<Integer> outputs,
    List<SortKey> outputOrder) {

  public List<ValueType> inputTypes() {
    return types.subList(0, inputs);
  }

  /**
   * How the program wants its rows. Stages have orders of their own, so only a single one can be
   * sliced.
   */
  public GroupingSpec grouping(int sliceRows) {
    boolean single = stages.size() == 1;
    GroupingSpec.Cuts cuts = single ? GroupingSpec.Cuts.ANYWHERE : GroupingSpec.Cuts.BETWEEN_GROUPS;
    boolean sorts = stages.stream().anyMatch(stage -> !stage.sortKeys().isEmpty());
    GroupingSpec.Work work = sorts ? GroupingSpec.Work.SORTS : GroupingSpec.Work.ONLY_GROUPS;
    return new GroupingSpec(
        inputTypes(),
        groupKeys,
        single ? stages.get(0).sortKeys() : List.of(),
        types.size() - inputs,
        sliceRows,
        outputOrder.isEmpty() ? cuts : GroupingSpec.Cuts.NOWHERE,
        losesKernelInSlices() ? GroupingSpec.Work.NEEDS_WHOLE_GROUPS : work);
  }

  /** Whether a call has a kernel only on whole partitions. */
  boolean losesKernelInSlices() {
    return stages.stream()
        .flatMap(stage -> stage.calls().stream())
        .anyMatch(call -> call.function() != null && !call.worksInSlices());
  }

  /** The same program, for rows that all have the same group keys. */
  WindowProgram ungrouped() {
    return new WindowProgram(types, inputs, List.of(), stages, outputs, outputOrder);
  }

  /** The same program, for a task whose keys need not ascend. */
  public WindowProgram withoutOutputOrder() {
    return new WindowProgram(types, inputs, groupKeys, stages, outputs, List.of());
  }

  /** One stage as a program of its own, which takes every channel before it as input. */
  public WindowProgram stageAlone(int index) {
    int first = inputs + stages.subList(0, index).stream().mapToInt(BoundStage::channelCount).sum();
    BoundStage stage = stages.get(index);
    boolean last = index == stages.size() - 1;
    int end = first + stage.channelCount();
    return new WindowProgram(
        types.subList(0, end),
        first,
        last && !outputOrder.isEmpty()
            ? outputOrder
            : Stream.concat(groupKeys.stream(), stage.partitionKeys().stream()).toList(),
        List.of(
            new BoundStage(
                List.of(), stage.orderKeys(), stage.limit(), stage.calls(), stage.projections())),
        last ? outputs : IntStream.range(0, end).boxed().toList(),
        List.of());
  }
}
