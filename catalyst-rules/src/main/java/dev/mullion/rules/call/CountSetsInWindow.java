package dev.mullion.rules.call;

import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Fields;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.type.StorageType;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.rules.Rule;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * Replaces {@code size(collect_set(x) OVER w)} with a column of its own in that window. Spark's
 * column pruning then drops the sets, unless something else reads them.
 */
public final class CountSetsInWindow extends Rule<LogicalPlan> {
  @Override
  public LogicalPlan apply(LogicalPlan plan) {
    return plan.containsPattern(TreePattern.WINDOW()) && Settings.of(conf()).enabled()
        ? plan.transformUp(Scala.everywhere(CountSetsInWindow::rewrite))
        : plan;
  }

  private static LogicalPlan rewrite(LogicalPlan node) {
    if (!(node instanceof Project
        || node instanceof Filter
        || node instanceof Aggregate
        || node instanceof Sort)) {
      return node;
    }
    LogicalPlan rewritten = node;
    for (Attribute column : Scala.<Attribute>list(node.references())) {
      if (column.dataType() instanceof ArrayType) {
        rewritten = replaceSize(rewritten, column);
      }
    }
    return rewritten.output().size() == node.output().size()
        ? rewritten
        : new Project(Scala.seq(Scala.<NamedExpression>list(node.output())), rewritten);
  }

  private static LogicalPlan replaceSize(LogicalPlan node, Attribute set) {
    Predicate<Expression> isSize = e -> e instanceof Size size && size.child().semanticEquals(set);
    // The size of a set that is grouped by would be neither a key nor an aggregate.
    boolean grouped =
        node instanceof Aggregate aggregate
            && aggregate.groupingExpressions().exists(key -> key.references().contains(set));
    if (grouped || !node.expressions().exists(column -> column.exists(isSize::test))) {
      return node;
    }
    Attribute size =
        Shims.alias(new Literal(0, DataTypes.IntegerType), "size", NamedExpression.newExprId())
            .toAttribute();
    LogicalPlan child = supply(node.children().head(), set, size);
    return child == null
        ? node
        : withChild(node, child)
            .mapExpressions(column -> Scala.transformUp(column, e -> isSize.test(e) ? size : e));
  }

  /** The plan with {@code size} among its columns, or null if it does not collect the set. */
  private static @Nullable LogicalPlan supply(LogicalPlan plan, Attribute set, Attribute size) {
    if (!(plan instanceof Window || plan instanceof Project || plan instanceof Filter)) {
      return null;
    }
    LogicalPlan child = plan.children().head();
    if (child.outputSet().contains(set)) {
      LogicalPlan supplied = supply(child, set, size);
      if (supplied == null) {
        return null;
      }
      return plan instanceof Project project
          ? new Project(plus(project.projectList(), size), supplied)
          : withChild(plan, supplied);
    }
    return plan instanceof Window window ? withSize(window, set, size) : null;
  }

  private static @Nullable LogicalPlan withSize(Window window, Attribute set, Attribute size) {
    for (NamedExpression column : Scala.<NamedExpression>list(window.windowExpressions())) {
      if (column instanceof Alias alias
          && alias.exprId().equals(set.exprId())
          && alias.child() instanceof WindowExpression call
          && call.windowFunction() instanceof AggregateExpression aggregate
          && aggregate.aggregateFunction() instanceof CollectSet collect
          && !((ArrayType) collect.dataType()).containsNull()
          && StorageType.isPlainKey(collect.child().dataType())) {
        FrameCall counting =
            new FrameCall(collect.children(), new SetSize((CollectSet) Fields.onRow(collect)));
        Alias added =
            Shims.alias(
                AcceptMoreWindows.with(call, aggregate, counting), size.name(), size.exprId());
        // The constructor differs between Spark lines, but starts with the columns in all.
        Object[] fields = new Object[window.productArity()];
        Arrays.setAll(fields, window::productElement);
        fields[0] = plus(window.windowExpressions(), added);
        return window.makeCopy(fields);
      }
    }
    return null;
  }

  private static LogicalPlan withChild(LogicalPlan node, LogicalPlan child) {
    return node.withNewChildren(Scala.seq(List.of(child)));
  }

  private static scala.collection.immutable.List<NamedExpression> plus(
      scala.collection.Seq<NamedExpression> columns, NamedExpression added) {
    List<NamedExpression> all = Scala.list(columns);
    all.add(added);
    return Scala.seq(all);
  }
}
