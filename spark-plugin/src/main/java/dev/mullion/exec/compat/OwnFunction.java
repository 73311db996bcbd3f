package dev.mullion.exec.compat;

import dev.mullion.rules.call.Arguments;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ExpressionInfo;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import scala.Option;

/**
 * A function that Mullion offers wherever the user has none of that name.
 *
 * @param <T> an expression, or the plan of a table function
 */
public record OwnFunction<T>(String name, String usage, Function<Arguments, T> builder) {
  T call(scala.collection.Seq<Expression> arguments) {
    return builder.apply(arguments(name, arguments));
  }

  /** The arguments of a call that the active session is analyzing. */
  public static Arguments arguments(String function, scala.collection.Seq<Expression> values) {
    return new Arguments(
        function,
        Scala.list(values),
        plan -> SparkSession.active().sessionState().optimizer().execute(plan));
  }

  ExpressionInfo info() {
    return new ExpressionInfo(
        OwnFunction.class.getName(), null, name, usage, "", "", "", "", "", "", "java_udf");
  }

  /** Asks the analyzer's own check, which knows the search path and the view being resolved. */
  static boolean sparkFinds(SparkSession session, UnresolvedFunction call) {
    Project query =
        new Project(
            Scala.seq(List.of(new UnresolvedAlias(call, Option.empty()))), new OneRowRelation());
    try {
      session.sessionState().analyzer().LookupFunctions().apply(query);
      return true;
    } catch (Exception e) {
      // Also what a catalog without any functions answers.
      if (e instanceof AnalysisException) {
        return false;
      }
      throw e;
    }
  }
}
