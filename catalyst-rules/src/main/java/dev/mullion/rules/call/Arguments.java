package dev.mullion.rules.call;

import dev.mullion.rules.compat.Refusal;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedArgumentExpression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.jspecify.annotations.Nullable;

/** What a query passes to one of Mullion's functions: values with a type, given by position. */
public record Arguments(
    String function, List<Expression> values, UnaryOperator<LogicalPlan> optimizer) {
  public Arguments {
    if (values.stream().anyMatch(NamedArgumentExpression.class::isInstance)) {
      throw Refusal.ofNamedArguments(function);
    } else if (!values.stream().allMatch(Expression::resolved)) {
      throw Refusal.ofCall(function, function + " takes no lambda function");
    }
  }

  /** Refuses the arguments for their number or their types. */
  public RuntimeException mismatch(String wanted) {
    String given = values.stream().map(a -> a.dataType().sql()).collect(Collectors.joining(", "));
    return Refusal.ofCall(function, function + " takes " + wanted + ", not (" + given + ")");
  }

  /** Refuses the value of one argument. */
  RuntimeException invalid(int index, String parameter, String wanted) {
    return Refusal.ofCall(
        function,
        "The %s of %s must be %s, not %s"
            .formatted(parameter, function, wanted, values.get(index).sql()));
  }

  /** The value of an argument in Catalyst's internal form, or null if it is not a constant. */
  @Nullable Object constant(int index, String parameter) {
    Expression argument = values.get(index);
    if (argument.references().nonEmpty() || argument.exists(e -> e instanceof PlanExpression)) {
      return null;
    }
    try {
      Expression folded = argument instanceof Literal ? argument : optimize(argument);
      return folded.foldable() ? folded.eval(null) : null;
    } catch (Exception e) {
      throw Refusal.ofCall(
          function,
          "The %s of %s, %s, cannot be computed: %s"
              .formatted(parameter, function, argument.sql(), e.getMessage()),
          e);
    }
  }

  /** Calls such as nullif have no value until they are optimized. */
  private Expression optimize(Expression value) {
    Alias column = Shims.alias(value, "constant", NamedExpression.newExprId());
    Project query = new Project(Scala.seq(List.of(column)), new OneRowRelation());
    return optimizer.apply(query) instanceof Project folded
            && folded.projectList().head() instanceof Alias result
        ? result.child()
        : value;
  }
}
