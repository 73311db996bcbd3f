package dev.mullion.exec.task;

import dev.mullion.kernels.column.RowException;
import dev.mullion.rules.compat.Scala;
import java.io.Serializable;
import org.apache.spark.SparkException;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;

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
