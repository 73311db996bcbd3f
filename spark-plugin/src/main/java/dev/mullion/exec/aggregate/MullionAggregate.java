package dev.mullion.exec.aggregate;

import dev.mullion.exec.compat.Distributions;
import dev.mullion.exec.compat.Lazy;
import dev.mullion.exec.node.BatchOperator;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.node.Numbering;
import dev.mullion.exec.node.RowOrderUse;
import dev.mullion.exec.node.UnaryPlan;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.task.SessionSettings;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.group.GroupFunction;
import dev.mullion.kernels.group.GroupProgram;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.group.AggregateLevel;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Gives one row for each group. Its child gives the keys, and then the state of each function. */
public final class MullionAggregate extends UnaryPlan implements BatchOperator {
  private final GroupProgram program;
  private final scala.collection.Seq<Attribute> results;
  private final scala.collection.Seq<Alias> definitions;
  private final scala.collection.Seq<Attribute> output;
  private final List<Integer> adjacentKeys;
  private final Lazy<Metrics> metrics = new Lazy<>();

  /**
   * For Spark's copies; {@link #of} is the way to make one.
   *
   * @param adjacentKeys the positions of keys whose equal values arrive together
   */
  public MullionAggregate(
      GroupProgram program,
      scala.collection.Seq<Attribute> results,
      scala.collection.Seq<Alias> definitions,
      scala.collection.Seq<Attribute> output,
      List<Integer> adjacentKeys,
      SparkPlan child) {
    super(child);
    this.program = program;
    this.results = results;
    this.definitions = definitions;
    this.output = output;
    this.adjacentKeys = adjacentKeys;
  }

  public static MullionAggregate of(AggregateLevel level, SparkPlan child) {
    return new MullionAggregate(
        level.program(),
        Scala.seq(level.output()),
        Scala.seq(List.of()),
        Scala.seq(level.output()),
        List.of(),
        child);
  }

  @Override
  public List<Object> fields() {
    return List.of(program, results, definitions, output, adjacentKeys, child());
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionAggregate(program, results, definitions, output, adjacentKeys, newChild);
  }

  public List<Attribute> keys() {
    return Scala.<Attribute>list(results).subList(0, program.keys());
  }

  /** The keys whose equal values leave together, because they arrive so. */
  public List<Attribute> adjacentKeys() {
    return adjacentKeys.stream().map(keys()::get).toList();
  }

  /** The same aggregate on {@code input}, in which the equal values of those keys are adjacent. */
  public SparkPlan streaming(List<Integer> positions, SparkPlan input) {
    return tagged(new MullionAggregate(program, results, definitions, output, positions, input));
  }

  private SparkPlan tagged(MullionAggregate copy) {
    copy.copyTagsFrom(this);
    return copy;
  }

  @Override
  public SparkPlan projecting(List<NamedExpression> columns) {
    List<Alias> all = Scala.list(definitions);
    columns.stream().filter(Alias.class::isInstance).map(Alias.class::cast).forEach(all::add);
    List<Attribute> projected = columns.stream().map(NamedExpression::toAttribute).toList();
    return tagged(
        new MullionAggregate(
            program, results, Scala.seq(all), Scala.seq(projected), adjacentKeys, child()));
  }

  /**
   * Spark's aggregate reads all its input first, so no row need come before an error of the input.
   */
  @Override
  public boolean streams() {
    return false;
  }

  @Override
  public RowOrderUse rowOrderUse() {
    return program.followsOrder() ? RowOrderUse.FOLLOWS : RowOrderUse.IGNORES;
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return output.toList();
  }

  private List<Attribute> channels() {
    return Stream.concat(
            Scala.<Attribute>list(results).stream(),
            Scala.<Alias>list(definitions).stream().map(Alias::toAttribute))
        .toList();
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(Scala.<Expression>seq(channels()));
  }

  @Override
  public SparkPlan doCanonicalize() {
    Numbering numbering = new Numbering(channels());
    return new MullionAggregate(
        program,
        numbering.expressions(results),
        numbering.definitions(definitions),
        numbering.expressions(output),
        adjacentKeys,
        child().canonicalized());
  }

  @Override
  public scala.collection.immutable.List<Distribution> requiredChildDistribution() {
    return Scala.seq(List.of(Distributions.clusteredBy(List.copyOf(keys()), child())));
  }

  public String describeKernels() {
    return program.functions().stream().map(GroupFunction::name).collect(Collectors.joining(", "));
  }

  @Override
  public String argString(int maxFields) {
    return "keys="
        + keys()
        + " <"
        + describeKernels()
        + ">"
        + (definitions.isEmpty() ? "" : definitions.mkString(" [", ", ", "]"))
        + (adjacentKeys.isEmpty() ? "" : ", streamed");
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return ownMetrics().and(List.of());
  }

  private Metrics ownMetrics() {
    return metrics.get(() ->
        new Metrics(sparkContext())
            .count(AggregateTask.OUTPUT_ROWS, "number of output rows")
            .size(AggregateTask.PEAK_MEMORY, "peak memory")
            .size(AggregateTask.SPILL_SIZE, "spill size"));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    AggregateTask.Spec spec =
        new AggregateTask.Spec(
            program,
            Scala.list(child().output()),
            Scala.list(results),
            Scala.list(definitions),
            Scala.list(output),
            adjacentKeys,
            Settings.of(conf()),
            new SessionSettings(conf()),
            ownMetrics());
    return Tasks.map(
        child().execute(),
        InternalRow.class,
        rows -> new BatchIterator(new AggregateTask(spec, rows), Schema.of(spec.output())));
  }
}
