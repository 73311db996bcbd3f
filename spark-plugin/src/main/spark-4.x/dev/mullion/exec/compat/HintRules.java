package dev.mullion.exec.compat;

import dev.mullion.rules.compat.Scala;
import java.lang.reflect.Field;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.analysis.Analyzer;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;

/**
 * Injects a hint rule, the only kind that runs before functions are looked up. The analyzer of a
 * session with Hive support ignores injected ones, so there it is added by hand, as soon as the
 * session parses or analyzes anything.
 */
final class HintRules {
  private HintRules() {}

  static void inject(
      SparkSessionExtensions extensions, Function<SparkSession, FunctionLookup> rules) {
    extensions.injectHintResolutionRule(rules::apply);
    extensions.injectParser((session, parser) ->
        hasHive(session)
            ? ParserHook.around(parser, (text, parsed) -> ensure(session, rules))
            : parser);
    extensions.injectResolutionRule(session -> {
      boolean hive = hasHive(session);
      return new Rule<LogicalPlan>() {
        @Override
        public LogicalPlan apply(LogicalPlan plan) {
          if (hive) {
            ensure(session, rules);
          }
          return plan;
        }
      };
    });
  }

  private static boolean hasHive(SparkSession session) {
    return session.sparkContext().conf().get("spark.sql.catalogImplementation", "").equals("hive");
  }

  private static void ensure(SparkSession session, Function<SparkSession, FunctionLookup> rules) {
    Analyzer analyzer = session.sessionState().analyzer();
    synchronized (HintRules.class) {
      List<Rule<LogicalPlan>> present = Scala.list(analyzer.hintResolutionRules());
      if (present.stream().noneMatch(FunctionLookup.class::isInstance)) {
        present.add(rules.apply(session));
        try {
          Field field = Analyzer.class.getDeclaredField("hintResolutionRules");
          field.setAccessible(true);
          field.set(analyzer, Scala.seq(present));
        } catch (ReflectiveOperationException e) {
          throw new LinkageError("This Spark's analyzer takes no hint rule", e);
        }
      }
    }
  }
}
