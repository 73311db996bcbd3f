package dev.mullion.exec.window;

import dev.mullion.exec.compat.Distributions;
import dev.mullion.exec.compat.Lazy;
import dev.mullion.exec.node.DefiningOperator;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.node.Numbering;
import dev.mullion.exec.node.RowOrderUse;
import dev.mullion.exec.report.Decisions;
import dev.mullion.exec.shuffle.MullionExchange;
import dev.mullion.exec.split.FailsOnce;
import dev.mullion.exec.split.Skew;
import dev.mullion.exec.split.SplitJobs;
import dev.mullion.exec.task.SessionSettings;
import dev.mullion.exec.window.task.WindowMetrics;
import dev.mullion.exec.window.task.WindowSpec;
import dev.mullion.exec.window.task.WindowTask;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.stack.FusedWindows;
import dev.mullion.rules.stack.TieOrder;
import dev.mullion.rules.stack.TopK;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Ascending$;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SortOrder$;
import org.apache.spark.sql.catalyst.plans.physical.AllTuples$;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;
import scala.Option;

/** Groups, sorts and evaluates a stack of windows that share a partition key. */
public final class MullionWindow extends DefiningOperator {
  private static final long NO_LIMIT = Long.MAX_VALUE;

  private final scala.collection.Seq<Expression> groupKeys;

  private final List<Integer> stageStarts;

  private final Option<TopK> topK;
  private final Delivery delivery;
  private final long rowLimit;
  private final Lazy<Metrics> metrics = new Lazy<>();
  private final Lazy<Optional<Skew>> foundSkew = new Lazy<>();
  private final Lazy<RDD<InternalRow>> rows = new Lazy<>();

  /** How the output is laid out over tasks. Each key's rows are in order in every case. */
  public enum Delivery {
    /** As the input is partitioned. A large task's keys come in no particular order. */
    BY_PARTITION,
    /** The same, with each task's keys ascending. */
    KEYS_ASCEND,
    /** As the input is partitioned, which gives one key's rows after another. */
    AS_INPUT,
    /** A hot key's rows may come from several tasks. */
    MAY_SPLIT,
    /** Keys ascend from each task to the next, as after an ORDER BY, which may divide a key too. */
    SORTED
  }

  /** For Spark's copies; {@link #of} is the way to make one. */
  public MullionWindow(
      scala.collection.Seq<Expression> groupKeys,
      scala.collection.Seq<Alias> definitions,
      List<Integer> stageStarts,
      scala.collection.Seq<Attribute> output,
      Option<TopK> topK,
      Delivery delivery,
      long rowLimit,
      SparkPlan child) {
    super(definitions, output, child);
    this.groupKeys = groupKeys;

    this.stageStarts = stageStarts;

    this.topK = topK;
    this.delivery = delivery;
    this.rowLimit = rowLimit;
  }

  public static MullionWindow of(
      FusedWindows windows, List<Attribute> output, @Nullable TopK topK, SparkPlan child) {
    return new MullionWindow(
        Scala.seq(windows.groupKeys()),
        Scala.seq(windows.definitions()),
        windows.stageStarts(),
        Scala.seq(output),
        Option.apply(topK),
        Delivery.BY_PARTITION,
        NO_LIMIT,
        child);
  }

  @Override
  public List<Object> fields() {
    return List.of(groupKeys, definitions, stageStarts, output, topK, delivery, rowLimit, child());
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionWindow(
        groupKeys, definitions, stageStarts, output, topK, delivery, rowLimit, newChild);
  }

  /** Whether each task's keys leave in ascending order however many rows it has. */
  public boolean keysAscend() {
    return delivery == Delivery.KEYS_ASCEND || delivery == Delivery.SORTED || isGlobal();
  }

  private boolean maySplit() {
    return delivery == Delivery.MAY_SPLIT || delivery == Delivery.SORTED;
  }

  public List<SortOrder> ascendingGroupKeys() {
    return ascending(Scala.list(groupKeys)).toList();
  }

  @Override
  public RowOrderUse rowOrderUse() {
    return windows().stages().stream().allMatch(TieOrder::isBlind)
        ? RowOrderUse.IGNORES
        : RowOrderUse.BREAKS_TIES;
  }

  @Override
  public boolean streams() {
    return delivery == Delivery.KEYS_ASCEND && canStream(child());
  }

  /** Whether the groups of {@code input} arrive in the order in which they would leave. */
  public boolean canStream(SparkPlan input) {
    return !isGlobal()
        && SortOrder.orderingSatisfies(input.outputOrdering(), Scala.seq(ascendingGroupKeys()))
        && windows().groupKeysLead();
  }

  private static Stream<SortOrder> ascending(List<Expression> keys) {
    return keys.stream()
        .map(key -> SortOrder$.MODULE$.apply(key, Ascending$.MODULE$, Scala.seq(List.of())));
  }

  /** The keys whose equal values leave together; none if a key may be split or sorted apart. */
  public List<Expression> adjacentKeys() {
    return !maySplit() && windows().groupKeysLead() ? Scala.list(groupKeys) : List.of();
  }

  public boolean isGlobal() {
    return groupKeys.isEmpty();
  }

  /** Whether each of its groups lies within one group of {@code other}. */
  public boolean groupsWithin(MullionWindow other) {
    return other.groupKeys.forall(key -> groupKeys.exists(key::semanticEquals));
  }

  public boolean hasTopK() {
    return topK.isDefined();
  }

  public Delivery delivery() {
    return delivery;
  }

  public MullionWindow delivering(Delivery wanted) {
    return with(wanted, rowLimit);
  }

  /** A copy that does not split, and reports as this window. */
  MullionWindow keepingKeysWhole() {
    MullionWindow copy = delivering(Delivery.BY_PARTITION);
    copy.metrics.get(this::ownMetrics);
    return copy;
  }

  /** The same window, for a parent that reads at most so many rows from each task. */
  public MullionWindow stoppingAfter(long limit) {
    return with(delivery, limit);
  }

  private MullionWindow with(Delivery wanted, long limit) {
    MullionWindow window =
        new MullionWindow(
            groupKeys, definitions, stageStarts, output, topK, wanted, limit, child());
    window.copyTagsFrom(this);
    return window;
  }

  @Override
  public Partitioning outputPartitioning() {
    return maySplit() ? new UnknownPartitioning(0) : super.outputPartitioning();
  }

  @Override
  protected List<Attribute> given() {
    return Scala.list(child().output());
  }

  @Override
  protected SparkPlan defining(
      scala.collection.Seq<Alias> newDefinitions, scala.collection.Seq<Attribute> newOutput) {
    return new MullionWindow(
        groupKeys, newDefinitions, stageStarts, newOutput, topK, delivery, rowLimit, child());
  }

  public FusedWindows windows() {
    return FusedWindows.of(Scala.list(groupKeys), Scala.list(definitions), stageStarts);
  }

  @Override
  public SparkPlan doCanonicalize() {
    Numbering numbering = new Numbering(channels());
    return new MullionWindow(
        numbering.expressions(groupKeys),
        numbering.definitions(definitions),
        stageStarts,
        numbering.expressions(output),
        topK,
        delivery,
        rowLimit,
        child().canonicalized());
  }

  @Override
  public scala.collection.immutable.List<Distribution> requiredChildDistribution() {
    return Scala.seq(
        List.of(
            groupKeys.isEmpty()
                ? AllTuples$.MODULE$
                : Distributions.clusteredBy(windows().exchangeKeys(), child())));
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    FusedWindows windows = windows();
    if (!keysAscend() || !windows.groupKeysLead()) {
      return Scala.seq(List.of());
    }
    return Scala.seq(
        Stream.concat(ascending(windows.last().partitionKeys()), windows.last().order().stream())
            .takeWhile(order -> order.references().subsetOf(outputSet()))
            .toList());
  }

  /** The keys and order of each window. */
  public String describeWindows() {
    return WindowText.keys(windows());
  }

  /** Each call with its kernel. */
  public String describeKernels() {
    return WindowText.kernels(windows());
  }

  @Override
  public String argString(int maxFields) {
    StringJoiner text = new StringJoiner(", ");
    windows().stages().forEach(stage -> text.add(WindowText.stage(stage, maxFields)));
    if (topK.isDefined()) {
      text.add("top-K " + topK.get().limit());
    }
    if (delivery != Delivery.BY_PARTITION) {
      text.add(
          switch (delivery) {
            case MAY_SPLIT -> "may split";
            case SORTED -> "sorted";
            case AS_INPUT -> "streamed";
            default -> streams() ? "streamed" : "keys ascend";
          });
    }
    if (rowLimit != NO_LIMIT) {
      text.add("first " + rowLimit + " rows");
    }
    return text.toString();
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return ownMetrics().and(List.of());
  }

  private Metrics ownMetrics() {
    return metrics.get(() -> WindowMetrics.create(sparkContext()));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return rows.get(this::createRows);
  }

  private RDD<InternalRow> createRows() {
    WindowSpec spec =
        new WindowSpec(
            Scala.list(child().output()),
            Scala.list(groupKeys),
            Scala.list(definitions),
            stageStarts,
            Scala.list(output),
            Scala.orNull(topK),
            keysAscend(),
            streams() || delivery == Delivery.AS_INPUT,
            delivery == Delivery.SORTED,
            rowLimit,
            Settings.of(conf()),
            new SessionSettings(conf()),
            ownMetrics());
    RDD<InternalRow> split;
    try {
      split = split(spec);
    } catch (Exception e) {
      // A job of the split was cancelled or failed. The next action goes without it.
      return new FailsOnce(WindowTask.over(child().execute(), spec), e);
    }
    return split != null ? split : WindowTask.over(child().execute(), spec);
  }

  /** Adaptive execution has run the map stage already, so that looking for skew costs nothing. */
  private boolean mapStageHasRun() {
    return !(child() instanceof MullionExchange || child() instanceof ReusedExchangeExec);
  }

  /** Found once, since the number of slots may change. */
  private @Nullable Skew skew() {
    return foundSkew
        .get(() -> Optional.ofNullable(Skew.of(child(), Settings.of(conf()))))
        .orElse(null);
  }

  boolean mayHaveHotKeys() {
    return !mapStageHasRun() || skew() != null;
  }

  /** Null unless the window has hot keys and can split them. */
  private @Nullable RDD<InternalRow> split(WindowSpec spec) {
    Skew skew = delivery == Delivery.MAY_SPLIT || mapStageHasRun() ? skew() : null;
    if (skew != null && !maySplit()) {
      Decisions.notSplit(
          describeWindows(),
          hasTopK()
              ? "it is beneath a rank filter"
              : "an operator above it relies on its partitioning or on the order of its rows");
    } else if (skew != null) {
      try {
        return new SplitJobs(spec, skew, sparkContext()).run();
      } catch (SplitJobs.CannotSplit e) {
        Decisions.notSplit(describeWindows(), e.reason());
      }
    }
    return null;
  }
}
