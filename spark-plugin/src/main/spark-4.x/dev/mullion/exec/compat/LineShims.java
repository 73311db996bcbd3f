package dev.mullion.exec.compat;

import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.window.WindowEvaluatorFactoryBase;
import org.apache.spark.sql.execution.window.WindowFunctionFrame;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Function1;
import scala.Tuple2;
import scala.collection.immutable.Seq;

/** What changed with Spark 4 and Scala 2.13. */
public final class LineShims {
  private LineShims() {}

  private record Frames(
      Seq<NamedExpression> windowExpression,
      Seq<Expression> partitionSpec,
      Seq<SortOrder> orderSpec,
      Seq<Attribute> childOutput,
      SQLMetric spillSize)
      implements WindowEvaluatorFactoryBase {}

  /** The frames of Spark's window operator, each with the calls that it evaluates. */
  public static List<
          Tuple2<
              scala.collection.mutable.Buffer<Expression>,
              Function1<InternalRow, WindowFunctionFrame>>>
      frameFactories(List<Alias> calls, List<SortOrder> order, List<Attribute> input) {
    return Scala.list(
        new Frames(
                Scala.seq(calls),
                Scala.seq(List.of()),
                Scala.seq(order),
                Scala.seq(input),
                new SQLMetric("size", 0))
            .windowFrameExpressionFactoryPairs());
  }

  /** Frees a batch that has been read, unless its producer will fill it again. */
  public static void release(ColumnarBatch batch) {
    batch.closeIfFreeable();
  }

  public static <T> scala.$less$colon$less<T, T> identityEvidence() {
    return scala.$less$colon$less$.MODULE$.refl();
  }
}
