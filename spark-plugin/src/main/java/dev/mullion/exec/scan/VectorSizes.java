package dev.mullion.exec.scan;

import dev.mullion.exec.compat.Dictionaries;
import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.kernels.column.Batch;
import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.type.StorageType;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import org.apache.parquet.column.Dictionary;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;

/**
 * Divides rows of one of Spark's column batches into parts of about {@link Batch#MAX_BYTES}, before
 * any is copied. Spark bounds its batches by rows alone.
 */
final class VectorSizes {
  private static final long UNKNOWN = Integer.MAX_VALUE;

  private final List<Strings> strings;
  private final int maxRows;
  private long[] rowBytes = new long[0];
  private boolean measured;
  private int count;

  /**
   * @param read the expressions whose input columns will be copied
   * @param results how many columns will be made of them
   */
  VectorSizes(Collection<Expression> read, int results, ExpressionBinder binder) {
    List<Attribute> inputs =
        read.stream()
            .flatMap(e -> Scala.<Attribute>list(e.references()).stream())
            .distinct()
            .toList();
    maxRows = Batch.maxRows(Math.max(results, inputs.size()));
    strings =
        inputs.stream()
            .filter(
                column -> List.of(StorageType.STRING, StorageType.BINARY).contains(layout(column)))
            .map(column -> new Strings(binder.channel(column), layout(column)))
            .toList();
  }

  private static StorageType layout(Attribute column) {
    return StorageType.of(column.dataType());
  }

  /** Turns to the given rows of {@code batch}, or with null the first {@code size}. */
  void measure(ColumnarBatch batch, int @Nullable [] rows, int size) {
    count = size;
    long atMost = 0;
    for (Strings column : strings) {
      atMost += column.maxBytes(batch, size);
    }
    measured = atMost > Batch.MAX_BYTES;
    if (measured) {
      rowBytes = rowBytes.length < size ? new long[size] : rowBytes;
      Arrays.fill(rowBytes, 0, size, 0);
      for (Strings column : strings) {
        column.addLengths(batch, rows, size, rowBytes);
      }
    }
  }

  /** The end of the part that starts at the {@code from}-th of those rows. It has at least one. */
  int end(int from) {
    int end = from + Math.min(count - from, maxRows);
    if (measured) {
      long bytes = rowBytes[from];
      for (int i = from + 1; i < end; i++) {
        bytes += rowBytes[i];
        if (bytes > Batch.MAX_BYTES) {
          return i;
        }
      }
    }
    return end;
  }

  /** One column of strings or binary values. */
  private static final class Strings {
    private final int ordinal;
    private final StorageType layout;
    private @Nullable Dictionary dictionary;
    private long longestEntry;

    Strings(int ordinal, StorageType layout) {
      this.ordinal = ordinal;
      this.layout = layout;
    }

    /** A bound for any {@code size} rows that reads none of them. */
    @SuppressWarnings("ReferenceEquality")
    long maxBytes(ColumnarBatch batch, int size) {
      WritableColumnVector own = own(batch);
      Dictionary last = dictionary;
      dictionary = own == null ? null : Dictionaries.of(own);
      if (dictionary != null) {
        longestEntry = dictionary == last ? longestEntry : longestEntry(dictionary);
        return longestEntry * size;
      }
      // A producer that puts its bytes in place, and does not append them, leaves this at zero.
      int appended = own == null || own.hasDictionary() ? 0 : own.arrayData().getElementsAppended();
      return appended > 0 ? appended : UNKNOWN;
    }

    private @Nullable WritableColumnVector own(ColumnarBatch batch) {
      ColumnVector vector = batch.column(ordinal);
      return VectorReader.isOwn(vector) ? (WritableColumnVector) vector : null;
    }

    private static int longestEntry(Dictionary dictionary) {
      int longest = 0;
      for (int id = 0; id <= dictionary.getMaxId(); id++) {
        longest = Math.max(longest, dictionary.decodeToBinary(id).length());
      }
      return longest;
    }

    /** Follows {@link #maxBytes} for the same batch. */
    void addLengths(ColumnarBatch batch, int @Nullable [] rows, int size, long[] rowBytes) {
      ColumnVector vector = batch.column(ordinal);
      WritableColumnVector own = own(batch);
      boolean mayHaveNull = VectorReader.mayHaveNull(vector);
      for (int i = 0; i < size; i++) {
        int row = rows == null ? i : rows[i];
        rowBytes[i] += mayHaveNull && vector.isNullAt(row) ? 0 : length(vector, own, row);
      }
    }

    private int length(ColumnVector vector, @Nullable WritableColumnVector own, int row) {
      if (own != null && dictionary != null) {
        return dictionary.decodeToBinary(own.getDictionaryIds().getDictId(row)).length();
      } else if (own != null && !own.hasDictionary()) {
        return own.getArrayLength(row);
      }
      return layout == StorageType.BINARY
          ? vector.getBinary(row).length
          : vector.getUTF8String(row).numBytes();
    }
  }
}
