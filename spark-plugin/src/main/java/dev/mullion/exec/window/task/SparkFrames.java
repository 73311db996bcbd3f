package dev.mullion.exec.window.task;

import dev.mullion.exec.compat.LineShims;
import dev.mullion.exec.compat.RowArrays;
import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.rows.RowReader;
import dev.mullion.exec.rows.RowWriter;
import dev.mullion.exec.rows.Schema;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.window.GeneralPath;
import dev.mullion.rules.compat.Scala;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.SpecificInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.execution.ExternalAppendOnlyUnsafeRowArray;
import org.apache.spark.sql.execution.window.WindowFunctionFrame;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;
import scala.Function1;

/** The general path: our sorted rows, fed to the frames that Spark's own window operator uses. */
final class SparkFrames implements GeneralPath {
  private final ExpressionBinder.Inputs inputs;
  private final TaskContext context = TaskContext.get();
  private final RowWriter writer;
  private final RowReader reader;
  private final ExternalAppendOnlyUnsafeRowArray partition = RowArrays.forWindow(SQLConf.get());
  private final WindowFunctionFrame[] frames;
  private final InternalRow results;
  private final UnsafeProjection inCallOrder;
  private scala.collection.@Nullable Iterator<UnsafeRow> rows;
  private int index;

  /** The calls are all of one window. */
  SparkFrames(List<Alias> calls, ExpressionBinder binder) {
    List<Expression> windows = calls.stream().map(Alias::child).toList();
    List<SortOrder> order =
        Scala.list(((WindowExpression) windows.get(0)).windowSpec().orderSpec());
    inputs =
        binder.inputs(
            Stream.concat(
                    windows.stream().map(w -> ((WindowExpression) w).windowFunction()),
                    order.stream())
                .toList());
    writer = new RowWriter(Schema.of(inputs.attributes()));
    reader = new RowReader(Schema.of(windows));

    // Spark groups the calls by frame, and writes their results in that order.
    List<Expression> byFrame = new ArrayList<>();
    List<Function1<InternalRow, WindowFunctionFrame>> factories = new ArrayList<>();
    for (var pair : LineShims.frameFactories(calls, order, inputs.attributes())) {
      byFrame.addAll(Scala.<Expression>list(pair._1()));
      factories.add(pair._2());
    }
    results = new SpecificInternalRow(Scala.seq(Schema.of(byFrame).types()));
    frames =
        factories.stream()
            .map(factory -> factory.apply(results))
            .toArray(WindowFunctionFrame[]::new);
    inCallOrder =
        UnsafeProjection.create(
            Scala.<Expression>seq(
                windows.stream()
                    .map(w -> new BoundReference(byFrame.indexOf(w), w.dataType(), w.nullable()))
                    .toList()));
  }

  @Override
  public void clear() {
    partition.clear();
    rows = null;
  }

  @Override
  public void add(LazyBatch sorted, int from, int to) {
    inputs.bind(writer, sorted);
    for (int i = from; i < to; i++) {
      partition.add(writer.row(i));
    }
  }

  @Override
  public void evaluate(int count, BatchBuffer out) {
    if (rows == null) {
      for (WindowFunctionFrame frame : frames) {
        frame.prepare(partition);
      }
      rows = partition.generateIterator();
      index = 0;
    }
    out.ensure(count);
    for (int i = 0; i < count; i++, index++) {
      // One row can cost the whole partition, so a slice can take hours.
      context.killTaskIfInterrupted();
      UnsafeRow current = rows.next();
      for (WindowFunctionFrame frame : frames) {
        frame.write(index, current);
      }
      reader.append(inCallOrder.apply(results), out);
    }
  }
}
