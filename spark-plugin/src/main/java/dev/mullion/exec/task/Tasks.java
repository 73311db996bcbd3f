package dev.mullion.exec.task;

import dev.mullion.kernels.column.RowException;
import dev.mullion.rules.compat.Scala;
import java.io.Serializable;
import java.nio.ByteBuffer;
import org.apache.spark.SparkEnv;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/** Running Java code on the partitions of an RDD. */
public final class Tasks {
  private Tasks() {}

  /** The work of one task. It is sent to executors, so it must not hold a plan. */
  public interface Work<A, B> extends Serializable {
    scala.collection.Iterator<B> run(scala.collection.Iterator<A> input);
  }

  public static <A, B> RDD<B> map(RDD<A> input, Class<?> itemType, Work<A, B> work) {
    Scala.Fn<scala.collection.Iterator<A>, scala.collection.Iterator<B>> function = work::run;
    return input.mapPartitionsInternal(function, false, Scala.tag(itemType));
  }

  /**
   * For values that travel between tasks and the driver: as bytes, they need no Kryo registration.
   */
  public static byte[] toBytes(@Nullable Object value) {
    return org.apache.spark.network.util.JavaUtils.bufferToArray(
        SparkEnv.get().closureSerializer().newInstance().serialize(value, Scala.tag(Object.class)));
  }

  @SuppressWarnings("TypeParameterUnusedInFormals")
  public static <T> T fromBytes(byte[] bytes) {
    return SparkEnv.get()
        .closureSerializer()
        .newInstance()
        .<T>deserialize(
            ByteBuffer.wrap(bytes),
            org.apache.spark.util.Utils.getContextOrSparkClassLoader(),
            Scala.tag(Object.class));
  }

  /** Waits for a job, and throws its error as it is. */
  public static <T> T await(scala.concurrent.Future<T> job) {
    try {
      org.apache.spark.util.ThreadUtils.awaitReady(job, scala.concurrent.duration.Duration.Inf());
    } catch (SparkException e) {
      RowException.<RuntimeException>rethrow(e);
    }
    return job.value().get().get();
  }

  public static void onCompletion(Runnable action) {
    TaskContext.get()
        .addTaskCompletionListener(
            (org.apache.spark.util.TaskCompletionListener) context -> action.run());
  }
}
