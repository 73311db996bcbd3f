package dev.mullion.exec.compat;

import java.lang.reflect.Field;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetDictionary;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.jspecify.annotations.Nullable;

/** Tells whether two batches of a Parquet column share a dictionary, which Spark keeps private. */
public final class Dictionaries {
  private static final @Nullable Field WRAPPER =
      FieldUtils.getDeclaredField(WritableColumnVector.class, "dictionary", true);
  private static final @Nullable Field WRAPPED =
      FieldUtils.getDeclaredField(ParquetDictionary.class, "dictionary", true);

  private Dictionaries() {}

  /** An object that is the same for as long as the dictionary is, or null if there is no such. */
  public static @Nullable Object identity(WritableColumnVector vector) {
    try {
      // Spark wraps the dictionary anew for each batch.
      return WRAPPER != null
              && WRAPPED != null
              && WRAPPER.get(vector) instanceof ParquetDictionary wrapper
          ? WRAPPED.get(wrapper)
          : null;
    } catch (IllegalAccessException e) {
      throw new IllegalStateException(e);
    }
  }
}
