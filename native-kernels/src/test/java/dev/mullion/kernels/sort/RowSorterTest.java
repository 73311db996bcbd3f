package dev.mullion.kernels.sort;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.RandomColumns;
import dev.mullion.kernels.column.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowSorterTest {
  private final RowSorter sorter = new RowSorter();

  private static Batch randomBatch(Random random, int seed) {
    List<ValueType> types =
        random.ints(3, 0, 4).mapToObj(List.of(ValueType.values())::get).toList();
    return RandomColumns.batch(random, types, 1 + random.nextInt(seed % 20 == 0 ? 9000 : 400));
  }

  @Test
  void sortsStablyAndMarksTheFirstKeyThatDiffers() {
    for (int seed = 0; seed < 600; seed++) {
      Random random = new Random(seed * 7919L);
      Batch batch = randomBatch(random, seed);
      List<SortKey> keys = new ArrayList<>(NaiveOrder.randomKeys(random, 0, 3));
      if (seed % 2 == 0 && batch.column(0).type() == ValueType.BYTES) {
        SortKey plain = keys.get(0);
        keys.set(
            0,
            new SortKey(
                plain.value(),
                plain.descending(),
                plain.nullsFirst(),
                (pool, a, b) -> pool.compare(a, pool, b)));
      }
      RowOrder order = sorter.refine(RowOrder.arrival(batch.size()), 1, batch, keys);

      int[] expected =
          IntStream.range(0, batch.size())
              .boxed()
              .sorted(NaiveOrder.of(batch, keys))
              .mapToInt(row -> row)
              .toArray();
      assertThat(order.rows()).as("seed %d", seed).isEqualTo(expected);
      for (int depth = 1; depth <= keys.size(); depth++) {
        Comparator<Integer> prefix = NaiveOrder.of(batch, keys.subList(0, depth));
        int[] starts =
            IntStream.rangeClosed(0, expected.length)
                .filter(i ->
                    i == 0
                        || i == expected.length
                        || prefix.compare(expected[i - 1], expected[i]) != 0)
                .toArray();
        assertThat(order.runStarts(1 + depth))
            .as("seed %d, depth %d", seed, depth)
            .isEqualTo(starts);
      }
    }
  }

  @Test
  void hashingFindsTheGroupsThatSortingDoes() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed * 7919L);
      Batch batch = randomBatch(random, seed);
      List<SortKey> keys = NaiveOrder.randomKeys(random, 0, 1 + random.nextInt(3));
      assertThat(groups(sorter.group(batch, keys)))
          .as("seed %d", seed)
          .isEqualTo(groups(sorter.groupAscending(batch, keys)));
    }
  }

  @Test
  void integerKeysAreGroupedAndAscendHoweverTheyPack() {
    for (int seed = 0; seed < 600; seed++) {
      Random random = new Random(seed * 7919L);
      int width = 1 + random.nextInt(3);
      Batch batch =
          RandomColumns.batch(
              random, Collections.nCopies(width, ValueType.LONG), 1 + random.nextInt(400));
      List<SortKey> keys = IntStream.range(0, width).mapToObj(SortKey::ascending).toList();
      RowOrder expected = new RowSorter().refine(RowOrder.arrival(batch.size()), 0, batch, keys);
      RowOrder ascending = sorter.groupAscending(batch, keys);
      assertThat(ascending.rows()).as("seed %d", seed).isEqualTo(expected.rows());
      assertThat(ascending.runStarts(1)).as("seed %d", seed).isEqualTo(expected.runStarts(width));
      assertThat(groups(new RowSorter().group(batch, keys)))
          .as("seed %d", seed)
          .isEqualTo(groups(ascending));
    }
  }

  @Test
  void placesEachRowOnTheRightSideOfEachPivot() {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed * 7919L);
      Batch batch = randomBatch(random, seed);
      List<SortKey> keys = NaiveOrder.randomKeys(random, 0, 3);
      int pivots = 1 + random.nextInt(Math.min(12, batch.size()));
      RowOrder order = sorter.placeAmong(pivots, batch, keys);
      for (int at = 0; at < order.size(); at++) {
        int pivot = order.rows()[at];
        for (int depth = 1; pivot < pivots && depth <= keys.size(); depth++) {
          Comparator<Integer> prefix = NaiveOrder.of(batch, keys.subList(0, depth));
          int start = order.runStart(at, 1 + depth);
          int end = order.runEnd(at, 1 + depth);
          assertThat(
                  Arrays.stream(order.rows())
                      .map(row -> Integer.signum(prefix.compare(row, pivot)))
                      .toArray())
              .as("seed %d, depth %d", seed, depth)
              .isEqualTo(
                  IntStream.range(0, order.size())
                      .map(i -> i < start ? -1 : i < end ? 0 : 1)
                      .toArray());
        }
      }
    }
  }

  private static List<List<Integer>> groups(RowOrder order) {
    int[] starts = order.runStarts(1);
    return IntStream.range(0, starts.length - 1)
        .mapToObj(g -> Arrays.stream(order.rows(), starts[g], starts[g + 1]).boxed().toList())
        .sorted(Comparator.comparing(group -> group.get(0)))
        .toList();
  }
}
