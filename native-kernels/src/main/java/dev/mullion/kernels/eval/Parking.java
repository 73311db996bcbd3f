package dev.mullion.kernels.eval;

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
public final class Parking implements Source<Batch> {
  /** Memory that was taken back is in use until the reader is done with its batch. */
  private static final long MAX_BATCH_BYTES = 8 << 20;

  private final Lender host;
  private final @Nullable Runnable dropWorkingMemory;
  private final Deque<Host.StoredBlock> parked = new ArrayDeque<>();
  private Source<Batch> evaluator;
  private List<ValueType> types = List.of();

  /** What follows the parked rows, from {@link #position} on. */
  private Batch pending = Batch.EMPTY;

  private int position;

  /** For an evaluator that needs its working memory until it ends. */
  public Parking(Source<Batch> evaluator, Lender host) {
    this(evaluator, null, host);
  }

  /** After {@code dropWorkingMemory}, the evaluator holds no rows but stored ones. */
  public Parking(Source<Batch> evaluator, @Nullable Runnable dropWorkingMemory, Lender host) {
    this.evaluator = evaluator;
    this.dropWorkingMemory = dropWorkingMemory;
    this.host = host;
  }

  @Override
  public @Nullable Batch next() {
    if (dropWorkingMemory != null && host.withdrawOffer()) {
      dropWorkingMemory.run();
      parkPending();
    }
    if (parked.isEmpty() && position == pending.size()) {
      parkWhileBorrowing();
    }
    Batch batch =
        !parked.isEmpty() ? unpark() : position < pending.size() ? takePending() : evaluator.next();
    if (dropWorkingMemory != null) {
      host.offerWorkingMemory();
    }
    return batch;
  }

  private Batch unpark() {
    host.checkCancelled();
    BatchBuffer rows = new BatchBuffer(types);
    new BlockDecoder().decode(parked.element().load(), rows);
    parked.remove().release();
    return rows.batch();
  }

  private Batch takePending() {
    long parts = dropWorkingMemory == null ? 1 : pending.bytes() / MAX_BATCH_BYTES + 1;
    int from = position;
    position = (int) Math.min(pending.size(), from + (pending.size() + parts - 1) / parts);
    return position - from == pending.size() ? pending : pending.copyOfRange(from, position);
  }

  private void parkPending() {
    if (position < pending.size()) {
      types = pending.types();
      Piece piece = new Piece();
      piece.store(pending, position, pending.size(), pending.size(), host);
      parked.addAll(piece.blocks());
    }
    setPending(Batch.EMPTY);
  }

  private void setPending(Batch batch) {
    pending = batch;
    position = 0;
  }

  private void parkWhileBorrowing() {
    setPending(Batch.EMPTY);
    try {
      for (Batch batch; (batch = evaluator.next()) != null; parkPending()) {
        setPending(batch);
        if (!host.isBorrowing() && batch.size() > 0) {
          return;
        }
      }
      endWith(() -> null);
    } catch (Exception e) {
      setPending(Batch.EMPTY);
      endWith(
          () -> {
            RowException.<RuntimeException>rethrow(e);
            return null;
          });
    }
  }

  private void endWith(Source<Batch> end) {
    evaluator = end;
    host.repay();
  }
}
