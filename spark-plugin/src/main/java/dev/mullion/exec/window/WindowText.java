package dev.mullion.exec.window;

import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.kernel.Kernels;
import dev.mullion.rules.stack.FusedWindows;
import dev.mullion.rules.stack.WindowStage;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;

/** Windows as EXPLAIN and {@code mullion_decisions()} show them. */
final class WindowText {
  private WindowText() {}

  /** The keys and order of each window. */
  static String keys(FusedWindows windows) {
    return windows.stages().stream()
        .map(WindowText::keys)
        .distinct()
        .collect(Collectors.joining("; "));
  }

  /** Each call with its kernel. */
  static String kernels(FusedWindows windows) {
    return windows.stages().stream()
        .flatMap(stage -> stage.calls().stream())
        .map(WindowText::column)
        .collect(Collectors.joining(", "));
  }

  /** One window's keys, order and columns. */
  static String stage(WindowStage stage, int maxFields) {
    List<String> columns = stage.definitions().stream().map(WindowText::column).toList();
    return keys(stage)
        + " "
        + org.apache.spark.sql.catalyst.util.package$.MODULE$.truncatedString(
            Scala.seq(columns), "[", ", ", "]", maxFields);
  }

  private static String keys(WindowStage stage) {
    return "keys=" + stage.partitionKeys() + " order=" + stage.order();
  }

  private static String column(Alias definition) {
    String name = " AS " + definition.name() + "#" + definition.exprId().id();
    if (definition.child() instanceof WindowExpression call) {
      // Only an aggregate's frame, or nth_value's, is the user's to choose.
      boolean framed =
          call.windowFunction() instanceof AggregateExpression
              || call.windowFunction() instanceof NthValue;
      return call.windowFunction()
          + (framed ? " " + ((Expression) call.windowSpec().frameSpecification()).sql() : "")
          + name
          + " <"
          + Kernels.name(call)
          + ">";
    }
    return definition.child() + name;
  }
}
