package dev.mullion.exec.expression;

import dev.mullion.exec.rows.RowReader;
import dev.mullion.exec.rows.RowWriter;
import dev.mullion.exec.rows.Schema;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.expression.VectorExpressionCompiler;
import dev.mullion.rules.kernel.Binder;
import dev.mullion.rules.type.StorageType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.DataType;

/** Binds expressions to the columns of one task. Not safe for use by several threads. */
public final class ExpressionBinder implements Binder {
  /** The key and the label of the metric for {@link #countFallbacksIn}. */
  public static final String FALLBACKS = "numFallbacks";

  public static final String FALLBACKS_LABEL = "values computed row by row";

  private final List<Attribute> columns;
  private final Map<ExprId, Integer> channels = new HashMap<>();
  private final Map<Expression, ColumnFunction> functions = new HashMap<>();
  private final Map<DataType, SortKey.OpaqueOrder> orders = new HashMap<>();

  private final LoopsOrSpark choice = new LoopsOrSpark();

  public ExpressionBinder(List<Attribute> columns) {
    this.columns = columns;
    for (int channel = 0; channel < columns.size(); channel++) {
      channels.putIfAbsent(columns.get(channel).exprId(), channel);
    }
  }

  /** From now on, counts each value that Spark's code computes in place of a loop. */
  public void countFallbacksIn(SQLMetric metric) {
    choice.countIn(metric);
  }

  public LoopsOrSpark loopsOrSpark() {
    return choice;
  }

  public int channel(Attribute column) {
    return Objects.requireNonNull(channels.get(column.exprId()), column.name());
  }

  /** The columns that the expressions read. */
  public Inputs inputs(List<? extends Expression> expressions) {
    List<Integer> read =
        expressions.stream()
            .flatMap(e -> Scala.<Attribute>list(e.references()).stream())
            .map(this::channel)
            .distinct()
            .toList();
    return new Inputs(read.stream().map(columns::get).toList(), read);
  }

  /** Some columns, and where they are. */
  public record Inputs(List<Attribute> attributes, List<Integer> channels) {
    public void bind(RowWriter writer, LazyBatch rows) {
      writer.bind(index -> rows.column(channels.get(index)), rows.size());
    }
  }

  @Override
  public ColumnFunction column(Expression expression) {
    if (expression instanceof Attribute attribute) {
      return new ColumnFunction.Channel(channel(attribute));
    }
    ColumnFunction function = functions.get(expression);
    if (function == null) {
      function = compile(expression);
      functions.put(expression, function);
    }
    return function;
  }

  /** As {@link #column}, but an error is thrown at once, not held until its row is read. */
  public ColumnFunction eager(Expression expression) {
    ColumnFunction function = column(expression);
    return function instanceof ExpressionFunction general ? general.eager() : function;
  }

  private ColumnFunction compile(Expression expression) {
    return expression instanceof Literal literal
        ? constant(literal)
        : new ExpressionFunction(
            Scala.transformUp(expression, this::asInput),
            new VectorExpressionCompiler(this::column),
            choice);
  }

  /** Some results depend on whether a column can be null, which Spark takes from the input. */
  private Expression asInput(Expression node) {
    return node instanceof Attribute column
        ? column.withNullability(columns.get(channel(column)).nullable())
        : node;
  }

  private static ColumnFunction constant(Literal literal) {
    Schema schema = Schema.of(List.of(literal));
    var fields = Scala.<Expression>seq(List.of(literal));
    // Interpreting saves compiling a class for each constant, but garbles some nested values.
    UnsafeProjection projection =
        StorageType.of(literal.dataType()) == StorageType.OPAQUE
            ? UnsafeProjection.create(fields)
            : InterpretedUnsafeProjection.createProjection(fields);
    BatchBuffer one = new BatchBuffer(schema.valueTypes());
    one.ensure(1);
    new RowReader(schema).append(projection.apply(InternalRow.empty()), one);
    return rows -> one.column(0).column().gather(new int[rows.size()], rows.size());
  }

  @Override
  public SortKey key(SortOrder order) {
    return key(order.child(), !order.isAscending(), order.nullOrdering() instanceof NullsFirst$);
  }

  public List<SortKey> keys(List<SortOrder> orders) {
    return orders.stream().map(this::key).toList();
  }

  public List<SortKey> partitionKeys(List<Expression> keys) {
    return keys.stream().map(key -> key(key, false, true)).toList();
  }

  private SortKey key(Expression value, boolean descending, boolean nullsFirst) {
    DataType type = value.dataType();
    return new SortKey(
        eager(withoutNormalization(value)),
        descending,
        nullsFirst,
        StorageType.isPlainKey(type) ? null : orders.computeIfAbsent(type, SparkOrder::new));
  }

  /** Our keys already treat all NaNs, and both zeros, as equal. */
  private static Expression withoutNormalization(Expression key) {
    return key instanceof KnownFloatingPointNormalized known
            && known.child()
                instanceof org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero normalize
        ? normalize.child()
        : key;
  }
}
