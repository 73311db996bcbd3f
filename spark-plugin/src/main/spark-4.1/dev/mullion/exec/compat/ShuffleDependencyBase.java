package dev.mullion.exec.compat;

import dev.mullion.rules.compat.Scala;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.serializer.Serializer;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.internal.SQLConf;
import scala.Option;
import scala.Product2;

/** A shuffle dependency, as this Spark line makes it for its own exchange. */
public abstract class ShuffleDependencyBase
    extends ShuffleDependency<Object, InternalRow, InternalRow> {
  private static final long serialVersionUID = 1L;

  protected ShuffleDependencyBase(
      RDD<Product2<Object, InternalRow>> records,
      int reducers,
      Serializer serializer,
      ShuffleWriteProcessor writer,
      SQLConf conf) {
    super(
        records,
        new PartitionIdPassthrough(reducers),
        serializer,
        Option.empty(),
        Option.empty(),
        false,
        writer,
        BlockChecksum.forReducers(reducers, conf),
        conf.shuffleChecksumMismatchFullRetryEnabled(),
        Scala.tag(Integer.TYPE),
        Scala.tag(InternalRow.class),
        Scala.tag(InternalRow.class));
  }
}
