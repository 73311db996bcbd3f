package dev.mullion.exec.rows;

import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.rules.type.StorageType;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/** The Spark types of a batch's columns. */
public record Schema(List<DataType> types) implements Serializable {
  public static Schema of(List<? extends Expression> columns) {
    return new Schema(columns.stream().map(Expression::dataType).toList());
  }

  public int width() {
    return types.size();
  }

  public StorageType[] layouts() {
    return types.stream().map(StorageType::of).toArray(StorageType[]::new);
  }

  public List<ValueType> valueTypes() {
    return types.stream().map(type -> StorageType.of(type).valueType()).toList();
  }

  /** The bytes that the rows would take as UnsafeRows, which is the size that Spark plans by. */
  public long rowBytes(LazyBatch rows) {
    long bytes =
        (long) rows.size() * (UnsafeRow.calculateBitSetWidthInBytes(width()) + 8L * width());
    for (int c = 0; c < width(); c++) {
      Column column = rows.column(c);
      if (column.type() == ValueType.WIDE) {
        bytes += 16L * rows.size();
      } else if (column.type() == ValueType.BYTES) {
        BytePool pool = column.pool();
        long[] codes = column.values();
        for (int i = 0; i < rows.size(); i++) {
          bytes += RowWriter.padded(pool.length((int) codes[i]));
        }
      }
    }
    return bytes;
  }
}
