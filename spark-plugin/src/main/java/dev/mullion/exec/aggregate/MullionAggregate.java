package dev.mullion.exec.aggregate;

import dev.mullion.exec.compat.Distributions;
import dev.mullion.exec.compat.Lazy;
import dev.mullion.exec.expression.DefinedColumns;
import dev.mullion.exec.node.DefiningOperator;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.node.Numbering;
import dev.mullion.exec.node.RowOrderUse;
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
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Gives one row for each group. Its child gives the keys, and then the state of each function. */
public final class MullionAggregate extends DefiningOperator {
  private final GroupProgram program;
  private final scala.collection.Seq<Attribute> results;

  private final List<Integer> adjacentKeys;
  private final int sharedKeys;
  private final Lazy<Metrics> metrics = new Lazy<>();

  /**
   * For Spark's copies; {@link #of} is the way to make one.
   *
   * @param adjacentKeys the positions of keys whose equal values arrive together
   * @param sharedKeys how many of the first keys it shuffles by, for a window above; 0 for all
   */
  public MullionAggregate(
      GroupProgram program,
      scala.collection.Seq<Attribute> results,
      scala.collection.Seq<Alias> definitions,
      scala.collection.Seq<Attribute> output,
      List<Integer> adjacentKeys,
      int sharedKeys,
      SparkPlan child) {
    super(definitions, output, child);
    this.program = program;
    this.results = results;

    this.adjacentKeys = adjacentKeys;
    this.sharedKeys = sharedKeys;
  }

  public static MullionAggregate of(AggregateLevel level, SparkPlan child) {
    return new MullionAggregate(
        level.program(),
        Scala.seq(level.output()),
        Scala.seq(List.of()),
        Scala.seq(level.output()),
        List.of(),
        0,
        child);
  }

  @Override
  public List<Object> fields() {
    return List.of(program, results, definitions, output, adjacentKeys, sharedKeys, child());
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionAggregate(
        program, results, definitions, output, adjacentKeys, sharedKeys, newChild);
  }

  public List<Attribute> keys() {
    return Scala.<Attribute>list(results).subList(0, program.keys());
  }

  /** The keys whose equal values leave together. Groups ascend, so these must be the first keys. */
  public List<Attribute> adjacentKeys() {
    boolean lead = adjacentKeys.stream().allMatch(position -> position < adjacentKeys.size());
    return keys().subList(0, adjacentKeys.isEmpty() ? sharedKeys : lead ? adjacentKeys.size() : 0);
  }

  /** The same aggregate, on rows that are shuffled by so many of its first keys. */
  public MullionAggregate sharing(int keys) {
    return new MullionAggregate(program, results, definitions, output, adjacentKeys, keys, child());
  }

  public boolean sharesExchange() {
    return sharedKeys > 0;
  }

  /** The same aggregate on {@code input}, in which the equal values of those keys are adjacent. */
  public SparkPlan streaming(List<Integer> positions, SparkPlan input) {
    return tagged(
        new MullionAggregate(program, results, definitions, output, positions, sharedKeys, input));
  }

  @Override
  protected List<Attribute> given() {
    return Scala.list(results);
  }

  @Override
  protected SparkPlan defining(
      scala.collection.Seq<Alias> newDefinitions, scala.collection.Seq<Attribute> newOutput) {
    return new MullionAggregate(
        program, results, newDefinitions, newOutput, adjacentKeys, sharedKeys, child());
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
  public SparkPlan doCanonicalize() {
    Numbering numbering = new Numbering(channels());
    return new MullionAggregate(
        program,
        numbering.expressions(results),
        numbering.definitions(definitions),
        numbering.expressions(output),
        adjacentKeys,
        sharedKeys,
        child().canonicalized());
  }

  @Override
  public scala.collection.immutable.List<Distribution> requiredChildDistribution() {
    return Scala.seq(
        List.of(
            Distributions.clusteredBy(
                List.copyOf(keys().subList(0, sharesExchange() ? sharedKeys : program.keys())),
                child())));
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
        + describeDefinitions()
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
            new DefinedColumns.Spec(
                given(), Scala.list(definitions), Scala.list(output), new SessionSettings(conf())),
            adjacentKeys,
            Settings.of(conf()),
            ownMetrics());
    return Tasks.map(
        child().execute(),
        InternalRow.class,
        rows ->
            new BatchIterator(new AggregateTask(spec, rows), Schema.of(spec.columns().output())));
  }
}
