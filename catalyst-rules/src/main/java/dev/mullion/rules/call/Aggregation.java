package dev.mullion.rules.call;

import java.io.Serializable;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** What a function of Mullion's own computes, a row at a time, for Spark's frame code to run. */
public sealed interface Aggregation extends Serializable
    permits KernelAggregation, DistinctAggregation, SetSize {
  String name();

  DataType dataType();

  boolean nullable();

  /** The state of an empty frame. */
  Accumulator start();

  /** Takes and gives values in Catalyst's internal form. */
  interface Accumulator {
    /** The values may be overwritten once this returns. */
    void add(@Nullable Object[] arguments);

    @Nullable Object result();
  }
}
