package dev.mullion.exec.window;

import dev.mullion.exec.compat.Metrics;
import dev.mullion.exec.compat.SessionSettings;
import dev.mullion.exec.rows.ExpressionBinder;
import dev.mullion.kernels.eval.Program;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.rules.Settings;
import dev.mullion.rules.kernel.Kernels;
import dev.mullion.rules.kernel.Layout;
import dev.mullion.rules.stack.FusedWindows;
import dev.mullion.rules.stack.Layer;
import dev.mullion.rules.stack.TopK;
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
 * @param streams whether the group keys of the input ascend already
 */
record WindowSpec(
    List<Attribute> input,
    List<Expression> groupKeys,
    List<Alias> definitions,
    List<Integer> layerStarts,
    List<Attribute> output,
    @Nullable TopK topK,
    boolean keysAscend,
    boolean streams,
    long rowLimit,
    Settings settings,
    SessionSettings session,
    Metrics metrics)
    implements Serializable {

  /** The column in each slot of the program. */
  List<Attribute> slots() {
    return Stream.concat(input.stream(), definitions.stream().map(Alias::toAttribute)).toList();
  }

  FusedWindows windows() {
    return FusedWindows.of(groupKeys, definitions, layerStarts);
  }

  /** A RANGE bound depends on the time zone, so every task and the driver must agree on it. */
  Program compile(ExpressionBinder binder) {
    return session.during(() -> bind(binder));
  }

  private Program bind(ExpressionBinder binder) {
    binder.countFallbacksIn(metrics.get(ExpressionBinder.FALLBACKS));
    FusedWindows windows = windows();
    List<Program.Step> steps = new ArrayList<>();
    for (Layer layer : windows.layers()) {
      List<Program.Call> calls =
          layer.calls().stream()
              .map(
                  call ->
                      Kernels.bind(
                          (WindowExpression) call.child(),
                          binder.slot(call.toAttribute()),
                          settings.strictFloat(),
                          binder))
              .toList();
      steps.add(
          new Program.Step(
              binder.partitionKeys(windows.ownKeys(layer)),
              binder.keys(layer.order()),
              topK != null && topK.layer() == steps.size() ? topK.limit() : null,
              calls,
              layer.projections().stream()
                  .map(projection -> binder.column(projection.child()))
                  .toList()));
    }
    List<SortKey> presentation =
        windows.groupKeysLead() ? List.of() : binder.partitionKeys(windows.last().partitionKeys());
    return new Program(
        Layout.valueTypes(slots()),
        input.size(),
        binder.partitionKeys(groupKeys),
        steps,
        output.stream().map(binder::slot).toList(),
        presentation);
  }
}
