package dev.mullion.rules.compat;

import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;

/** Binds expressions to a row. Java cannot name the parameter type of Catalyst's own binder. */
public final class Fields {
  private Fields() {}

  /** Makes expressions read {@code fields} from the row, where they start at {@code first}. */
  public static UnaryOperator<Expression> binder(List<Attribute> fields, int first) {
    List<ExprId> ids = fields.stream().map(Attribute::exprId).toList();
    return expression ->
        Scala.transformUp(
            expression,
            e -> {
              if (!(e instanceof Attribute field)) {
                return e;
              }
              int index = ids.indexOf(field.exprId());
              return new BoundReference(
                  first + index, field.dataType(), fields.get(index).nullable());
            });
  }

  /** The function, reading argument i from field i of the row. */
  public static Expression onRow(Expression function) {
    List<Expression> arguments = Scala.list(function.children());
    return function.withNewChildren(
        Scala.seq(
            IntStream.range(0, arguments.size())
                .mapToObj(i -> new BoundReference(i, arguments.get(i).dataType(), true))
                .toList()));
  }
}
