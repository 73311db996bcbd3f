package dev.mullion.kernels.memory;

import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Stands between an evaluator and the operators that read its rows, so that they never need room
 * which the task has spent on something that cannot spill. It stores the rows for as long as the
 * evaluator borrows memory, and when one of those operators takes the working memory back.
 */
public final class OutputSpool implements Source<Batch> {
  /** Memory that was taken back is in use until the reader is done with its batch. */
  private static final long MAX_BATCH_BYTES = 8 << 20;

  private final TaskResources task;
  private final @Nullable Runnable dropWorkingMemory;
  private final Deque<StoredBlock> spooled = new ArrayDeque<>();
  private Source<Batch> evaluator;
  private List<ValueType> types = List.of();

  /** What follows the spooled rows, from {@link #position} on. */
  private Batch pending = Batch.EMPTY;

  private int position;

  /** For an evaluator that needs its working memory until it ends. */
  public OutputSpool(Source<Batch> evaluator, TaskResources task) {
    this(evaluator, null, task);
  }

  /** After {@code dropWorkingMemory}, the evaluator holds no rows but stored ones. */
  public OutputSpool(
      Source<Batch> evaluator, @Nullable Runnable dropWorkingMemory, TaskResources task) {
    this.evaluator = evaluator;
    this.dropWorkingMemory = dropWorkingMemory;
    this.task = task;
  }

  @Override
  public @Nullable Batch next() {
    if (dropWorkingMemory != null && task.withdrawOffer()) {
      dropWorkingMemory.run();
      spoolPending();
    }
    if (spooled.isEmpty() && position == pending.size()) {
      spoolWhileBorrowing();
    }
    Batch batch =
        !spooled.isEmpty()
            ? readSpooled()
            : position < pending.size() ? takePending() : evaluator.next();
    if (dropWorkingMemory != null) {
      task.offerWorkingMemory();
    }
    return batch;
  }

  private Batch readSpooled() {
    task.checkCancelled();
    BatchBuffer rows = new BatchBuffer(types);
    new BlockDecoder().decode(spooled.element().load(), rows);
    spooled.remove().release();
    return rows.batch();
  }

  private Batch takePending() {
    long parts = dropWorkingMemory == null ? 1 : pending.bytes() / MAX_BATCH_BYTES + 1;
    int from = position;
    position = (int) Math.min(pending.size(), from + (pending.size() + parts - 1) / parts);
    return position - from == pending.size() ? pending : pending.copyOfRange(from, position);
  }

  private void spoolPending() {
    if (position < pending.size()) {
      types = pending.types();
      spooled.addAll(task.store(pending, position, pending.size(), pending.size()));
    }
    setPending(Batch.EMPTY);
  }

  private void setPending(Batch batch) {
    pending = batch;
    position = 0;
  }

  private void spoolWhileBorrowing() {
    setPending(Batch.EMPTY);
    try {
      for (Batch batch; (batch = evaluator.next()) != null; spoolPending()) {
        setPending(batch);
        if (!task.isBorrowing() && batch.size() > 0) {
          return;
        }
      }
      endWith(() -> null);
    } catch (Exception e) {
      setPending(Batch.EMPTY);
      endWith(() -> {
        RowException.<RuntimeException>rethrow(e);
        return null;
      });
    }
  }

  private void endWith(Source<Batch> end) {
    evaluator = end;
    task.repay();
  }
}
