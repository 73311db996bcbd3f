package dev.mullion.testing;

import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;
import scala.Function1;

/** How a query's rows are read. */
public enum Reader {
  COLLECT,
  /** As PySpark's {@code df.rdd} and a checkpoint read them: outside any SQL execution. */
  RDD,
  /** Written as Parquet, and read back. */
  WRITE;

  Outcome read(Supplier<Dataset<Row>> query) {
    StructType schema = new StructType();
    Plan plan = null;
    try {
      Dataset<Row> result = query.get();
      schema = result.schema();
      plan = new Plan(result.queryExecution().executedPlan());
      if (this == WRITE) {
        return write(result);
      }
      return new Outcome(
          schema, this == RDD ? throughRdd(result) : result.collectAsList(), plan, null);
    } catch (Exception e) {
      return new Outcome(schema, List.of(), plan, e);
    }
  }

  private static List<Row> throughRdd(Dataset<Row> result) {
    Function1<Object, Object> toRow =
        CatalystTypeConverters.createToScalaConverter(result.schema());
    return result.queryExecution().toRdd().toJavaRDD().map(InternalRow::copy).collect().stream()
        .map(row -> (Row) toRow.apply(row))
        .toList();
  }

  private static Outcome write(Dataset<Row> result) {
    SparkSession session = result.sparkSession();
    String path = Sessions.temporaryDirectory().toString();
    result.createOrReplaceTempView("rows_to_write");
    session.read().schema(result.schema()).parquet(path).createOrReplaceTempView("written_rows");
    Dataset<Row> insert = session.sql("INSERT INTO written_rows SELECT * FROM rows_to_write");
    return new Outcome(
        result.schema(),
        session.read().schema(result.schema()).parquet(path).collectAsList(),
        new Plan(insert.queryExecution().executedPlan()),
        null);
  }
}
