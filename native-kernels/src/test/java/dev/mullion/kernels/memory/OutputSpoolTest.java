package dev.mullion.kernels.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.RandomColumns;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Whenever memory is borrowed or taken back, the same rows leave in the same order. */
class OutputSpoolTest {
  private static final List<ValueType> TYPES = List.of(ValueType.values());

  @Test
  void givesEveryRowOnceAndThenTheError() {
    int drops = 0;
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      FickleTask task = new FickleTask(random, 1000);
      List<Batch> batches =
          random.ints(random.nextInt(12), 1, 80).boxed().toList().stream()
              .map(size -> RandomColumns.batch(random, TYPES, size))
              .toList();
      boolean fails = random.nextBoolean();
      Iterator<Batch> unread = batches.iterator();
      Source<Batch> evaluator =
          () -> {
            task.repay();
            task.borrow(random.nextInt(4000));
            if (!unread.hasNext() && fails) {
              throw new ArithmeticException("after the last row");
            }
            return unread.hasNext() ? unread.next() : null;
          };
      AtomicInteger dropped = new AtomicInteger();
      OutputSpool spool = new OutputSpool(evaluator, dropped::incrementAndGet, task);
      List<List<Object>> read = new ArrayList<>();
      Throwable error =
          catchThrowable(() -> {
            for (Batch batch; (batch = spool.next()) != null; ) {
              read.addAll(RandomColumns.rows(batch));
            }
          });
      assertThat(read)
          .as("seed %d", seed)
          .isEqualTo(
              batches.stream().flatMap(batch -> RandomColumns.rows(batch).stream()).toList());
      assertThat(error == null ? "" : error.getMessage())
          .isEqualTo(fails ? "after the last row" : "");
      assertThat(task.liveBlocks()).isZero();
      drops += dropped.get();
    }
    assertThat(drops).isPositive();
  }

  @Test
  void aLargeBatchLeavesInPartsSoThatItsMemoryCanGoBack() {
    long[] values = LongStream.range(0, 5_000_000).toArray();
    Batch large = new Batch(values.length, List.of(Column.of(ValueType.LONG, values)));
    FickleTask task = new FickleTask(new Random(1), 1000);
    OutputSpool spool = new OutputSpool(new ArrayDeque<>(List.of(large))::poll, () -> {}, task);
    long next = 0;
    for (Batch batch; (batch = spool.next()) != null; next += batch.size()) {
      assertThat(batch.bytes()).isLessThanOrEqualTo(8 << 20);
      assertThat(batch.column(0).values()[batch.size() - 1]).isEqualTo(next + batch.size() - 1);
    }
    assertThat(next).isEqualTo(values.length);
  }
}
