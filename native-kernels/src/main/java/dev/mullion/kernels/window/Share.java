package dev.mullion.kernels.window;

import dev.mullion.kernels.partition.SortedRuns;
import java.io.Serializable;
import java.util.List;
import java.util.Map;

/**
 * Which rows of a partition a task evaluates, and what it knows of the others without reading them.
 *
 * @param peerGroupsBefore the peer groups that end before row {@code start}
 * @param summaries for each {@link SortedRuns.Part}, the summaries of its rows by the channel of
 *     their call; empty if the task has the whole partition
 */
public record Share(
    long start, long end, long peerGroupsBefore, List<Map<Integer, Serializable>> summaries) {

  static Share all(SortedRuns partition) {
    return new Share(0, partition.size(), 0, List.of());
  }
}
