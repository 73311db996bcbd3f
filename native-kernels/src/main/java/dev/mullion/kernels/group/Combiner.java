package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.memory.MemoryBudget;
import dev.mullion.kernels.sort.RowSorter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Merges the rows of a group before the shuffle, for as long as that pays. It collects a chunk of
 * rows, combines them, and keeps the result as the start of the next chunk. Where nearly all keys
 * differ, it passes rows on as they are, and tries again now and then.
 *
 * <p>Which rows it merges decides how floating sums round. So for those, chunks end by the rows'
 * own sizes alone, never by the memory granted or by how the input is batched.
 */
final class Combiner {
  /** A slice with more distinct keys than this share means over 5 slices of keys in all. */
  private static final double NEARLY_UNIQUE = 0.9;

  private static final int ROWS_PER_GROUP = 4;
  private static final int MAX_CHUNK_SLICES = 16;
  private static final int CHUNKS_PASSED_PER_TRY = 24;

  /** A group with more than one row in so many would overload its reducer if it were passed on. */
  private static final int HOT_SHARE = 256;

  private static final int MIN_HOT_ROWS = 16;
  private static final long MAX_BYTES = 32 << 20;
  private static final long MAX_ROUNDING_BYTES = 2 << 20;

  /** Buffers double, columns are gathered, and keys are hashed. */
  private static final int MEMORY_PER_BYTE = 5;

  private final GroupProgram program;
  private final List<ValueType> types;
  private final int sliceRows;
  private final int mapTask;
  private final LongUnaryOperator reserve;
  private final long roundingBytes;
  private final RowSorter sorter = new RowSorter();
  private BatchBuffer chunk;
  private long chunkBytes;
  private long chunkRows;
  private long maxBytes;
  private long rowsToPass;
  private boolean fresh = true;
  private boolean ended;
  private int largestGroup;

  /** Of all the values of checked sums so far. */
  private double magnitude;

  private Batch unread = Batch.EMPTY;
  private int position;

  /**
   * @param sharers how many combiners divide what one may hold unreserved
   * @param reserve as {@link MemoryBudget#reserve}, for this combiner alone
   */
  Combiner(
      GroupProgram program,
      List<ValueType> types,
      int sliceRows,
      int mapTask,
      int sharers,
      LongUnaryOperator reserve) {
    this.program = program;
    this.types = types;
    this.sliceRows = sliceRows;
    this.mapTask = mapTask;
    this.reserve = reserve;
    this.chunk = new BatchBuffer(types);
    this.chunkRows = sliceRows;
    this.roundingBytes = Math.min(MAX_ROUNDING_BYTES, 2 * MAX_ROUNDING_BYTES / sharers);
    this.maxBytes = program.rounds() ? roundingBytes : Batch.MAX_BYTES / 2 / sharers;
    this.rowsToPass = program.combines() ? 0 : Long.MAX_VALUE;
  }

  /** Takes the next rows, once {@link #poll} has given null. They must last until it does again. */
  void add(Batch rows) {
    List<Column> columns = new ArrayList<>(rows.columns());
    for (int f = 0; f < program.functions().size(); f++) {
      if (program.functions().get(f) instanceof CheckedSum sum) {
        prepare(sum, columns, program.stateStart(f), rows.size());
      }
    }
    unread = new Batch(rows.size(), columns);
  }

  /** No more rows will be added, so {@link #poll} gives those that are held. */
  void end() {
    ended = true;
  }

  /** The next rows to send on, or null if more must be added first. */
  @Nullable Batch poll() {
    while (position < unread.size()) {
      if (magnitude >= 0x1p62) {
        // From here on a sum may overflow, which only the final aggregate can tell.
        rowsToPass = Long.MAX_VALUE;
        if (chunk.size() > 0) {
          return flush(combine());
        }
      }
      if (rowsToPass > 0) {
        return pass();
      }
      Batch combined = fill() ? shrink() : null;
      if (combined != null) {
        return combined;
      }
    }
    unread = Batch.EMPTY;
    position = 0;
    return ended && chunk.size() > 0 ? flush(combine()) : null;
  }

  private void prepare(CheckedSum sum, List<Column> columns, int start, int size) {
    long[] values = columns.get(start).values();
    long bits = 0;
    for (int i = 0; i < size; i++) {
      bits |= values[i] ^ (values[i] >> 63);
    }
    magnitude += (bits + 1.0) * size;
    if (sum.byTask()) {
      long[] task = new long[size];
      Arrays.fill(task, mapTask);
      columns.set(start + 1, Column.of(ValueType.LONG, task));
    }
  }

  private Batch pass() {
    int from = position;
    position += (int) Math.min(rowsToPass, unread.size() - from);
    rowsToPass -= position - from;
    return position - from == unread.size() ? unread : unread.copyOfRange(from, position);
  }

  /** Moves rows into the chunk, and returns whether it is full. */
  private boolean fill() {
    int from = position;
    int end = (int) Math.min(unread.size(), from + chunkRows - chunk.size());
    long bytes = bytes(unread, from, end);
    if (chunkBytes + bytes > maxBytes) {
      grow(chunkBytes + bytes);
    }
    if (chunkBytes + bytes <= maxBytes) {
      chunkBytes += bytes;
      position = end;
    } else {
      for (; position < end && chunkBytes <= maxBytes; position++) {
        chunkBytes += bytes(unread, position, position + 1);
      }
    }
    chunk.append(unread, from, position - from);
    return chunk.size() >= chunkRows || chunkBytes > maxBytes;
  }

  private void grow(long bytes) {
    long wanted = program.rounds() ? roundingBytes : Math.min(MAX_BYTES, 2 * bytes);
    long granted = reserve.applyAsLong(MEMORY_PER_BYTE * wanted) / MEMORY_PER_BYTE;
    maxBytes = Math.max(maxBytes, Math.min(wanted, granted));
  }

  /** The size of some rows, whatever bytes they share. */
  private static long bytes(Batch rows, int from, int to) {
    long bytes = (long) Long.BYTES * rows.columns().size() * (to - from);
    for (Column column : rows.columns()) {
      if (column.type() == ValueType.BYTES) {
        BytePool pool = column.pool();
        long[] codes = column.values();
        for (int i = from; i < to; i++) {
          bytes += pool.length((int) codes[i]);
        }
      }
    }
    return bytes;
  }

  private Batch combine() {
    Batch rows = chunk.batch();
    Groups groups = new Groups(rows, sorter.group(rows, program.sortKeys()));
    largestGroup = groups.largest();
    return program.combine(groups, types);
  }

  /** Combines a full chunk. Returns the result if it is too large to start the next one. */
  private @Nullable Batch shrink() {
    Batch combined = combine();
    long bytes = bytes(combined, 0, combined.size());
    boolean nearlyUnique = combined.size() > NEARLY_UNIQUE * chunk.size();
    long wantedRows = Math.max(sliceRows, (long) ROWS_PER_GROUP * combined.size());
    if (2 * bytes > maxBytes) {
      grow(ROWS_PER_GROUP * bytes);
    }
    if (nearlyUnique
        || 2 * bytes > maxBytes
        || 2L * combined.size() > (long) MAX_CHUNK_SLICES * sliceRows) {
      boolean gainsLittle = nearlyUnique || (fresh && 2L * combined.size() > chunk.size());
      boolean hasHotGroup =
          largestGroup > Math.max(MIN_HOT_ROWS, chunk.size() / HOT_SHARE)
              && largestGroup >= program.minCombinedRows();
      rowsToPass = gainsLittle && !hasHotGroup ? (long) CHUNKS_PASSED_PER_TRY * chunk.size() : 0;
      return flush(combined);
    }
    fresh = false;
    chunkRows = Math.min(wantedRows, (long) MAX_CHUNK_SLICES * sliceRows);
    chunkBytes = bytes;
    keep(combined);
    return null;
  }

  /** The combined rows have the chunk's strings, so a chunk with strings needs a new buffer. */
  private void keep(Batch combined) {
    if (types.contains(ValueType.BYTES)) {
      BatchBuffer next = new BatchBuffer(types);
      next.ensure((int) Math.min(chunkRows, chunk.size()));
      chunk = next;
    } else {
      chunk.clear();
    }
    chunk.append(combined);
  }

  private Batch flush(Batch combined) {
    chunk = new BatchBuffer(types);
    chunkBytes = 0;
    chunkRows = sliceRows;
    fresh = true;
    return combined;
  }
}
