package dev.mullion.exec.split;

import dev.mullion.kernels.column.RowException;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.Dependency;
import org.apache.spark.OneToOneDependency;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jspecify.annotations.Nullable;

/**
 * The same rows, for every job but the first, which fails with a given error. Spark remembers an
 * error that an operator throws as it makes its RDD, and throws it again for each later action.
 */
public final class FailsOnce extends RDD<InternalRow> {
  private static final long serialVersionUID = 1L;

  private final RDD<InternalRow> rows;
  private transient @Nullable Exception error;

  public FailsOnce(RDD<InternalRow> rows, Exception error) {
    super(rows, Scala.tag(InternalRow.class));
    this.rows = rows;
    this.error = error;
  }

  /** The scheduler asks for these as a job is submitted. Parents ask for the partitions earlier. */
  @Override
  public scala.collection.immutable.List<Dependency<?>> getDependencies() {
    Exception first = error;
    error = null;
    if (first != null) {
      RowException.<RuntimeException>rethrow(first);
    }
    return Scala.seq(List.of(new OneToOneDependency<>(rows)));
  }

  @Override
  public Partition[] getPartitions() {
    return rows.partitions();
  }

  @Override
  public scala.collection.Iterator<InternalRow> compute(Partition partition, TaskContext context) {
    return rows.iterator(partition, context);
  }
}
