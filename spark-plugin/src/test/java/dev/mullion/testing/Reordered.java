package dev.mullion.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A source that gives each task the same rows in another order each time, as a database does. */
public final class Reordered {
  private Reordered() {}

  public static JavaRDD<Row> rows(SparkSession session, List<Row> rows, int tasks) {
    return of(JavaSparkContext.fromSparkContext(session.sparkContext()).parallelize(rows, tasks));
  }

  /** The column {@code id}, from 0, in four tasks. */
  public static Dataset<Row> ids(SparkSession session, long count) {
    Dataset<Row> range = session.range(0, count, 1, 4).toDF();
    return session.createDataFrame(of(range.javaRDD()), range.schema());
  }

  private static JavaRDD<Row> of(JavaRDD<Row> ordered) {
    return ordered.mapPartitions(rows -> {
      List<Row> shuffled = new ArrayList<>();
      rows.forEachRemaining(shuffled::add);
      Collections.shuffle(shuffled, new Random(TaskContext.get().taskAttemptId()));
      return shuffled.iterator();
    });
  }
}
