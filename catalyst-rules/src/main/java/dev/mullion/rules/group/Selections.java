package dev.mullion.rules.group;

import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.group.ChosenRow;
import dev.mullion.kernels.group.Collected;
import dev.mullion.kernels.group.TopRows;
import dev.mullion.kernels.holistic.CollectedList;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.kernel.HolisticKernels;
import dev.mullion.rules.type.StorageType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.ArrayJoin;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.CreateNamedStruct;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetArrayStructFields;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.SortArray;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectList;
import org.apache.spark.sql.catalyst.expressions.aggregate.First;
import org.apache.spark.sql.catalyst.expressions.aggregate.Last;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.MaxMinBy;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Aggregates that choose one row of a group, or collect its values. */
final class Selections {
  private final States states;
  private final AttributeSet keys;

  /** {@code keys} are the input columns that are the same in all rows of a group, bit for bit. */
  Selections(States states, AttributeSet keys) {
    this.states = states;
    this.keys = keys;
  }

  /**
   * The call's result, or null if its function is of another kind.
   *
   * @param arguments null on the rows that a FILTER hides
   */
  @Nullable Expression of(AggregateExpression call, List<Expression> arguments) {
    AggregateFunction function = call.aggregateFunction();
    boolean filtered = call.filter().isDefined();
    if (function instanceof First first) {
      return firstOrLast(call, arguments.get(0), first.ignoreNulls(), false);
    } else if (function instanceof Last last) {
      return firstOrLast(call, arguments.get(0), last.ignoreNulls(), true);
    } else if (function instanceof MaxMinBy by) {
      return byKey(by.valueExpr(), arguments.get(1), by instanceof MaxBy);
    } else if (isTopK(function)) {
      return topRows(function, arguments);
    } else if (function instanceof Max || function instanceof Min) {
      return extreme(arguments.get(0), function instanceof Max);
    } else if (function instanceof CollectList list && !(filtered && keepsNulls(list))) {
      return collect(List.of(), List.of(), arguments.get(0), !keepsNulls(list), list.dataType());
    } else if (isListagg(function)) {
      return listagg(function, arguments.get(0));
    }
    return null;
  }

  /** {@code max_by} or {@code min_by} with k, which came with Spark 4.2. */
  static boolean isTopK(AggregateFunction function) {
    return function.getClass().getSimpleName().equals("MaxMinByK");
  }

  /** The children are the value, the key and k. */
  private Expression topRows(AggregateFunction function, List<Expression> arguments) {
    int k = (Integer) function.children().last().eval(InternalRow.empty());
    if (k > TopRows.MAX_K) {
      throw new Unsupported(
          function.prettyName() + " keeps more than " + TopRows.MAX_K + " values");
    }
    Expression key = arguments.get(1);
    Expression given = function.children().head();
    // Spark computes the value only where there is a key.
    Expression value =
        given instanceof Attribute || !key.nullable()
            ? given
            : new If(new IsNull(key), new Literal(null, given.dataType()), given);
    List<Expression> state = new ArrayList<>(fields(key));
    boolean least = function.prettyName().equals("min_by");
    Collected list =
        listOf(
            state,
            Collections.nCopies(state.size(), new Collected.Direction(!least, least)),
            value,
            false);
    state.add(States.NO_SUMMARY);
    Attribute values =
        states
            .add(
                new TopRows(list, k, !(key instanceof CreateNamedStruct)),
                state,
                List.of(function.dataType()))
            .get(0);
    return nullIfEmpty(values, values);
  }

  private static Expression nullIfEmpty(Expression array, Expression otherwise) {
    return new If(
        new EqualTo(new Size(array), new Literal(0, DataTypes.IntegerType)),
        new Literal(null, otherwise.dataType()),
        otherwise);
  }

  /** Spark 3.5 lacks the class. */
  static boolean isListagg(AggregateFunction function) {
    return function.getClass().getSimpleName().equals("ListAgg");
  }

  /**
   * The children are the value, the delimiter and the order. Null for binary or collated values.
   */
  private @Nullable Expression listagg(AggregateFunction function, Expression value) {
    List<Expression> children = Scala.list(function.children());
    List<SortOrder> order = children.stream().skip(2).map(SortOrder.class::cast).toList();
    if (!value.dataType().equals(DataTypes.StringType)
        || !function.dataType().equals(DataTypes.StringType)
        || !(children.get(1) instanceof Literal delimiter)
        // Spark computes the keys only for values that are not null.
        || !order.stream()
            .allMatch(key ->
                key.child() instanceof Attribute && StorageType.isPlainKey(key.dataType()))) {
      return null;
    }
    Expression values =
        collect(
            order.stream().map(SortOrder::child).toList(),
            order.stream()
                .map(key ->
                    new Collected.Direction(
                        !key.isAscending(), key.nullOrdering() instanceof NullsFirst$))
                .toList(),
            value,
            true,
            DataTypes.createArrayType(DataTypes.StringType, false));
    Expression between =
        delimiter.value() == null
            ? new Literal(UTF8String.EMPTY_UTF8, DataTypes.StringType)
            : delimiter;
    return nullIfEmpty(values, new ArrayJoin(values, between));
  }

  private static boolean keepsNulls(CollectList list) {
    return ((ArrayType) list.dataType()).containsNull();
  }

  private Expression firstOrLast(
      AggregateExpression call, Expression value, boolean ignoreNulls, boolean last) {
    if (!ignoreNulls && call.filter().isDefined()) {
      throw new Unsupported("it has a FILTER on first or last, which keep nulls");
    } else if (!ignoreNulls) {
      return fromChosenRow(List.of(), value, width -> new ChosenRow(width, 0, false, false, last))
          .value;
    } else if (!last && !call.aggregateFunction().children().head().children().isEmpty()) {
      throw new Unsupported("Spark stops computing the argument of first once it has a value");
    }
    return states.add(new ChosenRow(1, 0, false, true, last), List.of(value)).get(0);
  }

  private Expression byKey(Expression value, Expression key, boolean greatest) {
    List<Expression> fields = fields(key);
    boolean skipsNull = !(key instanceof CreateNamedStruct);
    Chosen chosen =
        fromChosenRow(
            fields, value, width -> new ChosenRow(width, fields.size(), greatest, skipsNull, true));
    return skipsNull && key.nullable()
        ? new If(new IsNull(chosen.keys.get(0)), new Literal(null, value.dataType()), chosen.value)
        : chosen.value;
  }

  private Expression extreme(Expression value, boolean greatest) {
    List<Expression> fields = fields(value);
    boolean isStruct = value instanceof CreateNamedStruct;
    List<Attribute> chosen =
        states.add(new ChosenRow(fields.size(), fields.size(), greatest, !isStruct, false), fields);
    if (!isStruct) {
      return chosen.get(0);
    }
    // The children are each field's name, and then its value.
    List<Expression> children = Scala.list(value.children());
    for (int f = 0; f < fields.size(); f++) {
      children.set(2 * f + 1, chosen.get(f).withNullability(fields.get(f).nullable()));
    }
    return value.withNewChildren(Scala.seq(children));
  }

  private record Chosen(List<Attribute> keys, Expression value) {}

  /** Carries the columns that {@code value} reads, and computes it on the chosen row alone. */
  private Chosen fromChosenRow(
      List<Expression> order, Expression value, IntFunction<ChosenRow> function) {
    List<Expression> carried = new ArrayList<>(order);
    for (Attribute column : Scala.<Attribute>list(value.references())) {
      if (!keys.contains(column) && carried.stream().noneMatch(column::semanticEquals)) {
        carried.add(column);
      }
    }
    List<Attribute> chosen =
        carried.isEmpty() ? List.of() : states.add(function.apply(carried.size()), carried);
    return new Chosen(
        chosen,
        Scala.transformUp(
            value,
            node -> {
              for (int c = 0; node instanceof Attribute && c < carried.size(); c++) {
                if (carried.get(c) instanceof Attribute column && column.semanticEquals(node)) {
                  return chosen.get(c).withNullability(node.nullable());
                }
              }
              return node;
            }));
  }

  /** What to compare, in order, in place of a value: the fields of a struct that is written out. */
  private static List<Expression> fields(Expression value) {
    List<Expression> fields = plainFields(value);
    if (fields == null) {
      throw new Unsupported("it compares values of the type " + value.dataType().simpleString());
    }
    return fields;
  }

  private static @Nullable List<Expression> plainFields(Expression value) {
    List<Expression> fields =
        value instanceof CreateNamedStruct struct ? Scala.list(struct.valExprs()) : List.of(value);
    return !fields.isEmpty()
            && fields.stream().allMatch(field -> StorageType.isPlainKey(field.dataType()))
        ? fields
        : null;
  }

  /** {@code sort_array(collect_list(x))}, or one field of its structs. Null for anything else. */
  @Nullable Expression sortedList(Expression node) {
    Expression sorted = node instanceof GetArrayStructFields field ? field.child() : node;
    if (!(sorted instanceof SortArray sort
        && sort.ascendingOrder() instanceof Literal direction
        && direction.value() instanceof Boolean ascending
        && sort.base() instanceof AggregateExpression call
        && !call.isDistinct()
        && call.filter().isEmpty()
        && call.aggregateFunction() instanceof CollectList list
        && !keepsNulls(list))) {
      return null;
    }
    Expression element = list.child();
    List<Expression> fields = plainFields(element);
    // Spark's sort of bare doubles may tell the zeros apart.
    if (fields == null || StorageType.of(element.dataType()).valueType() == ValueType.DOUBLE) {
      return null;
    }
    List<Collected.Direction> directions =
        Collections.nCopies(fields.size(), new Collected.Direction(!ascending, ascending));
    if (node instanceof GetArrayStructFields field) {
      return collect(fields, directions, fields.get(field.ordinal()), false, node.dataType());
    }
    return collect(fields, directions, element, true, node.dataType());
  }

  private Expression collect(
      List<Expression> order,
      List<Collected.Direction> directions,
      Expression value,
      boolean skipsNulls,
      DataType type) {
    List<Expression> state = new ArrayList<>(order);
    Collected function = listOf(state, directions, value, skipsNulls);
    return states.add(function, state, List.of(type)).get(0).withNullability(false);
  }

  /** Adds the value to {@code state}, which has the sort keys, unless it is one of them. */
  private static Collected listOf(
      List<Expression> state,
      List<Collected.Direction> directions,
      Expression value,
      boolean skipsNulls) {
    if (!state.contains(value)) {
      state.add(value);
    }
    CollectedList list = new CollectedList(HolisticKernels.slotBytes(value.dataType()), skipsNulls);
    return new Collected(list, directions, state.indexOf(value));
  }
}
