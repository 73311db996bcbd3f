package dev.mullion.exec.totals;

import dev.mullion.exec.shuffle.Shortcut;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.rules.Rewrite;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.compat.Shims;
import dev.mullion.rules.group.AggregateScope;
import dev.mullion.rules.group.Totals;
import dev.mullion.rules.stack.TieOrder;
import dev.mullion.rules.stack.WindowStage;
import dev.mullion.rules.type.StorageType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.OctetLength;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Finds the totals of a window with a GROUP BY of their own, if the window has few keys. */
public final class TotalsQuery implements Shortcut {
  private static final long serialVersionUID = 1L;

  /**
   * For smaller files, in bytes for each row of a slice, the extra jobs cost more than a shuffle.
   */
  private static final int MIN_BYTES_PER_SLICE_ROW = 512;

  private static final int SAMPLED_ROWS = 16_384;
  private static final int MIN_ROWS_PER_SAMPLED_KEY = 8;

  /** The totals are part of every task. */
  private static final int MAX_KEYS = 16_384;

  private static final long MAX_BYTES = 1 << 20;
  private static final int MAX_ROW_BYTES = 1024;

  private final transient WindowStage window;
  private final transient LogicalPlan logicalInput;
  private final transient SparkPlan input;
  private final boolean isWritten;
  private boolean used;
  private transient volatile MullionLookup.@Nullable Found table;

  /** {@code input} is a file scan, perhaps beneath projections, that Spark has not prepared yet. */
  public TotalsQuery(
      WindowStage window, LogicalPlan logicalInput, SparkPlan input, boolean isWritten) {
    this.window = window;
    this.logicalInput = logicalInput;
    this.input = input;
    this.isWritten = isWritten;
  }

  /** Whether an aggregate with the window's keys gives what each of its calls does. */
  public static boolean canReplace(WindowStage window, boolean strictFloat) {
    return window.order().isEmpty()
        && window.partitionKeys().stream()
            .allMatch(key ->
                StorageType.isPlainKey(key.dataType())
                    && StorageType.of(key.dataType()).valueType() != ValueType.DOUBLE)
        && window.windowExpressions().stream()
            .allMatch(call ->
                call.windowSpec().frameSpecification() instanceof SpecifiedWindowFrame frame
                    && frame.isUnbounded()
                    && call.windowFunction() instanceof AggregateExpression total
                    && !total.isDistinct()
                    && isTotal(total, strictFloat));
  }

  private static boolean isTotal(AggregateExpression call, boolean strictFloat) {
    AggregateFunction function = call.aggregateFunction();
    // These can give null for an overflow on the way, which depends on the order of the additions.
    if ((function instanceof Sum sum && Shims.givesNullOnOverflow(sum))
        || ((function instanceof Sum || function instanceof Average)
            && Totals.mayOverflowOnTheWay(function.children().head().dataType()))) {
      return false;
    }
    boolean floating =
        function.dataType() instanceof DoubleType
            && Stream.of(Sum.class, Average.class, Min.class, Max.class)
                .anyMatch(type -> type.isInstance(function));
    return floating ? !strictFloat : TieOrder.areCommutative(List.of(call));
  }

  /** Whether a command writes the window's rows, to files that are not divided by their values. */
  public boolean isWritten() {
    return isWritten;
  }

  /** Adaptive execution plans again after each stage. */
  public boolean isFirstUse() {
    boolean first = !used;
    used = true;
    return first;
  }

  /** Whether it has found the totals of that window. */
  public boolean answers(WindowStage other) {
    // Each planning names a wrapped call anew.
    return table != null && window.windowExpressions().equals(other.windowExpressions());
  }

  @Override
  public Statistics estimate() {
    return new Statistics(
        logicalInput.stats().sizeInBytes(), Option.empty(), Statistics.apply$default$3(), false);
  }

  @Override
  public boolean succeeds() {
    try {
      table = isLarge() && hasFewKeys() ? collect() : null;
    } catch (Exception e) {
      // The window adds in another order, and decides for itself whether a sum overflows. And the
      // analyzer may refuse a plan that is optimized already.
      if (ExceptionUtils.indexOfType(e, ArithmeticException.class) < 0
          && !(e instanceof AnalysisException)) {
        throw e;
      }
    }
    return table != null;
  }

  private static List<PartitionedFile> files(SparkPlan plan) {
    SparkPlan whole = plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.inputPlan() : plan;
    return whole.collectLeaves().head() instanceof FileSourceScanExec scan
        ? Arrays.stream(scan.inputRDD().partitions())
            .flatMap(partition -> Arrays.stream(((FilePartition) partition).files()))
            .toList()
        : List.of();
  }

  /** A table in a catalog lists its files for each scan, and may have gained or lost some. */
  private boolean readsSameFiles(SparkPlan other) {
    return sizes(other).equals(sizes(input));
  }

  private static Map<String, Long> sizes(SparkPlan plan) {
    return files(plan).stream()
        .collect(
            Collectors.toMap(PartitionedFile::urlEncodedPath, PartitionedFile::length, Long::sum));
  }

  private boolean isLarge() {
    long bytes = files(input).stream().mapToLong(PartitionedFile::length).sum();
    return bytes >= (long) MIN_BYTES_PER_SLICE_ROW * Settings.of(input.conf()).sliceRows();
  }

  private boolean hasFewKeys() {
    if (window.partitionKeys().isEmpty()) {
      return true;
    }
    List<InternalRow> keys =
        List.of(
            plan(new Project(Scala.seq(named(window.partitionKeys())), logicalInput))
                .executeTake(SAMPLED_ROWS));
    return new HashSet<>(keys).size() * MIN_ROWS_PER_SAMPLED_KEY <= keys.size();
  }

  private MullionLookup.@Nullable Found collect() {
    List<Expression> columns = new ArrayList<>(window.partitionKeys());
    window.windowExpressions().forEach(call -> columns.add(call.windowFunction()));
    LogicalPlan aggregate = Shims.aggregate(window.partitionKeys(), named(columns), logicalInput);
    AggregateScope.mark(aggregate, Rewrite.LOOKED_UP_TOTALS);
    SparkPlan query = plan(aggregate);
    List<InternalRow> rows = List.of(query.executeTake(MAX_KEYS + 1));
    IntSummaryStatistics bytes =
        rows.stream().mapToInt(row -> ((UnsafeRow) row).getSizeInBytes()).summaryStatistics();
    return rows.size() <= MAX_KEYS
            && bytes.getSum() <= MAX_BYTES
            && bytes.getMax() <= MAX_ROW_BYTES
            && readsSameFiles(query)
        ? new MullionLookup.Found(rows)
        : null;
  }

  private static List<NamedExpression> named(List<Expression> values) {
    return values.stream()
        .<NamedExpression>map(
            value -> Shims.alias(bounded(value), "total", NamedExpression.newExprId()))
        .toList();
  }

  /**
   * The driver never gets a long value, only a stand-in that makes its row too large to be used.
   */
  private static Expression bounded(Expression value) {
    if (!(value.dataType() instanceof StringType || value.dataType() instanceof BinaryType)) {
      return value;
    }
    byte[] filler = new byte[MAX_ROW_BYTES];
    return new If(
        new GreaterThan(new OctetLength(value), new Literal(MAX_ROW_BYTES, DataTypes.IntegerType)),
        new Literal(
            value.dataType() instanceof StringType ? UTF8String.fromBytes(filler) : filler,
            value.dataType()),
        value);
  }

  private SparkPlan plan(LogicalPlan query) {
    return input
        .session()
        .sessionState()
        .executePlan(query, CommandExecutionMode.ALL())
        .executedPlan();
  }

  /**
   * The window's {@code output}, from its input and the totals. It can be run once they are found.
   */
  public SparkPlan lookUp(List<Alias> calls, List<Attribute> output) {
    return new MullionLookup(
        Scala.seq(window.partitionKeys()),
        Scala.seq(calls.stream().map(Alias::toAttribute).toList()),
        Objects.requireNonNullElse(table, new MullionLookup.Found(List.of())),
        Scala.seq(List.of()),
        Scala.seq(output),
        input);
  }
}
