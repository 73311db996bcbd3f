package dev.mullion.exec.node;

import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;

/**
 * Canonicalizes an operator's expressions, with each column known by its position. Spark would not
 * number the columns that the operator defines and reads itself, so equal plans would differ.
 */
public final class Numbering {
  private final UnaryOperator<Expression> number;

  public Numbering(List<Attribute> columns) {
    number = Shims.numbering(columns);
  }

  @SuppressWarnings("unchecked")
  public <T extends Expression> scala.collection.immutable.List<T> expressions(
      scala.collection.Seq<T> all) {
    return Scala.seq(Scala.<T>list(all).stream().map(one -> (T) number.apply(one)).toList());
  }

  public scala.collection.immutable.List<Alias> definitions(scala.collection.Seq<Alias> all) {
    return Scala.seq(
        Scala.<Alias>list(all).stream()
            .map(d ->
                Shims.alias(
                    number.apply(d.child()),
                    "",
                    ((Attribute) number.apply(d.toAttribute())).exprId()))
            .toList());
  }
}
