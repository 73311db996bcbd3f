package dev.mullion.rules.stack;

import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.nio.ByteOrder;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RangeFrame$;
import org.apache.spark.sql.catalyst.expressions.RowFrame$;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.expressions.WindowFrame;
import org.apache.spark.sql.catalyst.expressions.WindowFunctionType;
import org.apache.spark.sql.catalyst.expressions.WindowFunctionType$;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.ObjectType;
import org.jspecify.annotations.Nullable;

/** Why a window is left to Spark. */
public final class Declines {
  private Declines() {}

  /** Null if Mullion can run the window. */
  public static @Nullable String reason(Window window) {
    if (!ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN)) {
      return "the processor is big-endian";
    }
    for (NamedExpression expression : Scala.<NamedExpression>list(window.windowExpressions())) {
      if (WindowFunctionType$.MODULE$.functionType(expression)
          instanceof WindowFunctionType.Python$) {
        return "a Python UDF is its window function";
      }
    }
    // The optimizer can fold a call to a constant, or replace it with a column of the child.
    if (!window
        .windowExpressions()
        .exists(column -> ((Expression) column).exists(WindowExpression.class::isInstance))) {
      return "it has no window function";
    }
    if (window.expressions().exists(column -> column.exists(Declines::isUnknownFrame))) {
      return "its frame is neither ROWS nor RANGE";
    }
    for (Attribute column : Scala.<Attribute>list(window.output())) {
      if (!canCarry(column.dataType())) {
        return "column "
            + column.name()
            + " has the type "
            + column.dataType().simpleString()
            + ", which has no binary row format";
      }
    }
    return null;
  }

  private static boolean isUnknownFrame(Expression part) {
    return part instanceof WindowFrame
        && !(part instanceof SpecifiedWindowFrame frame
            && (frame.frameType() instanceof RowFrame$
                || frame.frameType() instanceof RangeFrame$));
  }

  public static boolean canCarry(DataType type) {
    return !(StorageType.stored(type) instanceof ObjectType)
        && (StorageType.of(type) != StorageType.OPAQUE || !UnsafeRow.isFixedLength(type));
  }
}
