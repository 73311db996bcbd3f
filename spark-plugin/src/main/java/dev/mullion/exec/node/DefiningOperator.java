package dev.mullion.exec.node;

import dev.mullion.rules.compat.Scala;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.SparkPlan;

/** A batch operator that computes further columns from those that it has, and gives some of all. */
public abstract class DefiningOperator extends UnaryPlan implements BatchOperator {
  /** Each may read those before it. */
  protected final scala.collection.Seq<Alias> definitions;

  protected final scala.collection.Seq<Attribute> output;

  protected DefiningOperator(
      scala.collection.Seq<Alias> definitions,
      scala.collection.Seq<Attribute> output,
      SparkPlan child) {
    super(child);
    this.definitions = definitions;
    this.output = output;
  }

  /** The columns that it has before any definition. */
  protected abstract List<Attribute> given();

  protected abstract SparkPlan defining(
      scala.collection.Seq<Alias> newDefinitions, scala.collection.Seq<Attribute> newOutput);

  protected List<Attribute> channels() {
    return Stream.concat(
            given().stream(), Scala.<Alias>list(definitions).stream().map(Alias::toAttribute))
        .toList();
  }

  protected SparkPlan tagged(SparkPlan copy) {
    copy.copyTagsFrom(this);
    return copy;
  }

  @Override
  public SparkPlan projecting(List<NamedExpression> columns) {
    List<Alias> all = Scala.list(definitions);
    columns.stream().filter(Alias.class::isInstance).map(Alias.class::cast).forEach(all::add);
    return tagged(
        defining(
            Scala.seq(all),
            Scala.seq(columns.stream().map(NamedExpression::toAttribute).toList())));
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return output.toList();
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(
        Scala.<Expression>seq(
            channels().stream().filter(column -> !child().outputSet().contains(column)).toList()));
  }

  protected String describeDefinitions() {
    return definitions.isEmpty() ? "" : definitions.mkString(" [", ", ", "]");
  }
}
