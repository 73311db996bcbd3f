package dev.mullion.exec.plan;

import dev.mullion.exec.report.Decisions;
import dev.mullion.exec.shuffle.MullionExchange;
import dev.mullion.exec.shuffle.Shortcut;
import dev.mullion.exec.split.Repeatability;
import dev.mullion.exec.split.Skew;
import dev.mullion.exec.totals.TotalsQuery;
import dev.mullion.exec.window.MullionWindow;
import dev.mullion.exec.window.WrittenTag;
import dev.mullion.rules.Rewrite;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.stack.WindowStack;
import dev.mullion.rules.stack.WindowStage;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;
import org.apache.spark.sql.execution.exchange.ValidateRequirements;
import org.jspecify.annotations.Nullable;

/**
 * Spares the rows of an unordered window their shuffle, where nothing above can tell. It takes two
 * plannings of adaptive execution. The first gives the window's exchange a {@link TotalsQuery}, to
 * try in place of its map stage. If that has found the totals, the next puts a lookup in the place
 * of the window and the exchange. Otherwise both run as usual.
 */
final class LookUpTotals {
  /** The second scan pays if it reads no more than this share of a row. */
  private static final double MAX_SHARE_READ_TWICE = 0.5;

  private SparkPlan plan;

  private LookUpTotals(SparkPlan plan) {
    this.plan = plan;
  }

  static SparkPlan whereUnseen(SparkPlan plan) {
    LookUpTotals rule = new LookUpTotals(plan);
    if (!Settings.disabledRewrites(plan.conf()).contains(Rewrite.LOOKED_UP_TOTALS)) {
      rule.visit(plan, ParentRequirements.NONE, false);
    }
    return rule.plan;
  }

  /** {@code merged} says that an operator above takes the rows from all the tasks. */
  private void visit(SparkPlan node, ParentRequirements readers, boolean merged) {
    if (node instanceof MullionWindow window
        && window.windows().stages().size() == 1
        && isUnseen(window, readers)) {
      if (window.child() instanceof MullionExchange exchange) {
        offer(window, exchange, merged);
      } else if (window.child() instanceof ShuffleQueryStageExec stage) {
        use(window, (SparkPlan) stage.shuffle(), merged);
      }
    }
    ParentRequirements beneath = readers.beneath(node);
    boolean merges =
        merged || node instanceof ShuffleExchangeLike || node instanceof TakeOrderedAndProjectExec;
    Scala.<SparkPlan>list(node.children()).forEach(child -> visit(child, beneath, merges));
  }

  private static boolean isUnseen(MullionWindow window, ParentRequirements readers) {
    return readers.cannotTellTasksOf(window)
        && !readers.sortPartitions()
        && !readers.broadcast()
        && !window.hasTopK()
        && (window.delivery() == MullionWindow.Delivery.BY_PARTITION
            || window.delivery() == MullionWindow.Delivery.MAY_SPLIT);
  }

  private void offer(MullionWindow window, MullionExchange exchange, boolean merged) {
    WindowStage totals = window.windows().last();
    SparkPlan input = exchange.child();
    LogicalPlan logical = Scala.orNull(window.logicalLink());
    if (logical == null
        || exchange.getTagValue(Shortcut.TAG).isDefined()
        || Skew.exchange(exchange) == null
        || !TotalsQuery.canReplace(totals, Settings.of(window.conf()).strictFloat())
        || !FoldScanInput.isCheapToRead(input)
        || Repeatability.of(input) != Repeatability.SAME_ORDER
        || input.exists(node -> node.subqueries().nonEmpty())
        || !pays(window, totals)
        || isShared(exchange)) {
      return;
    }
    WindowStack stack = WindowStack.at(logical, WindowStrategy::unwrap);
    TotalsQuery query =
        stack == null
            ? null
            : new TotalsQuery(
                totals, stack.child(), input, WrittenTag.isWrittenUnpartitioned(logical));
    if (query != null && replaced(window, query, merged) != null) {
      exchange.setTagValue(Shortcut.TAG, query);
    }
  }

  /** Without a key, the window would take all rows through one task or split them. */
  private static boolean pays(MullionWindow window, WindowStage totals) {
    return window.isGlobal()
        || width(Scala.list(AttributeSet.apply(Scala.<Expression>seq(totals.calls()))))
            <= MAX_SHARE_READ_TWICE * width(Scala.list(window.child().output()));
  }

  private static int width(List<Attribute> columns) {
    return columns.stream().mapToInt(column -> column.dataType().defaultSize()).sum();
  }

  /** Another window would need the shuffle all the same. */
  @SuppressWarnings("ReferenceEquality")
  private boolean isShared(MullionExchange exchange) {
    return plan.exists(
        node -> node != exchange && node instanceof MullionExchange && node.sameResult(exchange));
  }

  private void use(MullionWindow window, SparkPlan exchange, boolean merged) {
    if (Scala.orNull(exchange.getTagValue(Shortcut.TAG)) instanceof TotalsQuery query
        && query.answers(window.windows().last())) {
      SparkPlan lookedUp = replaced(window, query, merged);
      if (lookedUp != null && query.isFirstUse()) {
        Decisions.rewritten(window.describeWindows(), "totals looked up, with no shuffle");
      }
      plan = Objects.requireNonNullElse(lookedUp, plan);
    }
  }

  /** Null if the query's reader could see its tasks, or an operator needs the window's. */
  @SuppressWarnings("ReferenceEquality") // An equal window may stand beneath other operators.
  private @Nullable SparkPlan replaced(MullionWindow window, TotalsQuery query, boolean merged) {
    SparkPlan lookup =
        Plans.inPlaceOf(
            window, query.lookUp(window.windows().last().calls(), Scala.list(window.output())));
    SparkPlan tried = Plans.transformUp(plan, node -> node == window ? lookup : node);
    return (merged || query.isWritten()) && ValidateRequirements.validate(tried) ? tried : null;
  }
}
