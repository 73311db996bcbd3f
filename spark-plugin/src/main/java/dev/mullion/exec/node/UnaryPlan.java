package dev.mullion.exec.node;

import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnaryExecNode;
import org.jspecify.annotations.Nullable;

/** A node with one child, which by default it neither repartitions nor reorders. */
public abstract class UnaryPlan extends SparkPlan implements UnaryExecNode, MullionPlan {
  private final SparkPlan child;

  protected UnaryPlan(SparkPlan child) {
    this.child = child;
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public scala.collection.immutable.List<SparkPlan> children() {
    return Scala.seq(List.of(child));
  }

  @Override
  public abstract SparkPlan withNewChildInternal(SparkPlan newChild);

  // One of these two overrides Spark's method, depending on the Scala version.
  @SuppressWarnings("MissingOverride")
  public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> children) {
    return withNewChildInternal(children.head());
  }

  @SuppressWarnings("MissingOverride")
  public SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children) {
    return withNewChildInternal(children.head());
  }

  /** The child's, unless a key is dropped. Spark could take the key for another table's column. */
  @Override
  public Partitioning outputPartitioning() {
    return new ProjectExec(Scala.<NamedExpression>seq(Scala.<Attribute>list(output())), child)
        .outputPartitioning();
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return hasFieldsOf(other);
  }

  @Override
  public final int hashCode() {
    return super.hashCode();
  }
}
