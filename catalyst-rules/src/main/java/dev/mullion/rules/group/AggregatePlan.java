package dev.mullion.rules.group;

import dev.mullion.kernels.group.CheckedSum;
import dev.mullion.kernels.group.ChosenRow;
import dev.mullion.kernels.group.GroupFunction;
import dev.mullion.kernels.group.KernelOfGroups;
import dev.mullion.rules.call.GroupCall;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.type.StorageType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.optimizer.NormalizeFloatingNumbers$;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import org.jspecify.annotations.Nullable;

/**
 * A logical aggregate in Mullion's terms.
 *
 * @param levels from the input up. DISTINCT takes two: the first groups by its arguments as well
 * @param columns the aggregate's own columns, computed from the output of the last level
 */
public record AggregatePlan(List<AggregateLevel> levels, List<NamedExpression> columns) {

  /**
   * Plans an aggregate that has keys.
   *
   * @throws Unsupported if Mullion cannot give Spark's answer
   */
  public static AggregatePlan of(Aggregate aggregate, boolean strictFloat) {
    return new Builder(aggregate, strictFloat).build();
  }

  /** A field of a struct that is made only to be taken apart. */
  public static Expression withoutStruct(Expression node) {
    if (node instanceof GetStructField field && field.child() instanceof CreateNamedStruct struct) {
      return struct.valExprs().apply(field.ordinal());
    } else if (node instanceof GetStructField field
        && field.child() instanceof If guard
        && guard.trueValue() instanceof Literal literal
        && literal.value() == null
        && guard.falseValue() instanceof CreateNamedStruct struct) {
      Expression value = struct.valExprs().apply(field.ordinal());
      return new If(guard.predicate(), new Literal(null, value.dataType()), value);
    }
    return node;
  }

  private static final class Builder {
    private final Aggregate aggregate;
    private final boolean strictFloat;
    private final Map<Expression, NamedExpression> keys = new LinkedHashMap<>();
    private final Map<Expression, NamedExpression> distinctKeys = new LinkedHashMap<>();
    private final States states = new States();
    private final States distinctStates = new States();
    private final Selections selections;

    Builder(Aggregate aggregate, boolean strictFloat) {
      this.aggregate = aggregate;
      this.strictFloat = strictFloat;
      // Keys that a window shares come first, so that groups ascend by them. Dynamic partition
      // pruning groups by an alias.
      Stream.concat(
              SharedExchange.keys(aggregate).stream(),
              Scala.<Expression>list(aggregate.groupingExpressions()).stream())
          .map(key -> key instanceof Alias alias ? alias.child() : key)
          .forEach(key -> keys.computeIfAbsent(key.canonicalized(), known -> asKey(key)));
      List<Expression> plain =
          keys.values().stream()
              .filter(Attribute.class::isInstance)
              .map(Expression.class::cast)
              .toList();
      selections = new Selections(states, AttributeSet.apply(Scala.seq(plain)));
    }

    private static NamedExpression asKey(Expression key) {
      if (!StorageType.isPlainKey(key.dataType())) {
        throw new Unsupported("it groups by values of the type " + key.dataType().simpleString());
      }
      Expression normalized = NormalizeFloatingNumbers$.MODULE$.normalize(key);
      return normalized instanceof Attribute column ? column : States.column("key", normalized);
    }

    AggregatePlan build() {
      List<NamedExpression> columns =
          Scala.<NamedExpression>list(aggregate.aggregateExpressions()).stream()
              .map(this::column)
              .toList();
      List<NamedExpression> allKeys = new ArrayList<>(keys.values());
      allKeys.addAll(distinctKeys.values());
      AggregateLevel first = AggregateLevel.of(allKeys, states);
      return distinctStates.all().isEmpty()
          ? new AggregatePlan(List.of(first), columns)
          : withSecondLevel(first, columns);
    }

    /** The results of the first level are states again. */
    private AggregatePlan withSecondLevel(AggregateLevel first, List<NamedExpression> columns) {
      Map<ExprId, Attribute> merged = new HashMap<>();
      for (States.State state : states.all()) {
        GroupFunction function = state.function();
        if (function instanceof ChosenRow
            || !function.combines()
            || function.minCombinedRows() > 1) {
          throw new Unsupported(
              "it has DISTINCT beside a function that depends on the order of the rows");
        } else if (function instanceof CheckedSum sum && sum.byTask()) {
          throw new Unsupported("it has DISTINCT beside a sum that may overflow on the way");
        }
        List<Expression> again = List.copyOf(state.results().subList(0, function.width()));
        List<Attribute> results =
            distinctStates.add(
                function, again, state.results().stream().map(Attribute::dataType).toList());
        for (int r = 0; r < results.size(); r++) {
          merged.put(state.results().get(r).exprId(), results.get(r));
        }
      }
      UnaryOperator<Expression> toMerged =
          node ->
              node instanceof Attribute column && merged.containsKey(column.exprId())
                  ? Objects.requireNonNull(merged.get(column.exprId()))
                      .withNullability(column.nullable())
                  : node;
      List<NamedExpression> sameKeys = List.copyOf(first.output().subList(0, keys.size()));
      return new AggregatePlan(
          List.of(first, AggregateLevel.of(sameKeys, distinctStates)),
          columns.stream()
              .map(column -> (NamedExpression) Scala.transformUp((Expression) column, toMerged))
              .toList());
    }

    private NamedExpression column(NamedExpression original) {
      if (original instanceof Alias alias) {
        return (Alias) alias.withNewChildren(Scala.seq(List.of(rewrite(alias.child()))));
      }
      Expression key = rewrite((Expression) original);
      return key instanceof Attribute same && same.exprId().equals(original.exprId())
          ? original
          : Shims.alias(key, original.name(), original.exprId());
    }

    private Expression rewrite(Expression node) {
      NamedExpression key = node.foldable() ? null : keys.get(node.canonicalized());
      Expression sorted = key != null ? null : selections.sortedList(node);
      if (key != null) {
        return key.toAttribute();
      } else if (sorted != null) {
        return sorted;
      } else if (node instanceof AggregateExpression call) {
        return call.isDistinct() ? distinct(call) : plain(call);
      }
      return withoutStruct(node.mapChildren(this::rewrite));
    }

    private Expression plain(AggregateExpression call) {
      AggregateFunction function = call.aggregateFunction();
      List<Expression> arguments = visibleArguments(call);
      if (function instanceof GroupCall own) {
        return kernel(own, Scala.orNull(call.filter()), arguments);
      }
      Expression total = new Totals(states, strictFloat).of(function, arguments);
      Expression result = total != null ? total : selections.of(call, arguments);
      if (result == null) {
        throw new Unsupported(function.prettyName() + " has no kernel for groups");
      }
      return result;
    }

    /** A kernel may count nulls, so a row that the FILTER hides is given as an empty summary. */
    private Expression kernel(
        GroupCall call, @Nullable Expression filter, List<Expression> arguments) {
      KernelOfGroups function = new KernelOfGroups(call.aggregation().kernel(), call.aggregation());
      if (function.rounds()) {
        new Totals(states, strictFloat).refuseIfStrict();
      }
      List<Expression> state = new ArrayList<>(arguments.subList(0, function.width() - 1));
      state.add(
          filter == null
              ? States.NO_SUMMARY
              : new If(filter, States.NO_SUMMARY, new Literal(new byte[0], DataTypes.BinaryType)));
      return states.add(function, state, List.of(call.dataType())).get(0);
    }

    private static List<Expression> visibleArguments(AggregateExpression call) {
      Expression filter = Scala.orNull(call.filter());
      return Scala.<Expression>list(call.aggregateFunction().children()).stream()
          .map(value ->
              filter == null || value instanceof SortOrder
                  ? value
                  : new If(filter, value, new Literal(null, value.dataType())))
          .toList();
    }

    /** The optimizer has left only calls that all have the same arguments. */
    private Expression distinct(AggregateExpression call) {
      AggregateFunction function = call.aggregateFunction();
      List<Expression> arguments =
          Scala.<Expression>list(function.children()).stream().map(this::distinctKey).toList();
      boolean exact =
          function instanceof Count
              || (function instanceof Sum && function.dataType() instanceof DecimalType);
      Expression result =
          exact && call.filter().isEmpty()
              ? new Totals(distinctStates, strictFloat).of(function, arguments)
              : null;
      if (result == null) {
        throw new Unsupported(function.prettyName() + "(DISTINCT) has no kernel for groups");
      }
      return result;
    }

    private Expression distinctKey(Expression argument) {
      NamedExpression key = keys.get(argument.canonicalized());
      return (key != null
              ? key
              : distinctKeys.computeIfAbsent(argument.canonicalized(), known -> asKey(argument)))
          .toAttribute();
    }
  }
}
