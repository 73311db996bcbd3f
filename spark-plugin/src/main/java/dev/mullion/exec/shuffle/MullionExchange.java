package dev.mullion.exec.shuffle;

import dev.mullion.exec.compat.BlockChecksum;
import dev.mullion.exec.compat.Lazy;
import dev.mullion.exec.compat.ShuffleExchangeBase;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.node.MullionPlan;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.task.Tasks;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Scala;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.MapOutputStatistics;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleOrigin;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product2;
import scala.collection.immutable.Map;
import scala.concurrent.Future;
import scala.concurrent.Future$;
import scala.math.BigInt;

/** A hash, range or single-partition shuffle of encoded column blocks. */
public final class MullionExchange extends ShuffleExchangeBase implements MullionPlan {
  static final String ROWS = "numRows";
  static final String BLOCKS = "numBlocks";
  static final String DATA_SIZE = "dataSize";
  private static final String PARTITIONS = "numPartitions";

  private final Partitioning outputPartitioning;
  private final ShuffleOrigin shuffleOrigin;
  private final Option<Object> advisoryPartitionSize;
  private final SparkPlan child;
  private final Lazy<Meters> meters = new Lazy<>();
  private final Lazy<HeavyReducers> heavyReducers = new Lazy<>();
  private final Lazy<RDD<InternalRow>> input = new Lazy<>();
  private final Lazy<ShuffleDependency<Object, InternalRow, InternalRow>> dependency = new Lazy<>();
  private final Lazy<Future<MapOutputStatistics>> mapStage = new Lazy<>();

  private transient volatile @Nullable Shortcut taken;

  private record Meters(
      Metrics own,
      Map<String, SQLMetric> read,
      Map<String, SQLMetric> write,
      Map<String, SQLMetric> all) {}

  public MullionExchange(
      Partitioning outputPartitioning,
      ShuffleOrigin shuffleOrigin,
      Option<Object> advisoryPartitionSize,
      SparkPlan child) {
    this.outputPartitioning = outputPartitioning;
    this.shuffleOrigin = shuffleOrigin;
    this.advisoryPartitionSize = advisoryPartitionSize;
    this.child = child;
  }

  @Override
  public List<Object> fields() {
    return List.of(outputPartitioning, shuffleOrigin, advisoryPartitionSize, child);
  }

  @Override
  public SparkPlan child() {
    return child;
  }

  @Override
  public SparkPlan withNewChildInternal(SparkPlan newChild) {
    return new MullionExchange(outputPartitioning, shuffleOrigin, advisoryPartitionSize, newChild);
  }

  @Override
  public Partitioning outputPartitioning() {
    return outputPartitioning;
  }

  @Override
  public ShuffleOrigin shuffleOrigin() {
    return shuffleOrigin;
  }

  @Override
  public Option<Object> advisoryPartitionSize() {
    return advisoryPartitionSize;
  }

  @Override
  public int numMappers() {
    return input().getNumPartitions();
  }

  @Override
  public int numPartitions() {
    return outputPartitioning.numPartitions();
  }

  @Override
  public Map<String, SQLMetric> metrics() {
    return meters().all();
  }

  private Meters meters() {
    return meters.get(() -> {
      Metrics own =
          new Metrics(sparkContext())
              .count(ROWS, "number of rows")
              .count(BLOCKS, "number of blocks")
              .size(DATA_SIZE, "data size")
              .count(PARTITIONS, "number of partitions");
      Map<String, SQLMetric> read =
          SQLShuffleReadMetricsReporter.createShuffleReadMetrics(sparkContext());
      Map<String, SQLMetric> write =
          SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(sparkContext());
      return new Meters(own, read, write, own.and(List.of(read, write)));
    });
  }

  /** The optimizer drops limits and sorts on the strength of the row count, so it is not blocks. */
  @Override
  public Statistics runtimeStatistics() {
    Shortcut shortcut = taken;
    if (shortcut != null) {
      return shortcut.estimate();
    }
    Metrics own = meters().own();
    return new Statistics(
        BigInt.apply(own.get(DATA_SIZE).value()),
        Option.apply(BigInt.apply(rowCount())),
        Statistics.apply$default$3(),
        false);
  }

  @Override
  public Future<MapOutputStatistics> mapOutputStatisticsFuture() {
    return mapStage.get(
        () -> numMappers() == 0 ? Future$.MODULE$.<MapOutputStatistics>successful(null) : start());
  }

  private Future<MapOutputStatistics> start() {
    Shortcut shortcut = Scala.orNull(getTagValue(Shortcut.TAG));
    if (shortcut == null || !shortcut.succeeds()) {
      return sparkContext().submitMapStage(dependency());
    }
    taken = shortcut;
    // An operator may still read the exchange, and Spark would skip any partition that looks empty.
    long[] sizes = new long[numPartitions()];
    Arrays.fill(sizes, 1 + shortcut.estimate().sizeInBytes().longValue() / sizes.length);
    return Future$.MODULE$.successful(new MapOutputStatistics(dependency().shuffleId(), sizes));
  }

  @Override
  public RDD<InternalRow> getShuffleRDD(ShufflePartitionSpec[] specs) {
    return decoded(new ShuffledRowRDD(dependency(), meters().read(), specs));
  }

  @Override
  public RDD<InternalRow> doExecute() {
    return decoded(new ShuffledRowRDD(dependency(), meters().read()));
  }

  private RDD<InternalRow> decoded(RDD<InternalRow> records) {
    Schema schema = Schema.of(Scala.<Attribute>list(output()));
    return Tasks.map(records, InternalRow.class, blocks -> new BlockIterator(blocks, schema));
  }

  private RDD<InternalRow> input() {
    return input.get(child::execute);
  }

  @Override
  protected ShuffleDependency<Object, InternalRow, InternalRow> dependency() {
    return dependency.get(() -> {
      Metrics own = meters().own();
      own.setOnDriver(java.util.Map.of(PARTITIONS, (long) numPartitions()));
      MapTask task =
          new MapTask(
              Scala.list(output()),
              outputPartitioning,
              outputPartitioning instanceof RangePartitioning ranges
                  ? RangePlacement.sample(ranges, Scala.list(output()), input())
                  : null,
              BlockChecksum.isUsed(conf()),
              Settings.of(conf()),
              own,
              heavyReducers());
      return dependency(Tasks.map(input(), Product2.class, task), numPartitions());
    });
  }

  private ShuffleDependency<Object, InternalRow, InternalRow> dependency(
      RDD<Product2<Object, InternalRow>> blocks, int reducers) {
    return BlockDependency.of(
        blocks,
        reducers,
        ShuffleExchangeExec.createShuffleWriteProcessor(meters().write()),
        conf());
  }

  /**
   * A second shuffle of {@link ShuffledBlock}s, which counts in this exchange's shuffle metrics.
   */
  public ShuffledRowRDD shuffleAgain(RDD<Product2<Object, InternalRow>> blocks, int reducers) {
    return new ShuffledRowRDD(dependency(blocks, reducers), meters().read());
  }

  /** The rows that the map stage wrote. */
  public long rowCount() {
    return meters().own().get(ROWS).value();
  }

  /** Complete once the map stage is. */
  public HeavyReducers heavyReducers() {
    return heavyReducers.get(() -> {
      HeavyReducers accumulator = new HeavyReducers();
      sparkContext().register(accumulator);
      return accumulator;
    });
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return hasFieldsOf(other);
  }

  @Override
  public int hashCode() {
    return super.hashCode();
  }
}
