package dev.mullion.exec.window;

import dev.mullion.exec.compat.Lazy;
import dev.mullion.exec.node.UnaryPlan;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import java.util.function.Predicate;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.exchange.Exchange;

/**
 * The root of a query that ends in a window which may split. Rows that are collected do not show
 * which task gave them. Any other reader of the root, such as an RDD, a checkpoint or a cache, sees
 * the tasks, so it gets each key whole.
 */
public final class MullionResult extends UnaryPlan {
  private final Lazy<SparkPlan> unsplit = new Lazy<>();

  public MullionResult(SparkPlan child) {
    super(child);
  }

  /** The plan, made safe for any reader. */
  public static SparkPlan above(SparkPlan plan) {
    SparkPlan whole = withWholeKeys(plan, window -> true);
    if (whole.fastEquals(plan)) {
      return plan;
    }
    return plan.supportsColumnar() ? whole : new MullionResult(plan);
  }

  private static SparkPlan withWholeKeys(SparkPlan node, Predicate<MullionWindow> maySplit) {
    if (node instanceof Exchange
        || node instanceof TakeOrderedAndProjectExec
        || node instanceof MullionResult
        || node.children().isEmpty()) {
      return node;
    } else if (node instanceof MullionWindow window
        && window.delivery() == MullionWindow.Delivery.MAY_SPLIT) {
      return window.logicalLink().exists(WrittenTag::isWritten) || !maySplit.test(window)
          ? node
          : window.keepingKeysWhole();
    }
    return node.withNewChildren(
        Scala.seq(
            Scala.<SparkPlan>list(node.children()).stream()
                .map(child -> withWholeKeys(child, maySplit))
                .toList()));
  }

  @Override
  public List<Object> fields() {
    return List.of(child());
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionResult(newChild);
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return child().output().toList();
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return child().outputOrdering().toList();
  }

  /**
   * Partition pruning plans a copy of a broadcast's input as a query, and must find the two equal.
   */
  @Override
  public SparkPlan doCanonicalize() {
    return child().canonicalized();
  }

  @Override
  public InternalRow[] executeCollect() {
    return child().executeCollect();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    // A copied node takes the session that is active as it is made.
    return unsplit
        .get(
            () -> session().withActive(() -> withWholeKeys(child(), MullionWindow::mayHaveHotKeys)))
        .execute();
  }
}
