package dev.mullion.exec.plan;

import dev.mullion.exec.report.Decisions;
import dev.mullion.exec.topk.MullionTopK;
import dev.mullion.exec.window.MullionWindow;
import dev.mullion.exec.window.WrittenTag;
import dev.mullion.rules.Rewrite;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.group.AggregateScope;
import dev.mullion.rules.group.SharedExchange;
import dev.mullion.rules.stack.Declines;
import dev.mullion.rules.stack.FuseWindows;
import dev.mullion.rules.stack.FusedWindows;
import dev.mullion.rules.stack.TopK;
import dev.mullion.rules.stack.WindowStack;
import dev.mullion.rules.type.StorageType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.RepartitionByExpression;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Plans a stack of windows, with the rank filter above it if there is one. */
final class WindowStrategy extends SparkStrategy {
  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    UserRepartitionTag.visit(plan);
    WrittenTag.visit(plan);
    SparkPlan planned = null;
    if (plan instanceof Window
        || (plan instanceof Filter filter && isAboveWindow(filter.child()))) {
      Settings settings = Settings.of(SQLConf.get());
      planned = settings.enabled() ? plan(plan, settings) : null;
    }
    return Scala.seq(planned == null ? List.of() : List.of(planned));
  }

  private static boolean isAboveWindow(LogicalPlan plan) {
    return plan instanceof Project project
        ? isAboveWindow(project.child())
        : plan instanceof Window;
  }

  private @Nullable SparkPlan plan(LogicalPlan plan, Settings settings) {
    LogicalPlan top = plan instanceof Filter filter ? filter.child() : plan;
    WindowStack stack = WindowStack.at(top, WindowStrategy::unwrap);
    if (stack == null) {
      if (plan instanceof Window window) {
        Decisions.declined(window, Objects.requireNonNull(Declines.reason(window)), settings);
      }
      return null;
    }
    AggregateScope.markBeneath(top, Rewrite.AGGREGATE_BENEATH_WINDOW);
    List<FusedWindows> groups = FuseWindows.of(stack, SQLConf.get().numShufflePartitions());
    if (!Settings.disabledRewrites(SQLConf.get()).contains(Rewrite.SHARED_EXCHANGE)) {
      SharedExchange.offer(
          stack.child(), groups.get(0).exchangeKeys(), SQLConf.get().numShufflePartitions());
    }
    TopK topK = null;
    Expression condition = null;
    if (plan instanceof Filter filter) {
      FusedWindows last = groups.get(groups.size() - 1);
      Expression resolved = stack.resolve(filter.condition());
      topK = TopK.of(last, resolved, stack.sparksLimit());
      if (topK == null) {
        return null;
      }
      condition = topK.implies(last, resolved) ? null : filter.condition();
    }
    List<NamedExpression> columns =
        Scala.<Attribute>list(top.output()).stream().map(stack::column).toList();
    List<MullionWindow> windows = new ArrayList<>();
    SparkPlan physical = project(build(stack, groups, topK, ids(columns), windows), columns);
    if (Decisions.isFirstReport(plan)) {
      windows.forEach(
          window -> Decisions.rewritten(window.describeWindows(), window.describeKernels()));
    }
    return condition == null ? physical : new FilterExec(condition, physical);
  }

  /** The plan of {@code groups}, with at least the {@code needed} columns. */
  private SparkPlan build(
      WindowStack stack,
      List<FusedWindows> groups,
      @Nullable TopK topK,
      Set<ExprId> needed,
      List<MullionWindow> built) {
    if (groups.isEmpty()) {
      return planLater(withoutReordering(stack.child()));
    }
    FusedWindows whole = groups.get(groups.size() - 1);
    FusedWindows fused = whole.upToLastCall();
    Set<ExprId> neededAbove = new HashSet<>(needed);
    neededAbove.addAll(ids(whole.last().projections()));
    Set<ExprId> neededBelow = new HashSet<>(neededAbove);
    neededBelow.addAll(ids(fused.definitions()));

    SparkPlan below = build(stack, groups.subList(0, groups.size() - 1), null, neededBelow, built);
    List<Attribute> columns = only(Scala.list(below.output()), neededBelow);
    SparkPlan input = project(below, columns);
    // Spark may share one exchange of random rows among several filters, so that they agree.
    boolean mayThin = stack.sparksLimit() != null || stack.child().deterministic();
    if (topK != null
        && mayThin
        && topK.stage() == 0
        && fused.last().partitionKeys().stream()
            .allMatch(key -> StorageType.isPlainKey(key.dataType()))) {
      input =
          new MullionTopK(
              Scala.seq(fused.groupKeys()), Scala.seq(fused.last().order()), topK.limit(), input);
    }
    List<Attribute> available =
        Stream.concat(columns.stream(), fused.definitions().stream().map(Alias::toAttribute))
            .toList();
    MullionWindow window = MullionWindow.of(fused, only(available, neededAbove), topK, input);
    built.add(window);
    return compute(window, whole.last().projections());
  }

  /** Our exchange can replace a user's repartition only if the window reads it directly. */
  private static LogicalPlan withoutReordering(LogicalPlan input) {
    boolean reorders =
        input instanceof Project project
            && project.outputSet().equals(project.child().outputSet())
            && unwrap(project.child()) instanceof RepartitionByExpression;
    return reorders ? input.children().head() : input;
  }

  static LogicalPlan unwrap(LogicalPlan node) {
    return node instanceof LogicalQueryStage stage ? stage.logicalPlan() : node;
  }

  /** Spark's generated code computes the columns that no later window of the operator reads. */
  private static SparkPlan compute(SparkPlan input, List<Alias> projections) {
    if (projections.isEmpty()) {
      return input;
    }
    int ready = 1;
    while (ready < projections.size()
        && projections.get(ready).references().subsetOf(input.outputSet())) {
      ready++;
    }
    List<NamedExpression> columns = new ArrayList<>(Scala.<Attribute>list(input.output()));
    columns.addAll(projections.subList(0, ready));
    return compute(
        new ProjectExec(Scala.seq(columns), input), projections.subList(ready, projections.size()));
  }

  private static SparkPlan project(SparkPlan input, List<? extends NamedExpression> columns) {
    return Scala.<Attribute>list(input.output()).equals(columns)
        ? input
        : new ProjectExec(Scala.seq(columns), input);
  }

  private static List<Attribute> only(List<Attribute> columns, Set<ExprId> wanted) {
    Set<ExprId> left = new HashSet<>(wanted);
    return columns.stream().filter(column -> left.remove(column.exprId())).toList();
  }

  /** The columns that the expressions read. */
  private static Set<ExprId> ids(List<? extends NamedExpression> expressions) {
    return expressions.stream()
        .flatMap(e -> Scala.<Attribute>list(((Expression) e).references()).stream())
        .map(Attribute::exprId)
        .collect(Collectors.toSet());
  }
}
