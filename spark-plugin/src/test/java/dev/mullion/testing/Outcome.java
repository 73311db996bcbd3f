package dev.mullion.testing;

import java.util.List;
import java.util.Objects;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * What one session made of a query.
 *
 * @param executed null when the query was refused before it had a plan
 * @param error null when the query gave rows
 * @param lostShuffles whether {@link Faults} made Spark run tasks again
 */
public record Outcome(
    StructType schema,
    List<Row> rows,
    @Nullable Plan executed,
    @Nullable Throwable error,
    boolean lostShuffles) {

  public Outcome(
      StructType schema, List<Row> rows, @Nullable Plan executed, @Nullable Throwable error) {
    this(schema, rows, executed, error, false);
  }

  Outcome afterLoss() {
    return new Outcome(schema, rows, executed, error, true);
  }

  public Plan plan() {
    if (executed == null) {
      throw new AssertionError("The query was refused before it had a plan", error);
    }
    return executed;
  }

  public boolean failed() {
    return error != null;
  }

  /** Spark's innermost error class, else the class of the root cause, else "" for rows. */
  @SuppressWarnings("deprecation") // Spark 3.5 has no getCondition.
  public String errorClass() {
    String sparkClass = null;
    String javaClass = "";
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      javaClass = cause.getClass().getName();
      if (cause instanceof SparkThrowable spark && spark.getErrorClass() != null) {
        sparkClass = spark.getErrorClass();
      }
    }
    return Objects.requireNonNullElse(sparkClass, javaClass);
  }
}
