package dev.mullion.exec.function;

import dev.mullion.rules.function.OrientSessions;
import dev.mullion.exec.compat.FunctionLookup;
import dev.mullion.kernels.function.NamedKernel;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.function.AcceptMoreWindows;
import dev.mullion.rules.function.CountSetsInWindow;
import dev.mullion.rules.function.KernelCalls;
import dev.mullion.rules.function.KernelNames;
import dev.mullion.rules.function.Recurrences;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import scala.Tuple3;

/** The functions that Mullion adds to a session. */
public final class Functions {
  private Functions() {}

  public static void injectInto(SparkSessionExtensions extensions) {
    inject(
        extensions,
        Recurrences.EWMA,
        "_FUNC_(x, alpha) - The exponentially weighted moving average of `x`.",
        Recurrences::ewma);
    inject(
        extensions,
        Recurrences.SESSIONIZE,
        "_FUNC_(ts, gap[, max_length]) - The number of the row's session, from 1.",
        Recurrences::sessionize);
    extensions.injectPostHocResolutionRule(session -> new AcceptMoreWindows());
    extensions.injectPostHocResolutionRule(session -> new OrientSessions());
    extensions.injectOptimizerRule(session -> new CountSetsInWindow());
    FunctionLookup.runBefore(extensions, ConfiguredKernels::new);
  }

  private static void inject(
      SparkSessionExtensions extensions,
      String name,
      String usage,
      Function<List<Expression>, Expression> call) {
    ExpressionInfo info =
        new ExpressionInfo(
            Recurrences.class.getName(),
            null,
            name,
            usage,
            "",
            "",
            "",
            "window_funcs",
            "",
            "",
            "java_udf");
    extensions.injectFunction(
        new Tuple3<>(
            new FunctionIdentifier(name), info, arguments -> call.apply(Scala.list(arguments))));
  }

  /** Makes {@code name} a temporary function, which asks for its kernel whenever it is called. */
  public static void register(SparkSession session, String name, Supplier<NamedKernel> kernel) {
    session
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(
            KernelNames.check(name),
            arguments -> KernelCalls.of(kernel.get(), Scala.list(arguments)),
            "java_udf");
  }
}
