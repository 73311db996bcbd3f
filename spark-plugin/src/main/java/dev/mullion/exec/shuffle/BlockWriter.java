package dev.mullion.exec.shuffle;

import dev.mullion.exec.memory.BufferMemory;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.kernels.block.BlockEncoder;
import dev.mullion.kernels.block.BlockRouter;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.rules.Settings;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/** Turns a task's batches into blocks, a chunk of rows at a time. */
public final class BlockWriter implements Source<ShuffledBlock> {
  /** Below this a block's header and its decoding cost more than its rows. */
  private static final int ROWS_PER_REDUCER = 512;

  private static final int MAX_CHUNK_SLICES = 16;
  private static final long MAX_CHUNK_BYTES = 32 << 20;

  private final Source<? extends LazyBatch> input;
  private final Function<LazyBatch, int[]> placement;
  private final ToLongFunction<LazyBatch> observer;
  private final BufferMemory memory;
  private final Supplier<BlockRouter> newRouter;
  private final int width;
  private final int blockRows;
  private final long chunkRows;
  private BlockRouter router;
  private Source<BlockRouter.Routed> draining = () -> null;
  private long arrival = ShuffledBlock.firstArrival();
  private long checksum;
  private Batch batch = Batch.EMPTY;
  private int[] targets = new int[0];
  private int taken;

  /** {@code observer} sees each batch, and returns its checksum. */
  BlockWriter(
      Source<? extends LazyBatch> input,
      Schema schema,
      int reducers,
      Function<LazyBatch, int[]> placement,
      ToLongFunction<LazyBatch> observer,
      Settings settings) {
    this.input = input;
    this.placement = placement;
    this.observer = observer;
    this.memory = new BufferMemory();
    this.newRouter = () -> new BlockRouter(schema.valueTypes(), reducers);
    this.router = newRouter.get();
    this.width = schema.width();
    this.blockRows = settings.sliceRows();
    this.chunkRows =
        Math.min(
            (long) MAX_CHUNK_SLICES * blockRows,
            Math.max(BlockEncoder.MAX_ROWS, (long) reducers * ROWS_PER_REDUCER));
  }

  /** The blocks of an operator's output, whether or not it is our exchange. */
  public static Source<ShuffledBlock> blocks(
      scala.collection.Iterator<InternalRow> rows, Schema schema, Settings settings) {
    return rows instanceof BlockIterator shuffled && shuffled.isUnread()
        ? shuffled.blocks()
        : new BlockWriter(
            BatchIterator.batches(rows, schema),
            schema,
            1,
            read -> new int[read.size()],
            read -> 0,
            settings);
  }

  @Override
  public @Nullable ShuffledBlock next() {
    BlockRouter.Routed routed = draining.next();
    if (routed == null) {
      draining = () -> null;
      fill();
      if (router.size() == 0) {
        // The task goes on to write or to evaluate the blocks, and still holds this writer.
        router = newRouter.get();
        memory.release();
        return null;
      }
      draining = router.drain(blockRows);
      routed = Objects.requireNonNull(draining.next());
    }
    ShuffledBlock record = new ShuffledBlock(routed.target(), arrival++, routed.block(), checksum);
    checksum = 0;
    return record;
  }

  private void fill() {
    if (!memory.mayKeep(router.retainedBytes())) {
      router = newRouter.get();
    }
    while (taken < batch.size() || nextBatch()) {
      int end = batch.copyEnd(taken, batch.size());
      if (!memory.mayKeep(router.bytesAfter(end - taken)) && router.size() > 0) {
        return;
      }
      router.add(batch, targets, taken, end);
      taken = end;
      if (router.size() >= chunkRows || router.usedBytes() >= MAX_CHUNK_BYTES) {
        return;
      }
    }
  }

  private boolean nextBatch() {
    batch = Batch.EMPTY;
    taken = 0;
    LazyBatch rows = input.next();
    if (rows == null) {
      return false;
    }
    checksum += observer.applyAsLong(rows);
    targets = placement.apply(rows);
    batch = Batch.of(rows, width);
    return true;
  }
}
