package dev.mullion.exec.window.task;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.task.SessionSettings;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.kernels.window.BoundStage;
import dev.mullion.kernels.window.WindowCall;
import dev.mullion.kernels.window.WindowProgram;
import dev.mullion.rules.Settings;
import dev.mullion.rules.kernel.Kernels;
import dev.mullion.rules.stack.FusedWindows;
import dev.mullion.rules.stack.TopK;
import dev.mullion.rules.stack.WindowStage;
import dev.mullion.rules.type.StorageType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.jspecify.annotations.Nullable;

/**
 * What a window's tasks are sent.
 *
 * @param streams whether the input gives one group's rows after another
 * @param reducersAscend whether each reducer has a range of the keys
 */
public record WindowSpec(
    List<Attribute> input,
    List<Expression> groupKeys,
    List<Alias> definitions,
    List<Integer> stageStarts,
    List<Attribute> output,
    @Nullable TopK topK,
    boolean keysAscend,
    boolean streams,
    boolean reducersAscend,
    long rowLimit,
    Settings settings,
    SessionSettings session,
    Metrics metrics)
    implements Serializable {

  /** The column in each channel of the program. */
  public List<Attribute> channels() {
    return Stream.concat(input.stream(), definitions.stream().map(Alias::toAttribute)).toList();
  }

  public FusedWindows windows() {
    return FusedWindows.of(groupKeys, definitions, stageStarts);
  }

  /** A RANGE bound depends on the time zone, so every task and the driver must agree on it. */
  public WindowProgram compile(ExpressionBinder binder) {
    return session.during(() -> bind(binder));
  }

  private WindowProgram bind(ExpressionBinder binder) {
    binder.countFallbacksIn(metrics.get(ExpressionBinder.FALLBACKS));
    FusedWindows windows = windows();
    List<BoundStage> bound = new ArrayList<>();
    for (WindowStage stage : windows.stages()) {
      List<WindowCall> calls =
          stage.calls().stream()
              .map(call ->
                  Kernels.bind(
                      (WindowExpression) call.child(),
                      binder.channel(call.toAttribute()),
                      settings.strictFloat(),
                      binder))
              .toList();
      bound.add(
          new BoundStage(
              binder.partitionKeys(windows.ownKeys(stage)),
              binder.keys(stage.order()),
              topK != null && topK.stage() == bound.size() ? topK.limit() : null,
              calls,
              stage.projections().stream()
                  .map(projection -> binder.column(projection.child()))
                  .toList()));
    }
    List<SortKey> outputOrder =
        windows.groupKeysLead() ? List.of() : binder.partitionKeys(windows.last().partitionKeys());
    return new WindowProgram(
        StorageType.valueTypes(channels()),
        input.size(),
        binder.partitionKeys(groupKeys),
        bound,
        output.stream().map(binder::channel).toList(),
        outputOrder);
  }
}
