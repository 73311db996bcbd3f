package dev.mullion.rules.stack;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;

/**
 * Windows that one exchange and one operator evaluate.
 *
 * @param groupKeys the partition keys that all stages share, in the last stage's order
 */
public record FusedWindows(List<Expression> groupKeys, List<WindowStage> stages) {
  /** The partition keys of a stage beyond the group keys. */
  public List<Expression> ownKeys(WindowStage stage) {
    Set<Expression> shared = WindowStage.canonical(groupKeys);
    return stage.partitionKeys().stream()
        .filter(key -> !shared.contains(key.canonicalized()))
        .toList();
  }

  /** The group keys as Spark would hash them: in the order of the first window. */
  public List<Expression> exchangeKeys() {
    Set<Expression> shared = WindowStage.canonical(groupKeys);
    return stages.get(0).partitionKeys().stream()
        .filter(key -> shared.contains(key.canonicalized()))
        .toList();
  }

  public boolean groupsBy(List<? extends Expression> keys) {
    return WindowStage.canonical(groupKeys).equals(WindowStage.canonical(keys));
  }

  public WindowStage last() {
    return stages.get(stages.size() - 1);
  }

  /** Whether sorting by the group keys first gives the order of the last window. */
  public boolean groupKeysLead() {
    return last().partitionKeys().subList(0, groupKeys.size()).equals(groupKeys);
  }

  public List<Alias> definitions() {
    return stages.stream().flatMap(stage -> stage.definitions().stream()).toList();
  }

  /** Where each stage starts in {@link #definitions}. */
  public List<Integer> stageStarts() {
    List<Integer> starts = new ArrayList<>();
    int start = 0;
    for (WindowStage stage : stages) {
      starts.add(start);
      start += stage.definitions().size();
    }
    return List.copyOf(starts);
  }

  /** The inverse of {@link #definitions} and {@link #stageStarts}. */
  public static FusedWindows of(
      List<Expression> groupKeys, List<Alias> definitions, List<Integer> stageStarts) {
    List<WindowStage> stages = new ArrayList<>();
    for (int i = 0; i < stageStarts.size(); i++) {
      List<Alias> own =
          definitions.subList(
              stageStarts.get(i),
              i + 1 < stageStarts.size() ? stageStarts.get(i + 1) : definitions.size());
      int calls = (int) own.stream().filter(d -> d.child() instanceof WindowExpression).count();
      stages.add(new WindowStage(own.subList(0, calls), own.subList(calls, own.size())));
    }
    return new FusedWindows(groupKeys, stages);
  }

  /** The same windows, without the projections after the last one. */
  public FusedWindows upToLastCall() {
    List<WindowStage> trimmed = new ArrayList<>(stages);
    trimmed.set(stages.size() - 1, new WindowStage(last().calls(), List.of()));
    return new FusedWindows(groupKeys, trimmed);
  }
}
