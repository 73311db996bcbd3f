package dev.mullion.exec.aggregate;

import dev.mullion.exec.compat.BlockChecksum;
import dev.mullion.exec.compat.Lazy;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.node.UnaryPlan;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.group.GroupFunction;
import dev.mullion.kernels.group.GroupProgram;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Merges rows of the same group before the shuffle, as far as that pays. It may merge none. */
public final class MullionCombine extends UnaryPlan {
  private static final String OUTPUT_ROWS = "numOutputRows";

  private final GroupProgram program;
  private final scala.collection.Seq<Expression> sets;
  private final scala.collection.Seq<Attribute> setKeys;
  private final Lazy<Metrics> metrics = new Lazy<>();

  /**
   * The child gives the program's keys and states, unless there are grouping sets.
   *
   * @param sets the keys of one grouping set after another, from the child's columns before its
   *     states
   * @param setKeys the columns of those keys
   */
  public MullionCombine(
      GroupProgram program,
      scala.collection.Seq<Expression> sets,
      scala.collection.Seq<Attribute> setKeys,
      SparkPlan child) {
    super(child);
    this.program = program;
    this.sets = sets;
    this.setKeys = setKeys;
  }

  public static MullionCombine of(GroupProgram program, SparkPlan child) {
    return new MullionCombine(program, Scala.seq(List.of()), Scala.seq(List.of()), child);
  }

  @Override
  public List<Object> fields() {
    return List.of(program, sets, setKeys, child());
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionCombine(program, sets, setKeys, newChild);
  }

  public boolean hasGroupingSets() {
    return sets.nonEmpty();
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    List<Attribute> input = Scala.list(child().output());
    int states = program.functions().stream().mapToInt(GroupFunction::width).sum();
    List<Attribute> output =
        hasGroupingSets() ? Scala.list(setKeys) : new ArrayList<>(input.subList(0, program.keys()));
    // A state of no value is null, whatever the states of single rows may be.
    input
        .subList(input.size() - states, input.size())
        .forEach(state -> output.add(state.withNullability(true)));
    return Scala.seq(output);
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet.apply(Scala.<Expression>seq(Scala.<Attribute>list(setKeys)));
  }

  /**
   * A merged state no longer has the value that its row was partitioned by, and a set's key may be
   * null.
   */
  @Override
  public Partitioning outputPartitioning() {
    List<Attribute> keys =
        Scala.<Attribute>list(output()).subList(0, hasGroupingSets() ? 0 : program.keys());
    return new ProjectExec(Scala.<NamedExpression>seq(keys), child()).outputPartitioning();
  }

  @Override
  public String argString(int maxFields) {
    return "keys="
        + Scala.list(output()).subList(0, program.keys())
        + (hasGroupingSets() ? ", " + sets.size() / setKeys.size() + " grouping sets" : "");
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return ownMetrics().and(List.of());
  }

  private Metrics ownMetrics() {
    return metrics.get(
        () -> new Metrics(sparkContext()).count(OUTPUT_ROWS, "number of output rows"));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    List<Expression> flat = Scala.list(sets);
    List<List<Expression>> each = new ArrayList<>();
    for (int from = 0; from < flat.size(); from += setKeys.size()) {
      each.add(List.copyOf(flat.subList(from, from + setKeys.size())));
    }
    CombineSource.Spec spec =
        new CombineSource.Spec(
            program,
            Scala.list(child().output()),
            each,
            Scala.list(output()),
            BlockChecksum.isUsed(conf()),
            Settings.of(conf()).sliceRows(),
            ownMetrics().get(OUTPUT_ROWS));
    return Tasks.map(
        child().execute(),
        InternalRow.class,
        rows -> new BatchIterator(new CombineSource(spec, rows), Schema.of(spec.output())));
  }
}
