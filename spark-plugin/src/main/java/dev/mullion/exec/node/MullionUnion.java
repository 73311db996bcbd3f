package dev.mullion.exec.node;

import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.jspecify.annotations.Nullable;

/** A union that hands on its children's batches. Spark's may generate code, which makes rows. */
public final class MullionUnion extends SparkPlan implements MullionPlan {
  private final scala.collection.immutable.List<SparkPlan> children;

  public MullionUnion(scala.collection.Seq<SparkPlan> children) {
    this.children = children.toList();
  }

  @Override
  public List<Object> fields() {
    return List.of(children);
  }

  @Override
  public scala.collection.immutable.List<SparkPlan> children() {
    return children;
  }

  // One of these two overrides Spark's method, depending on the Scala version.
  @SuppressWarnings("MissingOverride")
  public SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> newChildren) {
    return new MullionUnion(newChildren);
  }

  @SuppressWarnings("MissingOverride")
  public SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> newChildren) {
    return new MullionUnion(newChildren);
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return new UnionExec(children).output().toList();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return sparkContext()
        .union(
            Scala.seq(Scala.<SparkPlan>list(children).stream().map(SparkPlan::execute).toList()),
            Scala.tag(InternalRow.class));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return hasFieldsOf(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
