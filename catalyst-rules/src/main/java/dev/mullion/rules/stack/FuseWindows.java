package dev.mullion.rules.stack;

import dev.mullion.rules.compat.Scala;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;

/** Divides a stack into as few exchanges as it can without giving up parallelism. */
public final class FuseWindows {

  private final WindowStack stack;
  private final int shufflePartitions;
  private final IdentityHashMap<WindowStage, Set<Expression>> keySets = new IdentityHashMap<>();

  private FuseWindows(WindowStack stack, int shufflePartitions) {
    this.stack = stack;
    this.shufflePartitions = shufflePartitions;
    stack.stages().forEach(stage -> keySets.put(stage, stage.keySet()));
  }

  /** The fused windows, from the bottom of the stack to its top. */
  public static List<FusedWindows> of(WindowStack stack, int shufflePartitions) {
    FuseWindows fusion = new FuseWindows(stack, shufflePartitions);
    List<FusedWindows> asWritten = fusion.divide(stack.stages());
    if (asWritten.size() <= 2) {
      return asWritten;
    }
    List<FusedWindows> reordered = fusion.divide(fusion.reorder(stack.stages()));
    return reordered.size() < asWritten.size() ? reordered : asWritten;
  }

  private List<FusedWindows> divide(List<WindowStage> stages) {
    List<FusedWindows> groups = new ArrayList<>();
    for (int start = 0, end; start < stages.size(); start = end) {
      end = start + 1;
      Set<Expression> shared = new HashSet<>(keys(stages.get(start)));
      Set<Expression> groupKeys = Set.copyOf(shared);
      int fewestKeys = shared.size();
      for (int next = start + 1; next < stages.size(); next++) {
        Set<Expression> keys = keys(stages.get(next));
        shared.retainAll(keys);
        fewestKeys = Math.min(fewestKeys, keys.size());
        if (shared.isEmpty() && !(keys.isEmpty() && groupKeys.isEmpty())) {
          break;
        }
        // One window has just the shared keys, so Spark would spread the rows no wider for it.
        if (fewestKeys == shared.size() || hasEnoughValues(shared)) {
          end = next + 1;
          groupKeys = Set.copyOf(shared);
        }
      }
      Set<Expression> chosen = groupKeys;
      groups.add(
          new FusedWindows(
              stages.get(end - 1).partitionKeys().stream()
                  .filter(key -> chosen.contains(key.canonicalized()))
                  .toList(),
              stages.subList(start, end)));
    }
    return groups;
  }

  private Set<Expression> keys(WindowStage stage) {
    return Objects.requireNonNull(keySets.get(stage));
  }

  /** By the user's word, in the form of a repartition on the keys, or by column statistics. */
  private boolean hasEnoughValues(Set<Expression> keys) {
    if (stack.origin() instanceof RepartitionByExpression repartition
        && !repartition.partitionExpressions().isEmpty()
        && keys.containsAll(
            WindowStage.canonical(Scala.<Expression>list(repartition.partitionExpressions())))) {
      return true;
    }
    return KeyStatistics.showEnoughValues(stack.source(), keys, shufflePartitions);
  }

  /**
   * Moves each window up to the next one that it can fuse with. The last window stays last, since
   * rows leave in its order, and nothing moves at or beneath a window that can see tie order.
   */
  private List<WindowStage> reorder(List<WindowStage> stages) {
    int fixed = stages.size();
    while (fixed > 0 && TieOrder.isBlind(stages.get(fixed - 1))) {
      fixed--;
    }
    List<WindowStage> waiting = new ArrayList<>(stages.subList(fixed, stages.size()));
    Deque<WindowStage> placed = new ArrayDeque<>();
    while (!waiting.isEmpty()) {
      WindowStage anchor = waiting.remove(waiting.size() - 1);
      placed.addFirst(anchor);
      for (int i = waiting.size() - 1; i >= 0; i--) {
        WindowStage candidate = waiting.get(i);
        if (divide(List.of(candidate, anchor)).size() == 1
            && waiting.subList(i + 1, waiting.size()).stream()
                .noneMatch(later -> later.reads(candidate))) {
          placed.addFirst(waiting.remove(i));
        }
      }
    }
    return Stream.concat(stages.subList(0, fixed).stream(), placed.stream()).toList();
  }
}
