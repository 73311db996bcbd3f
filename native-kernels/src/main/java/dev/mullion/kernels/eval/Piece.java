package dev.mullion.kernels.eval;

import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.block.BlockDecoder;
import dev.mullion.kernels.block.BlockEncoder;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Stored rows, in an order that keeps rows with equal keys in arrival order. */
public final class Piece {
  /** What lies between a piece and the one before it. */
  enum Seam {
    /** They share no partition. */
    PARTITION,
    /** They share a partition, but no peer group. */
    PEERS,
    /** Both lie wholly inside one peer group. */
    TIE
  }

  /**
   * One task's share of a partition that is split among tasks.
   *
   * @param own whether this task evaluates it
   */
  record Range(RangeSummary summary, long peerGroupsBefore, boolean own) {}

  private final List<Host.StoredBlock> blocks = new ArrayList<>();
  private @Nullable Supplier<Piece> remote;
  private long rows;
  private long decodedBytes;
  Seam seam = Seam.PARTITION;

  /** Whether all rows are known to have the same group keys. */
  boolean oneGroup;

  /** The range that this piece is, or is a part of. */
  @Nullable Range range;

  /** Rows that stay where they are unless {@link #fetch} is called. */
  static Piece remote(long rows, Supplier<Piece> fetch) {
    Piece piece = new Piece();
    piece.rows = rows;
    piece.remote = fetch;
    return piece;
  }

  public void add(Host.StoredBlock block) {
    blocks.add(block);
    rows += block.rows();
    decodedBytes += block.decodedBytes();
  }

  void store(Batch batch, int blockRows, Lender host) {
    store(batch, 0, batch.size(), blockRows, host);
  }

  void store(Batch batch, int from, int to, int blockRows, Lender host) {
    for (Block block : new BlockEncoder().encode(batch, from, to, blockRows)) {
      add(host.store(block));
    }
  }

  public long rows() {
    return rows;
  }

  boolean isOwn() {
    return range == null || range.own();
  }

  boolean isFetched() {
    return remote == null;
  }

  void fetch() {
    if (remote != null) {
      rows = 0;
      remote.get().blocks.forEach(this::add);
      remote = null;
    }
  }

  long bytesPerRow() {
    return decodedBytes / rows + 1;
  }

  List<Host.StoredBlock> blocks() {
    return blocks;
  }

  Batch decodeInto(BatchBuffer buffer) {
    buffer.clear();
    buffer.ensure(Math.toIntExact(rows));
    BlockDecoder decoder = new BlockDecoder();
    for (Host.StoredBlock block : blocks) {
      decoder.decode(block.load(), buffer);
    }
    return buffer.batch();
  }

  boolean isConsumed() {
    return isFetched() && blocks.isEmpty();
  }

  void release() {
    blocks.forEach(Host.StoredBlock::release);
    blocks.clear();
  }
}
