package dev.mullion.kernels.split;

import dev.mullion.kernels.function.FrameFunction;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * What other tasks need to know of one range of a split.
 *
 * @param checksum of the rows, whatever their order
 * @param peerGroups counted only if a call needs them
 * @param summaries by the channel of the call; see {@link FrameFunction}
 * @param bounds for each RANGE offset, its first and last bound as words
 * @param hasTies looked for only if the rows were sorted
 */
public record RangeSummary(
    long rows,
    long checksum,
    long peerGroups,
    Map<Integer, Serializable> summaries,
    List<Span> bounds,
    boolean hasTies)
    implements Serializable {

  /** The first and the last of some words, and whether they never decrease. */
  public record Span(long first, long last, boolean ascends) implements Serializable {
    Span then(Span later) {
      return new Span(first, later.last, ascends && later.ascends && last <= later.first);
    }
  }

  static List<Span> then(List<Span> earlier, List<Span> later) {
    return earlier.isEmpty()
        ? later
        : IntStream.range(0, later.size())
            .mapToObj(i -> earlier.get(i).then(later.get(i)))
            .toList();
  }
}
