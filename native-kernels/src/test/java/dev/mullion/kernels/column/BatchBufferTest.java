package dev.mullion.kernels.column;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BatchBufferTest {
  private static final List<ValueType> TYPES = List.of(ValueType.values());

  @Test
  void retainedRowsAndLaterOnesKeepTheirValues() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed * 7919L);
      BatchBuffer buffer = new BatchBuffer(TYPES);
      List<List<Object>> expected = new ArrayList<>();
      Batch batch = RandomColumns.batch(random, TYPES, 100);
      for (int round = 0; round < 6; round++) {
        if (random.nextBoolean()) {
          batch =
              RandomColumns.batch(random, TYPES, 1 + random.nextInt(seed % 50 == 0 ? 30_000 : 200));
        }
        buffer.append(batch);
        expected.addAll(RandomColumns.rows(batch));
        int[] kept =
            IntStream.range(0, buffer.size()).filter(row -> random.nextInt(3) > 0).toArray();
        buffer.retain(kept);
        expected = new ArrayList<>(Arrays.stream(kept).mapToObj(expected::get).toList());
      }
      assertThat(RandomColumns.rows(buffer.batch())).as("seed %d", seed).isEqualTo(expected);
    }
  }

  @Test
  void growthIsAnnouncedBeforeItHappens() {
    int rows = 500;
    BatchBuffer buffer = new BatchBuffer(List.of(ValueType.BYTES, ValueType.LONG));
    Random random = new Random(1);
    byte[] value = new byte[100];
    for (int round = 0; round < 200; round++) {
      ColumnBuffer text = new ColumnBuffer(ValueType.BYTES, rows);
      for (int row = 0; row < rows; row++) {
        random.nextBytes(value);
        text.values()[row] = text.pool().add(value, 0, value.length);
      }
      long announced = buffer.bytesAfter(rows);
      buffer.append(
          new Batch(rows, List.of(text.column(), Column.of(ValueType.LONG, new long[rows]))));
      if (round > 0) {
        assertThat(announced)
            .isBetween(buffer.retainedBytes() * 9 / 10, 2 * buffer.retainedBytes());
      }
    }
  }

  @Test
  void droppedBytesAreFreedAndKeptOnesStillShared() {
    ColumnBuffer text = new ColumnBuffer(ValueType.BYTES, 100);
    Arrays.setAll(text.values(), row -> text.pool().add(new byte[row], 0, row));
    BatchBuffer buffer = new BatchBuffer(List.of(ValueType.BYTES));
    buffer.append(new Batch(100, List.of(text.column())));
    buffer.retain(new int[] {7, 50});
    assertThat(buffer.column(0).pool().usedBytes()).isEqualTo(57);
    buffer.append(new Batch(100, List.of(text.column())), 50, 1);
    assertThat(buffer.column(0).pool().usedBytes()).isEqualTo(57);
  }
}
