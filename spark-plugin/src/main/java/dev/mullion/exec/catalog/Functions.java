package dev.mullion.exec.catalog;

import dev.mullion.exec.compat.FunctionLookup;
import dev.mullion.exec.compat.OwnFunction;
import dev.mullion.exec.report.Decisions;
import dev.mullion.kernels.function.NamedKernel;
import dev.mullion.rules.KernelNames;
import dev.mullion.rules.call.AcceptMoreWindows;
import dev.mullion.rules.call.CountSetsInWindow;
import dev.mullion.rules.call.KernelCalls;
import dev.mullion.rules.call.OrientSessions;
import dev.mullion.rules.call.Recurrences;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;

/** The functions that Mullion adds to a session. */
public final class Functions {
  private static final List<OwnFunction<Expression>> WINDOW_FUNCTIONS =
      List.of(
          new OwnFunction<>(
              "ewma",
              "_FUNC_(x, alpha) - The exponentially weighted moving average of `x`.",
              Recurrences::ewma),
          new OwnFunction<>(
              "sessionize",
              "_FUNC_(ts, gap[, max_length]) - The number of the row's session, from 1.",
              Recurrences::sessionize));
  private static final List<OwnFunction<LogicalPlan>> TABLE_FUNCTIONS =
      List.of(
          new OwnFunction<>(
              "mullion_decisions",
              "_FUNC_() - What Mullion did with the session's recent windows.",
              Decisions::table));

  private Functions() {}

  public static void injectInto(SparkSessionExtensions extensions) {
    extensions.injectPostHocResolutionRule(session -> new AcceptMoreWindows());
    extensions.injectPostHocResolutionRule(session -> new OrientSessions());
    extensions.injectOptimizerRule(session -> new CountSetsInWindow());
    FunctionLookup.inject(extensions, WINDOW_FUNCTIONS, TABLE_FUNCTIONS, ConfiguredKernels::new);
  }

  /** Makes {@code name} a temporary function, which asks for its kernel whenever it is called. */
  public static void register(SparkSession session, String name, Supplier<NamedKernel> kernel) {
    session
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            KernelNames.check(name),
            arguments -> KernelCalls.of(kernel.get(), OwnFunction.arguments(name, arguments)),
            "java_udf");
  }
}
