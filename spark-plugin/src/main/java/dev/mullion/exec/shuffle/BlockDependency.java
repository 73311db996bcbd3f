package dev.mullion.exec.shuffle;

import dev.mullion.exec.compat.ShuffleDependencyBase;
import dev.mullion.exec.memory.BufferMemory;
import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.task.Tasks;
import dev.mullion.rules.Settings;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.BaseShuffleHandle;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.shuffle.sort.BypassMergeSortShuffleHandle;
import org.apache.spark.shuffle.sort.SerializedShuffleHandle;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.storage.ShuffleDataBlockId;
import scala.Product2;

/**
 * A shuffle of blocks. Two of the three writers of Spark's shuffle manager first copy all bytes, to
 * a file per reducer or to memory pages. This asks for the third, which only sorts the records
 * before it writes them once. Their blocks wait in memory of ours, which any operator can spill.
 */
final class BlockDependency extends ShuffleDependencyBase {
  private static final long serialVersionUID = 1L;

  private final ShuffleHandle handle;

  private BlockDependency(
      RDD<Product2<Object, InternalRow>> records,
      int reducers,
      ShuffleWriteProcessor writer,
      SQLConf conf,
      boolean sortsRecords) {
    super(records, reducers, new BlockSerializer(), writer, conf);
    ShuffleHandle registered = super.shuffleHandle();
    boolean copies =
        registered instanceof BypassMergeSortShuffleHandle
            || registered instanceof SerializedShuffleHandle;
    handle = sortsRecords && copies ? new BaseShuffleHandle<>(shuffleId(), this) : registered;
  }

  static BlockDependency of(
      RDD<Product2<Object, InternalRow>> records,
      int reducers,
      ShuffleWriteProcessor writer,
      SQLConf conf) {
    SparkConf core = SparkEnv.get().conf();
    // The old protocol names map output by partition, so a failed attempt cannot tell its own file.
    if (!core.get("spark.shuffle.manager", "sort").equals("sort")
        || core.getBoolean("spark.shuffle.useOldFetchProtocol", false)) {
      return new BlockDependency(records, reducers, writer, conf, false);
    }
    Storing storing = new Storing(Settings.of(conf).spillBytes());
    BlockDependency dependency =
        new BlockDependency(
            Tasks.map(records, Product2.class, storing), reducers, writer, conf, true);
    storing.shuffleId = dependency.shuffleId();
    return dependency;
  }

  @Override
  public ShuffleHandle shuffleHandle() {
    return handle;
  }

  /** Stores each block of a map task until the writer takes it. */
  private static final class Storing
      implements Tasks.Work<Product2<Object, InternalRow>, Product2<Object, InternalRow>> {
    private static final long serialVersionUID = 1L;

    private final long spillBytes;
    private int shuffleId;

    Storing(long spillBytes) {
      this.spillBytes = spillBytes;
    }

    @Override
    public scala.collection.Iterator<Product2<Object, InternalRow>> run(
        scala.collection.Iterator<Product2<Object, InternalRow>> records) {
      TaskMemory memory = BufferMemory.forMapOutput(spillBytes);
      TaskContext.get()
          .addTaskFailureListener(
              (org.apache.spark.util.TaskFailureListener)
                  (task, error) -> deletePartialOutput(task));
      return ShuffledBlock.keyed(
          () -> records.hasNext() ? ((ShuffledBlock) records.next()._2()).storedIn(memory) : null);
    }

    /**
     * Unlike the other two, this writer leaves its file behind when it fails, as on a full disk.
     */
    private void deletePartialOutput(TaskContext task) {
      File output =
          SparkEnv.get()
              .blockManager()
              .diskBlockManager()
              .getFile(new ShuffleDataBlockId(shuffleId, task.taskAttemptId(), 0));
      File[] partial =
          output
              .getParentFile()
              .listFiles((folder, name) -> name.startsWith(output.getName() + "."));
      try {
        for (File file : partial == null ? new File[0] : partial) {
          // It is still open, so deleting it would not free its room.
          Files.write(file.toPath(), new byte[0]);
          Files.delete(file.toPath());
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
