package dev.mullion.exec.shuffle;

import dev.mullion.exec.compat.Checksummed;
import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.task.SourceIterator;
import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.memory.StoredBlock;
import java.util.function.Supplier;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.util.KnownSizeEstimation;
import scala.Product2;
import scala.Tuple2;

/** One record of the shuffle. It poses as a row only because Spark's shuffle RDD casts to one. */
public final class ShuffledBlock extends GenericInternalRow
    implements KnownSizeEstimation, Checksummed {
  private static final long serialVersionUID = 1L;
  private static final Object[] NO_FIELDS = {};

  /** A stored record's own objects. Its block is accounted for where it is stored. */
  private static final long STORED_BYTES = 200;

  private final int reducer;
  private final long arrival;
  private final transient Supplier<Block> block;
  private final long checksum;

  /**
   * @param arrival the map partition in the high half, and the block's number in it in the low
   * @param checksum of any rows of the map task that no other block accounts for; not shuffled
   */
  public ShuffledBlock(int reducer, long arrival, Block block, long checksum) {
    this(reducer, arrival, () -> block, checksum);
  }

  private ShuffledBlock(int reducer, long arrival, Supplier<Block> block, long checksum) {
    super(NO_FIELDS);
    this.reducer = reducer;
    this.arrival = arrival;
    this.block = block;
    this.checksum = checksum;
  }

  /** The arrival of the first block of the running map task. */
  public static long firstArrival() {
    return (long) TaskContext.getPartitionId() << 32;
  }

  /** The blocks as the pairs that Spark's shuffle writers take. */
  public static scala.collection.Iterator<Product2<Object, InternalRow>> keyed(
      Source<ShuffledBlock> blocks) {
    return new SourceIterator<>(() -> {
      ShuffledBlock record = blocks.next();
      return record == null ? null : new Tuple2<Object, InternalRow>(record.reducer, record);
    });
  }

  /** The same record with its block in {@code memory}, from which it can be taken once. */
  ShuffledBlock storedIn(TaskMemory memory) {
    StoredBlock stored = memory.store(block(), reducer);
    return new ShuffledBlock(
        reducer,
        arrival,
        () -> {
          Block loaded = stored.load();
          stored.release();
          return loaded;
        },
        checksum);
  }

  @Override
  public long estimatedSize() {
    return STORED_BYTES;
  }

  public int reducer() {
    return reducer;
  }

  public long arrival() {
    return arrival;
  }

  public Block block() {
    return block.get();
  }

  @Override
  public long checksum() {
    return checksum;
  }
}
