package dev.mullion.rules.call;

import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The size of Spark's collect_set.
 *
 * @param function reads its argument from field 0 of a row
 */
public record SetSize(CollectSet function) implements Aggregation {
  @Override
  public String name() {
    return "collect_set_size";
  }

  @Override
  public DataType dataType() {
    return DataTypes.IntegerType;
  }

  @Override
  public boolean nullable() {
    return false;
  }

  @Override
  public Accumulator start() {
    var set = function.createAggregationBuffer();
    return new Accumulator() {
      @Override
      public void add(@Nullable Object[] arguments) {
        function.update(set, new GenericInternalRow(arguments));
      }

      @Override
      public Object result() {
        return set.size();
      }
    };
  }
}
