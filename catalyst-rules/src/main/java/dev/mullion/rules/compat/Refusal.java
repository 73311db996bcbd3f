package dev.mullion.rules.compat;

import dev.mullion.kernels.column.RowException;
import java.util.Map;
import org.apache.spark.QueryContext;
import org.apache.spark.sql.AnalysisException;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Tuple2;
import scala.collection.immutable.Map$;

/**
 * Refuses a query with Spark's AnalysisException, which Java takes for a checked exception. Each
 * has one of Spark's error classes, without which PySpark cannot show it.
 *
 * <p>No method returns. The result lets a caller write {@code throw}.
 */
public final class Refusal {
  private Refusal() {}

  /** The message names the function too. */
  public static RuntimeException ofCall(
      String function, String message, @Nullable Throwable cause) {
    return raise("FAILED_FUNCTION_CALL", Map.of("funcName", function), message, cause);
  }

  public static RuntimeException ofCall(String function, String message) {
    return ofCall(function, message, null);
  }

  public static RuntimeException ofNamedArguments(String function) {
    return raise(
        "NAMED_PARAMETERS_NOT_SUPPORTED",
        Map.of("functionName", function),
        function + " takes its arguments by position, not by name",
        null);
  }

  public static RuntimeException ofMissingOver(String function) {
    return raise(
        "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE",
        Map.of("funcName", function),
        function + " is a window function, and needs an OVER clause",
        null);
  }

  public static RuntimeException ofSetting(String key, String value, String message) {
    return raise(
        "INVALID_CONF_VALUE.REQUIREMENT",
        Map.of("confName", key, "confValue", value, "confRequirement", message),
        message,
        null);
  }

  private static RuntimeException raise(
      String errorClass,
      Map<String, String> parameters,
      String message,
      @Nullable Throwable cause) {
    var named = Map$.MODULE$.<String, String>newBuilder();
    parameters.forEach((name, value) -> named.$plus$eq(new Tuple2<>(name, value)));
    RowException.<RuntimeException>rethrow(
        new AnalysisException(
            "[" + errorClass + "] " + message,
            Option.empty(),
            Option.empty(),
            Option.apply(cause),
            Option.apply(errorClass),
            named.result(),
            new QueryContext[0]));
    throw new AssertionError();
  }
}
