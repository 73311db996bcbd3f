package dev.mullion.kernels.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.RandomColumns;
import dev.mullion.kernels.column.ValueType;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class KeyTableTest {
  @Test
  void itNeverTakesMoreThanItAnnounced() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed * 7919L);
      List<ValueType> types =
          random
              .ints(1 + random.nextInt(3), 0, ValueType.values().length)
              .mapToObj(List.of(ValueType.values())::get)
              .toList();
      KeyTable table = new KeyTable(random.nextBoolean() ? 0 : random.nextInt(20_000));
      for (int round = 0; round < 4; round++) {
        Batch key = RandomColumns.batch(random, types, 1 + random.nextInt(1 << random.nextInt(16)));
        long announced = table.bytesAfter(types, key.size(), key.maxStringBytes(key.size()));
        table.number(key.columns(), key.size());
        assertThat(table.retainedBytes()).as("seed %d", seed).isLessThanOrEqualTo(announced);
      }
    }
  }
}
