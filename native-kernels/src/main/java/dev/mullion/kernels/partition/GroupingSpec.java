package dev.mullion.kernels.partition;

import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.sort.SortKey;
import java.util.List;
import java.util.stream.Stream;

/**
 * How an operator wants its rows: grouped by some keys, in slices that fit in memory.
 *
 * @param types the stored columns
 * @param orderKeys the order of an oversized group's runs
 * @param computedChannels how many columns the operator adds to each slice
 * @param sliceRows the rows that suit the CPU cache
 */
public record GroupingSpec(
    List<ValueType> types,
    List<SortKey> groupKeys,
    List<SortKey> orderKeys,
    int computedChannels,
    int sliceRows,
    Cuts cuts,
    Work work) {

  /** Where rows that are too many for one slice may be cut. */
  public enum Cuts {
    /** Between groups where that is enough, and else inside a group. */
    ANYWHERE,
    BETWEEN_GROUPS,
    NOWHERE
  }

  /** What the operator does with a slice, which decides from what size on cutting it pays. */
  public enum Work {
    /** It sorts each group. Beyond this size, missing the cache costs more than cutting. */
    SORTS(8),
    ONLY_GROUPS(32),
    /** It is far slower on a group that is cut, so such a group may also borrow memory. */
    NEEDS_WHOLE_GROUPS(256);

    private final int uncutSlices;

    Work(int uncutSlices) {
      this.uncutSlices = uncutSlices;
    }
  }

  /** The keys by which rows are cut into ranges. */
  List<SortKey> cutKeys() {
    return Stream.concat(groupKeys.stream(), orderKeys.stream()).toList();
  }

  /** The most rows in a slice, however much memory there is. */
  long uncutRows() {
    return (long) sliceRows * work.uncutSlices;
  }
}
