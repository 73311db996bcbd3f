package dev.mullion.kernels.window;

import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.partition.SortedBatch;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.kernels.topk.RankLimit;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One stage of a stack of windows, bound to channels: the calls that share a partitioning and an
 * order, and then the columns computed from them.
 *
 * @param partitionKeys the partition keys beyond the program's group keys
 */
public record BoundStage(
    List<SortKey> partitionKeys,
    List<SortKey> orderKeys,
    @Nullable RankLimit limit,
    List<WindowCall> calls,
    List<ColumnFunction> projections) {
  List<SortKey> sortKeys() {
    return Stream.concat(partitionKeys.stream(), orderKeys.stream()).toList();
  }

  int channelCount() {
    return calls.size() + projections.size();
  }

  /** The stage's partitions and peer groups, in rows that are sorted for it. */
  public Region region(SortedBatch rows) {
    RowOrder sorted = rows.order();
    int depth = 1 + partitionKeys.size();
    return new Region(
        rows, sorted.runStarts(depth), () -> sorted.runStarts(depth + orderKeys.size()));
  }
}
