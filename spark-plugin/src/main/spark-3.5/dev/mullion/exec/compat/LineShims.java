package dev.mullion.exec.compat;

import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.LocalTableScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;
import org.apache.spark.sql.execution.window.WindowFunctionFrame;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.Tuple2;

/** What changed with Spark 4 and Scala 2.13. */
public final class LineShims {
  private LineShims() {}

  /** The frames of Spark's window operator, each with the calls that it evaluates. */
  public static List<
          Tuple2<
              scala.collection.mutable.Buffer<Expression>,
              Function1<InternalRow, WindowFunctionFrame>>>
      frameFactories(List<Alias> calls, List<SortOrder> order, List<Attribute> input) {
    SparkPlan child = new LocalTableScanExec(Scala.seq(input), Scala.seq(List.of()));
    return Scala.list(
        new WindowExec(Scala.seq(calls), Scala.seq(List.of()), Scala.seq(order), child)
            .windowFrameExpressionFactoryPairs());
  }

  /** On this line a batch is freed by whoever made it. */
  public static void release(ColumnarBatch batch) {}

  public static <T> scala.Predef.$less$colon$less<T, T> identityEvidence() {
    return scala.Predef.$conforms();
  }
}
