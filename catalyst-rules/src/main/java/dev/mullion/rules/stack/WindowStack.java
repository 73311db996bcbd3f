package dev.mullion.rules.stack;

import dev.mullion.kernels.function.Ranking;
import dev.mullion.kernels.topk.RankLimit;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.kernel.Kernels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WindowGroupLimit;
import org.jspecify.annotations.Nullable;
import scala.Option;

/**
 * Consecutive windows and the projections between them, as one list of definitions over the columns
 * of {@code child}. A renamed column, or an expression that is computed again, is replaced by the
 * column that it equals, so that equal keys look equal.
 */
public final class WindowStack {
  private final List<WindowStage> stages = new ArrayList<>();
  private final Map<ExprId, Attribute> equalColumns = new HashMap<>();
  private final Map<Expression, Attribute> computed = new HashMap<>();
  private final Map<Expression, Attribute> calls = new HashMap<>();
  private final LogicalPlan child;
  private final LogicalPlan source;
  private @Nullable WindowGroupLimit sparksLimit;
  private final UnaryOperator<LogicalPlan> unwrap;

  private WindowStack(LogicalPlan child, UnaryOperator<LogicalPlan> unwrap) {
    this.child = child;
    this.source = unwrap.apply(child);
    this.unwrap = unwrap;
  }

  /**
   * The stack that ends at {@code top}, or null if there is none.
   *
   * @param unwrap gives the plan that a finished query stage stands for
   */
  public static @Nullable WindowStack at(LogicalPlan top, UnaryOperator<LogicalPlan> unwrap) {
    List<LogicalPlan> nodes = new ArrayList<>();
    int depth = 0;
    for (LogicalPlan node = top; joinsStack(node); node = node.children().head()) {
      nodes.add(node);
      depth = node instanceof Project ? depth : nodes.size();
    }
    if (nodes.stream().noneMatch(node -> node instanceof Window)) {
      return null;
    }
    LogicalPlan child = nodes.get(depth - 1).children().head();
    WindowStack stack = new WindowStack(child, unwrap);
    stack.noteChildColumns();
    for (int i = depth - 1; i >= 0; i--) {
      if (nodes.get(i) instanceof Window window) {
        stack.add(window);
        stack.sparksLimit = window.child() instanceof WindowGroupLimit limit ? limit : null;
      } else if (nodes.get(i) instanceof Project project) {
        aliases(project.projectList())
            .forEach(alias -> stack.project(alias, stack.resolve(alias.child())));
      }
    }
    return stack;
  }

  // Spark's own top-K node only drops rows that the filter above drops too, so it is passed over.
  private static boolean joinsStack(LogicalPlan node) {
    if (node instanceof Project project) {
      return !(project.child() instanceof WindowGroupLimit)
          && aliases(project.projectList()).stream()
              .allMatch(a -> a.deterministic() && Declines.canCarry(a.dataType()));
    }
    return node instanceof Window window
        ? Declines.reason(window) == null
        : node instanceof WindowGroupLimit limit && !(limit.child() instanceof WindowGroupLimit);
  }

  private static List<Alias> aliases(scala.collection.Iterable<NamedExpression> columns) {
    return Scala.<NamedExpression>list(columns).stream()
        .filter(Alias.class::isInstance)
        .map(Alias.class::cast)
        .toList();
  }

  public LogicalPlan child() {
    return child;
  }

  /** The child, or the plan that it stands for. */
  LogicalPlan source() {
    return source;
  }

  /** The first node beneath the stack that does more than project and filter. */
  LogicalPlan origin() {
    LogicalPlan node = source;
    while (node instanceof Project || node instanceof Filter) {
      node = unwrap.apply(node.children().head());
    }
    return node;
  }

  /** The top-K that Spark has found for the top window, if any. */
  public @Nullable RankLimit sparksLimit() {
    Ranking.Kind kind =
        sparksLimit == null ? null : Kernels.rankingKind(sparksLimit.rankLikeFunction());
    return sparksLimit == null || kind == null ? null : new RankLimit(kind, sparksLimit.limit());
  }

  /** From the bottom of the stack to its top. */
  List<WindowStage> stages() {
    return stages;
  }

  /** The expression, in terms of the child's columns and the stack's definitions. */
  public Expression resolve(Expression expression) {
    return Scala.transformUp(
        expression,
        e ->
            e instanceof Attribute column ? equalColumns.getOrDefault(column.exprId(), column) : e);
  }

  private void noteChildColumns() {
    if (source instanceof Project project) {
      for (Alias alias : aliases(project.projectList())) {
        if (alias.child() instanceof Attribute column && project.outputSet().contains(column)) {
          equalColumns.put(alias.exprId(), column);
        } else {
          isNew(alias, alias.child(), computed);
        }
      }
    }
  }

  /** Records that {@code alias} equals an earlier column, or else what it computes. */
  private boolean isNew(Alias alias, Expression value, Map<Expression, Attribute> known) {
    // Not canonicalized as a whole, which would equate floating sums that are grouped differently.
    Expression unnamed =
        Scala.transformUp(value, e -> e instanceof Attribute ? e.canonicalized() : e);
    Attribute earlier =
        value.deterministic() ? known.putIfAbsent(unnamed, alias.toAttribute()) : null;
    if (earlier != null && earlier.dataType().equals(alias.dataType())) {
      equalColumns.put(alias.exprId(), earlier);
      return false;
    }
    return true;
  }

  private void project(Alias alias, Expression value) {
    if (value instanceof Attribute column) {
      equalColumns.put(alias.exprId(), column);
    } else if (isNew(alias, value, computed)) {
      stages
          .get(stages.size() - 1)
          .projections()
          .add((Alias) alias.withNewChildren(Scala.seq(List.of(value))));
    }
  }

  private void add(Window window) {
    List<Expression> keys = distinct(Scala.list(window.partitionSpec()));
    keys.removeIf(Expression::foldable);
    List<SortOrder> order = distinct(Scala.list(window.orderSpec()));
    // An optimizer rule may have wrapped a call, as in make_decimal(sum(unscaled(x)) OVER w).
    List<Alias> found = new ArrayList<>();
    Map<Alias, Expression> wrappers = new LinkedHashMap<>();
    for (Alias column : aliases(window.windowExpressions())) {
      wrappers.put(
          column,
          Scala.transformUp(
              resolve(column.child()),
              e -> {
                if (!(e instanceof WindowExpression call)) {
                  return e;
                }
                WindowSpecDefinition spec =
                    new WindowSpecDefinition(
                        Scala.seq(keys), Scala.seq(order), call.windowSpec().frameSpecification());
                WindowExpression bare = new WindowExpression(call.windowFunction(), spec);
                Alias named =
                    column.child() instanceof WindowExpression
                        ? (Alias) column.withNewChildren(Scala.seq(List.of(bare)))
                        : Shims.alias(bare, column.name(), NamedExpression.newExprId());
                found.add(named);
                return named.toAttribute();
              }));
    }
    addCalls(found, !(window.child() instanceof WindowGroupLimit));
    wrappers.forEach((column, value) -> {
      if (!(column.child() instanceof WindowExpression)) {
        project(column, resolve(value));
      }
    });
  }

  /**
   * {@code mayJoin} is false for calls that must not see all the rows that the stage below does.
   */
  private void addCalls(List<Alias> found, boolean mayJoin) {
    WindowStage window = new WindowStage(found, List.of());
    WindowStage below = stages.isEmpty() ? null : stages.get(stages.size() - 1);
    boolean sameWindow = below != null && below.hasSameWindow(window);
    if (!sameWindow) {
      // After another sort, ties may be in another order, and an equal call give another result.
      calls.clear();
    }
    List<Alias> fresh = found.stream().filter(call -> isNew(call, call.child(), calls)).toList();
    if (below != null
        && mayJoin
        && sameWindow
        && below.partitionKeys().equals(window.partitionKeys())
        && !window.reads(below)) {
      below.calls().addAll(fresh);
    } else if (!fresh.isEmpty()) {
      stages.add(new WindowStage(new ArrayList<>(fresh), new ArrayList<>()));
    }
  }

  @SuppressWarnings("unchecked")
  private <T extends Expression> List<T> distinct(List<T> expressions) {
    Set<Expression> seen = new HashSet<>();
    return expressions.stream()
        .map(e -> (T) resolve(e))
        .filter(e -> seen.add(e.canonicalized()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** A column of the original plan, as the stack computes it. */
  public NamedExpression column(Attribute original) {
    Attribute equal = equalColumns.get(original.exprId());
    return equal == null
        ? original
        : new Alias(
            equal,
            original.name(),
            original.exprId(),
            original.qualifier(),
            Option.apply(original.metadata()),
            Scala.seq(List.of()));
  }
}
