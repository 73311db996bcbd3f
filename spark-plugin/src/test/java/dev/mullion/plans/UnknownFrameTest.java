package dev.mullion.plans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.stack.Declines;
import org.apache.spark.sql.catalyst.expressions.FrameType;
import org.apache.spark.sql.catalyst.expressions.SpecifiedWindowFrame;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.AbstractDataType;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Spark is adding frames of GROUPS, which must not be taken for RANGE. */
class UnknownFrameTest {
  private static final FrameType GROUPS =
      new FrameType() {
        @Override
        public AbstractDataType inputType() {
          return DataTypes.IntegerType;
        }

        @Override
        public String sql() {
          return "GROUPS";
        }
      };

  @Test
  void isLeftToSpark() {
    Window known =
        (Window)
            Events.SESSIONS
                .stock()
                .sql("SELECT sum(v) OVER (ORDER BY o RANGE 1 PRECEDING) FROM t")
                .queryExecution()
                .optimizedPlan()
                .find(Window.class::isInstance)
                .get();
    Window unknown =
        (Window)
            known.mapExpressions(column ->
                Scala.transformUp(
                    column,
                    part ->
                        part instanceof SpecifiedWindowFrame frame
                            ? new SpecifiedWindowFrame(GROUPS, frame.lower(), frame.upper())
                            : part));
    assertThat(Declines.reason(known)).isNull();
    assertThat(Declines.reason(unknown)).isEqualTo("its frame is neither ROWS nor RANGE");
  }
}
