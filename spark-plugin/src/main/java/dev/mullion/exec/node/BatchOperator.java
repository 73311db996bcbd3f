package dev.mullion.exec.node;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * An operator that reads encoded blocks if it is above our exchange, and gives column batches to a
 * parent that can take them.
 */
public interface BatchOperator extends MullionPlan {
  /** The same operator, with these columns as its output. Our loops can compute them all. */
  SparkPlan projecting(List<NamedExpression> columns);

  /** Whether it gives rows before it has read all its input. */
  boolean streams();
}
