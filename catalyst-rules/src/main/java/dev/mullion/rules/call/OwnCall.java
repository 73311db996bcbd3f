package dev.mullion.rules.call;

import dev.mullion.rules.compat.CaseClass;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** A call of one of the functions that Mullion adds. */
public interface OwnCall extends CaseClass, Serializable {
  scala.collection.immutable.List<Expression> children();

  Aggregation aggregation();

  @Override
  default List<Object> fields() {
    return List.of(children(), aggregation());
  }
}
