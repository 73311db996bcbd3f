package dev.mullion.compare;

import static java.util.stream.Collectors.joining;

import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CumeDist;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NthValue;
import org.apache.spark.sql.catalyst.expressions.RankLike;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AnyValue;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.plans.logical.GlobalLimit;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Sample;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.catalyst.plans.logical.WithCTE;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.CommandExecutionMode;

/** Finds the reasons why a query has more than one right answer. */
final class OpenAnswer {
  private final SparkSession spark;
  private final Set<String> reasons = new LinkedHashSet<>();

  private OpenAnswer(SparkSession spark) {
    this.spark = spark;
  }

  /** Runs one aggregation for each window that could show the order of tied rows. */
  static List<String> reasons(SparkSession spark, LogicalPlan analyzed) {
    OpenAnswer search = new OpenAnswer(spark);
    search.visit(analyzed, UnaryOperator.identity());

    return List.copyOf(search.reasons);
  }

  /** {@code scope} wraps a plan in the WITH clauses that it may refer to. */
  private void visit(LogicalPlan plan, UnaryOperator<LogicalPlan> scope) {
    if (plan instanceof Window window && seesTies(window) && hasTies(window, scope)) {
      reasons.add(describe(window));
    }
    if (plan.expressions().exists(e -> !e.deterministic() || e.exists(OpenAnswer::readsClock))) {
      reasons.add("the query calls a function, such as rand() or now(), that varies by run");
    }
    if (plan instanceof Sample) {
      reasons.add("TABLESAMPLE may pick other rows in each run");
    }
    if (plan instanceof GlobalLimit && !scope.apply(plan).exists(Sort.class::isInstance)) {
      reasons.add("a LIMIT without ORDER BY may keep any rows");
    }
    UnaryOperator<LogicalPlan> inner =
        plan instanceof WithCTE with ? p -> scope.apply(new WithCTE(p, with.cteDefs())) : scope;
    Scala.list(plan.children()).forEach(child -> visit(child, inner));
    for (LogicalPlan subquery : Scala.list(plan.subqueries())) {
      // A correlated subquery cannot run on its own.
      if (!subquery.containsPattern(TreePattern.OUTER_REFERENCE())) {
        visit(subquery, inner);
      }
    }
  }

  /** The date is left out, since both runs nearly always see the same. */
  private static boolean readsClock(Expression function) {
    return List.of("now", "current_timestamp", "localtimestamp", "current_time")
        .contains(function.prettyName());
  }

  private static boolean seesTies(Window window) {
    return Scala.list(window.windowExpressions()).stream()
        .anyMatch(column ->
            ((Expression) column)
                .exists(part -> part instanceof WindowExpression call && seesTies(call)));
  }

  private static boolean seesTies(WindowExpression call) {
    Expression function = call.windowFunction();
    if (function instanceof RankLike || function instanceof CumeDist) {
      return false;
    }
    boolean countsRows =
        call.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
            && frame.frameType() instanceof RowFrame$
            && !frame.isUnbounded();
    return countsRows || function.exists(OpenAnswer::readsInOrder);
  }

  private static boolean readsInOrder(Expression function) {
    return function instanceof First
        || function instanceof Last
        || function instanceof AnyValue
        || function instanceof MaxMinBy
        || function instanceof NthValue
        || function instanceof CollectList
        || function instanceof CollectSet;
  }

  private boolean hasTies(Window window, UnaryOperator<LogicalPlan> scope) {
    List<Expression> keys = new ArrayList<>(Scala.list(window.partitionSpec()));
    keys.addAll(Scala.list(window.orderSpec()));
    // The analyzer has already moved every computed key into a column below the window.
    List<Attribute> columns =
        keys.stream().flatMap(key -> Scala.list(key.references()).stream()).distinct().toList();
    String names = IntStream.range(0, columns.size()).mapToObj(i -> "k" + i).collect(joining(","));
    // Parsed, since the constructor of Aggregate differs between Spark lines.
    String sql =
        columns.isEmpty()
            ? "SELECT 1 FROM input HAVING count(*) > 1"
            : "SELECT 1 FROM input t(%s) GROUP BY %1$s HAVING count(*) > 1".formatted(names);
    LogicalPlan input = new Project(Scala.<NamedExpression>seq(columns), window.child());
    LogicalPlan ties = replaceLeaf(QueryFile.parse(spark, sql), scope.apply(input));
    return spark
            .sessionState()
            .executePlan(ties, CommandExecutionMode.SKIP())
            .executedPlan()
            .executeTake(1)
            .length
        > 0;
  }

  private static LogicalPlan replaceLeaf(LogicalPlan plan, LogicalPlan leaf) {
    return plan.children().isEmpty()
        ? leaf
        : plan.withNewChildren(Scala.seq(List.of(replaceLeaf(plan.children().head(), leaf))));
  }

  private static String describe(Window window) {
    String partition =
        Scala.list(window.partitionSpec()).stream()
            .map(key -> written(key, window))
            .collect(joining(", "));
    String order =
        Scala.list(window.orderSpec()).stream()
            .map(key -> written(key, window))
            .collect(joining(", "));
    String within = partition.isEmpty() ? "" : " within PARTITION BY " + partition;
    return order.isEmpty()
        ? "a window reads its rows in order" + within + ", but has no ORDER BY"
        : "rows tie on ORDER BY " + order + within + "; add a unique column to that ORDER BY";
  }

  /** A key as the user wrote it, in place of the column that the analyzer moved it to. */
  private static String written(Expression key, LogicalPlan plan) {
    if (key instanceof SortOrder order) {
      return written(order.child(), plan) + (order.isAscending() ? "" : " DESC");
    }
    if (key instanceof Attribute column && column.name().startsWith("_w")) {
      for (Expression defined : Scala.list(plan.expressions())) {
        if (defined instanceof Alias alias && alias.exprId().equals(column.exprId())) {
          return written(alias.child(), plan);
        }
      }
      if (!plan.children().isEmpty()) {
        return written(key, plan.children().head());
      }
    }
    return key instanceof Attribute named ? named.name() : key.sql();
  }
}
