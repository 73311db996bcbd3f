package dev.mullion.exec.compat;

import java.lang.reflect.Field;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.parquet.column.Dictionary;
import org.apache.spark.sql.execution.datasources.parquet.ParquetDictionary;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/** The dictionary that the batches of a Parquet column share, which Spark keeps private. */
public final class Dictionaries {
  private static final @Nullable Field WRAPPER =
      FieldUtils.getDeclaredField(WritableColumnVector.class, "dictionary", true);
  private static final @Nullable Field WRAPPED =
      FieldUtils.getDeclaredField(ParquetDictionary.class, "dictionary", true);

  private Dictionaries() {}

  /** The same object for as long as the vector's dictionary lasts, or null if it has none such. */
  public static @Nullable Dictionary of(WritableColumnVector vector) {
    try {
      // Spark wraps the dictionary anew for each batch.
      return WRAPPER != null
              && WRAPPED != null
              && WRAPPER.get(vector) instanceof ParquetDictionary wrapper
              && WRAPPED.get(wrapper) instanceof Dictionary dictionary
          ? dictionary
          : null;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
