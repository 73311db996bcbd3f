package dev.mullion.exec.expression;

import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.sort.SortKey;
import dev.mullion.rules.compat.Scala;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BaseOrdering;
import org.apache.spark.sql.catalyst.expressions.RowOrdering;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.DataType;

/** Spark's order of a collated or nested type, on values stored as bytes. */
final class SparkOrder implements SortKey.OpaqueOrder {
  private final BaseOrdering ordering;
  private final UnsafeRowWriter left = new UnsafeRowWriter(1);
  private final UnsafeRowWriter right = new UnsafeRowWriter(1);

  SparkOrder(DataType type) {
    ordering = RowOrdering.createNaturalAscendingOrdering(Scala.seq(List.of(type)));
  }

  @Override
  public int compare(BytePool pool, int leftCode, int rightCode) {
    return ordering.compare(row(left, pool, leftCode), row(right, pool, rightCode));
  }

  private static UnsafeRow row(UnsafeRowWriter writer, BytePool pool, int code) {
    writer.reset();
    writer.write(0, pool.data(), pool.offset(code), pool.length(code));
    return writer.getRow();
  }
}
