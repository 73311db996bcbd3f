package dev.mullion.exec.topk;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.memory.BufferMemory;
import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.rows.BatchIterator;
import dev.mullion.exec.rows.Schema;
import dev.mullion.exec.shuffle.ChecksummedSource;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Hashes;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.memory.OutputSpool;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.RowSorter;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.kernels.topk.RankLimit;
import dev.mullion.kernels.topk.TopKFilter;
import dev.mullion.rules.Settings;
import dev.mullion.rules.type.StorageType;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.jspecify.annotations.Nullable;

/** Runs a {@link TopKFilter} for as long as it pays, and within the memory that it is granted. */
final class TopKSource implements ChecksummedSource {
  /** A first slice with more distinct keys than this share means over 8 slices of keys in all. */
  private static final double NEARLY_UNIQUE = 0.94;

  /** Keeping more slices of rows than this is slower than shuffling them, unless most rows go. */
  private static final int MAX_KEPT_SLICES = 8;

  /** Keys that have more than one row in this many are hot. */
  private static final int HOT_ONE_IN = 64;

  private static final int BATCHES_PER_LOOK = 32;
  private static final int FLUSHED_BATCH_ROWS = 2048;

  private static final long MAX_BYTES = 256 << 20;

  /** What Spark's check for nondeterministic stages covers. Reading payload would cost the gain. */
  enum Checksum {
    NONE,
    KEYS,
    ROWS
  }

  record Spec(
      List<Attribute> columns,
      List<Expression> keys,
      List<SortOrder> order,
      RankLimit limit,
      Checksum checksum,
      boolean readsScan,
      Settings settings,
      Metrics metrics)
      implements Serializable {}

  private final Spec spec;
  private final Source<? extends LazyBatch> input;
  private final List<SortKey> keys;
  private final List<SortKey> order;
  private final List<SortKey> checked = new ArrayList<>();
  private final TaskMemory memory;
  private @Nullable TopKFilter filter;
  private Source<Batch> flushed = () -> null;
  private int batchesToPass;
  private long seen;
  private long checksum;

  TopKSource(Spec spec, scala.collection.Iterator<InternalRow> rows) {
    this.spec = spec;
    input = BatchIterator.batches(rows, Schema.of(spec.columns()));
    ExpressionBinder binder = new ExpressionBinder(spec.columns());
    keys = binder.partitionKeys(spec.keys());
    order = binder.keys(spec.order());
    if (spec.checksum() == Checksum.KEYS) {
      checked.addAll(keys);
      checked.addAll(order);
    } else if (spec.checksum() == Checksum.ROWS) {
      IntStream.range(0, spec.columns().size()).mapToObj(SortKey::ascending).forEach(checked::add);
    }
    memory = BufferMemory.forMapOutput(spec.settings().spillBytes());
    filter = newFilter(spec, keys, order);
  }

  private static TopKFilter newFilter(Spec spec, List<SortKey> keys, List<SortKey> order) {
    return new TopKFilter(
        StorageType.valueTypes(spec.columns()),
        keys,
        order,
        spec.limit(),
        spec.settings().sliceRows() / 8);
  }

  @Override
  public @Nullable LazyBatch next() {
    LazyBatch batch = flushed.next();
    if (batch == null && filter != null) {
      flushed = new OutputSpool(inSmallBatches(filterUntilFlush(filter)), memory);
      batch = flushed.next();
    }
    batch = batch != null ? batch : passOn();
    if (batch == null) {
      memory.close();
    } else {
      spec.metrics().get(MullionTopK.OUTPUT_ROWS).add(batch.size());
    }
    return batch;
  }

  /** The batches share the strings of {@code rows}, so only their words are copied. */
  private static Source<Batch> inSmallBatches(Batch rows) {
    int step = Math.min(FLUSHED_BATCH_ROWS, Batch.maxRows(rows.columns().size()));
    PrimitiveIterator.OfInt starts =
        IntStream.iterate(0, from -> from < rows.size(), from -> from + step).iterator();
    return () -> {
      if (!starts.hasNext()) {
        return null;
      }
      int from = starts.nextInt();
      return rows.copyOfRange(from, Math.min(rows.size(), from + step));
    };
  }

  private @Nullable LazyBatch passOn() {
    memory.releaseWorkingMemory();
    return thin(read());
  }

  private @Nullable LazyBatch read() {
    LazyBatch batch = input.next();
    if (batch != null && !checked.isEmpty()) {
      checksum += Hashes.checksum(SortKey.columns(checked, batch), batch.size());
    }
    return batch;
  }

  /** Among keys that are too many to track there may be hot ones, which each batch shows. */
  private @Nullable LazyBatch thin(@Nullable LazyBatch batch) {
    if (batch == null || --batchesToPass > 0) {
      return batch;
    }
    RowOrder best =
        spec.limit()
            .prune(
                new RowSorter().group(batch, keys), batch, order.get(0), batch.size() / HOT_ONE_IN);
    if (best.size() == batch.size()) {
      batchesToPass = BATCHES_PER_LOOK;
      return batch;
    }
    return Batch.of(batch, spec.columns().size()).gather(best.rows(), best.size());
  }

  private Batch filterUntilFlush(TopKFilter current) {
    seen = 0;
    for (LazyBatch batch; (batch = read()) != null; ) {
      current.add(batch);
      seen += batch.size();
      boolean pays = pays(current, batch.size());
      if (!pays || !canHold(current.bytesAfter(batch.size()))) {
        spec.metrics().get(MullionTopK.FLUSHES).add(1);
        Batch best = current.finish();
        filter = pays && best.size() <= seen / 2 ? newFilter(spec, keys, order) : null;
        return best;
      }
    }
    filter = null;
    return seen == 0 ? Batch.EMPTY : current.finish();
  }

  /** Any other input than a scan may need the memory that would be borrowed. */
  private boolean canHold(long bytes) {
    return bytes <= Math.min(MAX_BYTES, spec.settings().spillBytes())
        && (spec.readsScan() ? memory.borrow(bytes) : memory.reserve(bytes) >= bytes);
  }

  private boolean pays(TopKFilter current, int lastBatch) {
    int slice = spec.settings().sliceRows();
    if (seen >= slice && seen - lastBatch < slice && current.keyCount() > NEARLY_UNIQUE * seen) {
      return false;
    }
    long withoutTies = (long) current.keyCount() * spec.limit().k();
    long kept = Math.max(withoutTies, current.compactedSize());
    // Rows that tie keep coming at the same rate, so waiting for more would not help.
    long affordable = kept > 2 * withoutTies ? slice / 2 : (long) MAX_KEPT_SLICES * slice;
    return kept <= affordable || kept <= seen / 2;
  }

  @Override
  public long takeChecksum() {
    long taken = checksum;
    checksum = 0;
    return taken;
  }
}
