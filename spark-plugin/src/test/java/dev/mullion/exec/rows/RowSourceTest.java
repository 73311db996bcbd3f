package dev.mullion.exec.rows;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.mullion.exec.task.SourceIterator;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RowSourceTest {
  private static final Schema SCHEMA = new Schema(List.of(DataTypes.BinaryType));

  @ParameterizedTest
  @CsvSource({"0, 1", "5, 1", "2048, 1", "3000, 1", "3000, 2000", "3, 3000000"})
  void smallBatchesOfAllRowsComeBeforeAnError(int goodRows, int length) {
    RuntimeException error = new ArithmeticException();
    AtomicInteger calls = new AtomicInteger();
    Source<InternalRow> input =
        () -> {
          if (calls.getAndIncrement() == goodRows) {
            throw error;
          }
          return new GenericInternalRow(new Object[] {new byte[length]});
        };
    Source<LazyBatch> batches = RowReader.batches(new SourceIterator<>(input), SCHEMA);

    int seen = 0;
    for (LazyBatch batch;
        seen < goodRows && (batch = batches.next()) != null;
        seen += batch.size()) {
      assertThat(batch.column(0).pool().usedBytes()).isLessThan(Batch.MAX_BYTES + length);
    }
    assertThat(seen).isEqualTo(goodRows);
    assertThatThrownBy(batches::next).isSameAs(error);
    assertThatThrownBy(batches::next).isSameAs(error);
    assertThat(calls).hasValue(goodRows + 1);
  }
}
