package dev.mullion.exec.compat;

import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.catalyst.FunctionIdentifier;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunction$;
import org.apache.spark.sql.catalyst.analysis.UnresolvedFunctionName;
import org.apache.spark.sql.catalyst.analysis.UnresolvedTableValuedFunction;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.DescribeFunction;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.rules.UnknownRuleId$;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import scala.Tuple3;

/**
 * Keeps Mullion's functions under private names, and sends a call there just before Spark would
 * find its function missing. The public names stay free for the user.
 */
public final class FunctionLookup extends Rule<LogicalPlan> {
  private static final String PREFIX = "__mullion_";

  private final SparkSession session;
  private final List<OwnFunction<?>> functions;
  private final Runnable preparation;

  private FunctionLookup(
      SparkSession session, List<OwnFunction<?>> functions, Runnable preparation) {
    this.session = session;
    this.functions = functions;
    this.preparation = preparation;
  }

  /** A session's preparation runs before each analysis looks up functions. */
  public static void inject(
      SparkSessionExtensions extensions,
      List<OwnFunction<Expression>> scalars,
      List<OwnFunction<LogicalPlan>> tables,
      Function<SparkSession, Runnable> preparations) {
    scalars.forEach(f -> extensions.injectFunction(new Tuple3<>(hidden(f), f.info(), f::call)));
    tables.forEach(f -> extensions.injectTableFunction(new Tuple3<>(hidden(f), f.info(), f::call)));
    List<OwnFunction<?>> all = new ArrayList<>(scalars);
    all.addAll(tables);
    HintRules.inject(
        extensions, session -> new FunctionLookup(session, all, preparations.apply(session)));
    // A name given by IDENTIFIER(...) appears only during resolution.
    extensions.injectResolutionRule(session -> new FunctionLookup(session, all, () -> {}));
  }

  private static FunctionIdentifier hidden(OwnFunction<?> function) {
    return new FunctionIdentifier(PREFIX + function.name());
  }

  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    preparation.run();
    return plan.resolveOperatorsUp(Scala.everywhere(this::redirectNode));
  }

  private LogicalPlan redirectNode(LogicalPlan node) {
    LogicalPlan redirected = node;
    if (node instanceof UnresolvedTableValuedFunction call) {
      redirected = redirect(node, call.name());
    } else if (node instanceof DescribeFunction describe
        && describe.child() instanceof UnresolvedFunctionName name) {
      redirected = node.mapChildren(child -> redirect(child, name.multipartIdentifier()));
    }
    return redirected.transformExpressionsUpWithPruning(
        tree -> tree.containsPattern(TreePattern.UNRESOLVED_FUNCTION()),
        UnknownRuleId$.MODULE$,
        Scala.everywhere(
            e -> e instanceof UnresolvedFunction call ? redirect(e, call.nameParts()) : e));
  }

  /** The name is the node's first field. The others differ between Spark lines. */
  private <T extends TreeNode<T>> T redirect(T node, scala.collection.Seq<String> nameParts) {
    String name = nameParts.head().toLowerCase(Locale.ROOT);
    if (nameParts.size() > 1
        || functions.stream().noneMatch(f -> f.name().equals(name))
        || userHas(nameParts.head())) {
      return node;
    }
    Object[] fields = new Object[node.productArity()];
    Arrays.setAll(fields, node::productElement);
    fields[0] = Scala.seq(List.of(PREFIX + name));
    return node.makeCopy(fields);
  }

  private boolean userHas(String name) {
    return session.sessionState().catalog().lookupBuiltinOrTempTableFunction(name).isDefined()
        || OwnFunction.sparkFinds(
            session, UnresolvedFunction$.MODULE$.apply(name, Scala.seq(List.of()), false));
  }
}
