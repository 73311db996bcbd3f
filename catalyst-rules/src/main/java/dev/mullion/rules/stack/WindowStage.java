package dev.mullion.rules.stack;

import dev.mullion.rules.compat.Scala;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowSpecDefinition;

/**
 * The calls of one window, and the columns computed from them before the next.
 *
 * @param calls each an alias of a {@link WindowExpression} over the same keys and order
 */
public record WindowStage(List<Alias> calls, List<Alias> projections) {
  public List<Expression> partitionKeys() {
    return Scala.list(spec().partitionSpec());
  }

  public List<SortOrder> order() {
    return Scala.list(spec().orderSpec());
  }

  private WindowSpecDefinition spec() {
    return ((WindowExpression) calls.get(0).child()).windowSpec();
  }

  public List<WindowExpression> windowExpressions() {
    return calls.stream().map(call -> (WindowExpression) call.child()).toList();
  }

  /** The calls, then the projections. */
  public List<Alias> definitions() {
    return Stream.concat(calls.stream(), projections.stream()).toList();
  }

  /** The partition keys, canonicalized. */
  Set<Expression> keySet() {
    return canonical(partitionKeys());
  }

  static Set<Expression> canonical(List<? extends Expression> expressions) {
    return expressions.stream()
        .map(Expression::canonicalized)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  boolean hasSameWindow(WindowStage other) {
    return keySet().equals(other.keySet())
        && List.copyOf(canonical(order())).equals(List.copyOf(canonical(other.order())));
  }

  /** Whether any definition reads one of {@code other}'s. */
  boolean reads(WindowStage other) {
    Set<ExprId> defined =
        other.definitions().stream().map(Alias::exprId).collect(Collectors.toSet());
    return definitions().stream()
        .flatMap(d -> Scala.<Attribute>list(d.references()).stream())
        .anyMatch(a -> defined.contains(a.exprId()));
  }
}
