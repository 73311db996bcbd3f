package dev.mullion.exec.memory;

import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.memory.StoredBlock;
import dev.mullion.kernels.memory.TaskResources;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.TaskContext;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.jspecify.annotations.Nullable;

/**
 * One operator's memory in one task: stored blocks, which spill whenever anyone needs the room, and
 * working memory, which the operator sizes to what it is granted, and may offer back between
 * batches.
 */
public final class TaskMemory extends MemoryConsumer implements TaskResources {
  /** Work goes on in this much even when nothing is granted, as Spark's own buffers do. */
  private static final long UNACCOUNTED_BYTES = 1 << 20;

  private static final int BLOCK_OVERHEAD = 96;

  /** From this size on, G1 may give an array whole regions of the heap. */
  private static final int WHOLE_REGIONS_FROM = 512 << 10;

  private final TaskContext context;
  private final long spillBytes;
  private final Set<Stored> inMemory = new LinkedHashSet<>();
  private final SpillFiles files;
  private final TaskShare share = TaskShare.ofThisTask();
  private boolean borrowing;
  private boolean offered;
  private boolean taken;
  private long blockBytes;
  private long workingBytes;
  private long peakBytes;
  private long spilledBytes;

  /** The memory and the files are freed when the task ends, if {@link #close} has not done so. */
  public TaskMemory(long spillBytes) {
    super(TaskContext.get().taskMemoryManager(), MemoryMode.ON_HEAP);
    this.context = TaskContext.get();
    this.spillBytes = spillBytes;
    this.files = new SpillFiles(spillBytes);
    Tasks.onCompletion(this::close);
  }

  @Override
  public StoredBlock store(Block block) {
    return store(block, 0);
  }

  /** A spill writes the blocks of one {@code group} next to each other. */
  public StoredBlock store(Block block, int group) {
    Stored stored = new Stored(block, group);
    // The manager may call spill from here, or from another thread, so no lock of ours is held.
    long granted = acquireMemory(stored.bytes);
    synchronized (this) {
      stored.granted = granted;
      inMemory.add(stored);
      blockBytes += granted;
      peakBytes = Math.max(peakBytes, getUsed());
      if (granted < stored.bytes || blockBytes > spillBytes) {
        spillBlocks(Long.MAX_VALUE);
      }
    }
    return stored;
  }

  @Override
  public long reserve(long bytes) {
    growTo(Math.min(bytes - UNACCOUNTED_BYTES, share.limit(workingBytes)));
    return workingBytes + UNACCOUNTED_BYTES;
  }

  @Override
  public boolean borrow(long bytes) {
    if (reserve(bytes) >= bytes) {
      return true;
    }
    long before = workingBytes;
    growTo(bytes - UNACCOUNTED_BYTES);
    if (workingBytes + UNACCOUNTED_BYTES < bytes) {
      shrinkTo(before);
      return false;
    }
    borrowing = true;
    return true;
  }

  @Override
  public boolean isBorrowing() {
    return borrowing;
  }

  @Override
  public void repay() {
    if (borrowing) {
      releaseWorkingMemory();
    }
  }

  @Override
  public synchronized void offerWorkingMemory() {
    offered = true;
  }

  @Override
  public synchronized boolean withdrawOffer() {
    boolean wasTaken = taken;
    offered = false;
    taken = false;
    return wasTaken;
  }

  @Override
  public void checkCancelled() {
    context.killTaskIfInterrupted();
  }

  private void growTo(long bytes) {
    long missing = bytes - workingBytes;
    if (missing > 0) {
      // Working memory cannot spill, so as much again is left for the task's other operators.
      long granted = acquireMemory(workingBytes + 2 * missing);
      long kept = Math.max(0, (granted - workingBytes) / 2);
      freeMemory(granted - kept);
      workingBytes += kept;
      share.add(kept);
      peakBytes = Math.max(peakBytes, getUsed());
    }
  }

  private void shrinkTo(long bytes) {
    freeMemory(workingBytes - bytes);
    share.add(bytes - workingBytes);
    workingBytes = bytes;
  }

  public void releaseWorkingMemory() {
    shrinkTo(0);
    borrowing = false;
  }

  @Override
  public synchronized long spill(long size, MemoryConsumer trigger) {
    long freed = spillBlocks(size);
    // Our own operators make do with what they are granted.
    if (freed < size && offered && workingBytes > 0 && !(trigger instanceof TaskMemory)) {
      freed += workingBytes;
      releaseWorkingMemory();
      taken = true;
    }
    return freed;
  }

  private long spillBlocks(long wanted) {
    long freed = 0;
    long decoded = 0;
    long written = 0;
    List<Stored> blocks = new ArrayList<>(inMemory);
    // A quarter at least, so that a full task does not come back for every block.
    long target = Math.max(wanted, blockBytes / 4);
    int first = blocks.size();
    while (first > 0 && freed < target) {
      freed += blocks.get(--first).granted;
    }
    List<Stored> latest = blocks.subList(first, blocks.size());
    latest.sort(Comparator.comparingInt(stored -> stored.group));
    for (Stored stored : latest) {
      SpillFiles.Place place = files.write(stored.load().data());
      decoded += stored.decodedBytes;
      written += place.extent().storedBytes();
      stored.release();
      stored.place = place;
    }
    spilledBytes += decoded;
    context.taskMetrics().incMemoryBytesSpilled(decoded);
    context.taskMetrics().incDiskBytesSpilled(written);
    return freed;
  }

  public long peakBytes() {
    return peakBytes + UNACCOUNTED_BYTES;
  }

  public long spilledBytes() {
    return spilledBytes;
  }

  public synchronized void close() {
    List.copyOf(inMemory).forEach(Stored::release);
    releaseWorkingMemory();
    files.deleteAll();
  }

  private final class Stored implements StoredBlock {
    private final int group;
    private final int rows;
    private final long decodedBytes;
    private final long bytes;
    private long granted;
    private @Nullable Block block;
    private SpillFiles.@Nullable Place place;

    Stored(Block block, int group) {
      this.group = group;
      this.block = block;
      rows = block.rows();
      decodedBytes = block.decodedBytes();
      long plain = (long) block.data().length + BLOCK_OVERHEAD;
      bytes = plain < WHOLE_REGIONS_FROM ? plain : 2 * Long.highestOneBit(plain);
    }

    @Override
    public int rows() {
      return rows;
    }

    @Override
    public long decodedBytes() {
      return decodedBytes;
    }

    @Override
    public Block load() {
      synchronized (TaskMemory.this) {
        return block != null
            ? block
            : new Block(
                rows, decodedBytes, Objects.requireNonNull(place, "the block was released").read());
      }
    }

    @Override
    public void release() {
      synchronized (TaskMemory.this) {
        if (inMemory.remove(this)) {
          blockBytes -= granted;
          freeMemory(granted);
        }
        if (place != null) {
          files.release(place);
        }
        block = null;
        place = null;
      }
    }
  }
}
