package dev.mullion.exec.plan;

import dev.mullion.exec.aggregate.MullionAggregate;
import dev.mullion.exec.aggregate.MullionCombine;
import dev.mullion.exec.report.Decisions;
import dev.mullion.kernels.group.GroupProgram;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.group.AggregateLevel;
import dev.mullion.rules.group.AggregatePlan;
import dev.mullion.rules.group.AggregateScope;
import dev.mullion.rules.group.GroupingSets;
import dev.mullion.rules.group.SharedExchange;
import dev.mullion.rules.group.Unsupported;
import java.nio.ByteOrder;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.Expand;
import org.apache.spark.sql.catalyst.plans.logical.Filter;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SparkStrategy;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** Plans a GROUP BY that stands beside a window, or that does a window's work. */
final class AggregateStrategy extends SparkStrategy {
  @Override
  public scala.collection.immutable.List<SparkPlan> apply(LogicalPlan plan) {
    SparkPlan planned = plan instanceof Aggregate aggregate ? plan(aggregate, SQLConf.get()) : null;
    return Scala.seq(planned == null ? List.of() : List.of(planned));
  }

  private @Nullable SparkPlan plan(Aggregate aggregate, SQLConf conf) {
    Settings settings = Settings.of(conf);
    if (!settings.enabled()
        || !ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)
        || AggregateScope.reason(aggregate, Settings.disabledRewrites(conf), WindowStrategy::unwrap)
            == null) {
      return null;
    }
    String description = "GROUP BY " + aggregate.groupingExpressions().mkString(", ");
    boolean reports = Decisions.isFirstReport(aggregate);
    AggregatePlan plan;
    try {
      plan = AggregatePlan.of(aggregate, settings.strictFloat());
    } catch (Unsupported e) {
      if (reports) {
        Decisions.declinedAggregate(description, e.reason());
      }
      return null;
    }
    AggregateLevel first = plan.levels().get(0);
    MullionAggregate top = MullionAggregate.of(first, combine(first, aggregate.child()));
    for (AggregateLevel level : plan.levels().subList(1, plan.levels().size())) {
      top =
          MullionAggregate.of(
              level,
              MullionCombine.of(level.program(), new ProjectExec(Scala.seq(level.input()), top)));
    }
    if (reports) {
      Decisions.rewritten(description, top.describeKernels());
    }
    // Few groups are few rows only if they are combined.
    GroupProgram last = plan.levels().get(plan.levels().size() - 1).program();
    boolean shares = last.combines() && last.minCombinedRows() == 1;
    return new ProjectExec(
        Scala.seq(plan.columns()), top.sharing(shares ? SharedExchange.keys(aggregate).size() : 0));
  }

  private SparkPlan combine(AggregateLevel level, LogicalPlan input) {
    GroupingSets sets = input instanceof Expand expand ? GroupingSets.of(level, expand) : null;
    if (sets == null) {
      return MullionCombine.of(level.program(), project(level.input(), input));
    }
    return new MullionCombine(
        level.program(),
        Scala.seq(sets.keysOfEachSet()),
        Scala.seq(level.output().subList(0, level.program().keys())),
        project(sets.input(), input.children().head()));
  }

  /**
   * A logical projection, so that Spark prunes a scan's columns for it. Above a cache it is
   * physical: adaptive execution would not find the cache's stage under a node that the query
   * lacks, and would plan again for ever.
   */
  private SparkPlan project(List<NamedExpression> columns, LogicalPlan input) {
    return scansCache(input)
        ? new ProjectExec(Scala.seq(columns), planLater(input))
        : planLater(new Project(Scala.seq(columns), input));
  }

  private static boolean scansCache(LogicalPlan node) {
    return (node instanceof Project || node instanceof Filter)
        ? scansCache(node.children().head())
        : node instanceof InMemoryRelation;
  }
}
