package dev.mullion.kernels.testing;

import static dev.mullion.kernels.testing.Property.DOUBLES;
import static dev.mullion.kernels.testing.Property.LONGS;
import static dev.mullion.kernels.testing.Property.TEXTS;
import static dev.mullion.kernels.testing.Property.WIDE;
import static dev.mullion.kernels.testing.Property.compare;
import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.frame.Region;
import dev.mullion.kernels.function.Boxed;
import dev.mullion.kernels.function.ExtremeRow;
import dev.mullion.kernels.function.Pick;
import dev.mullion.kernels.function.Position;
import dev.mullion.kernels.function.Ranking;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The functions that select a row, and the ranks. */
class SelectionPropertyTest {
  @ParameterizedTest
  @CsvSource({
    "1, false, false",
    "1, true, false",
    "1, false, true",
    "1, true, true",
    "7, false, true",
    "7, true, false",
    "2000, true, true"
  })
  void pick(int n, boolean fromEnd, boolean ignoreNulls) {
    for (List<?> values : List.of(DOUBLES, WIDE, TEXTS)) {
      new Property(new Pick(n, fromEnd, ignoreNulls), values)
          .matches(frame -> {
            List<List<Object>> rows =
                frame.stream().filter(row -> !ignoreNulls || row.get(0) != null).toList();
            return rows.size() < n ? null : rows.get(fromEnd ? rows.size() - n : n - 1).get(0);
          });
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theLastOfEqualKeysWins(boolean greatest) {
    for (List<?> keys : List.of(LONGS, DOUBLES, WIDE, TEXTS)) {
      new Property(new ExtremeRow(greatest), TEXTS, keys)
          .matches(frame ->
              frame.stream()
                  .filter(row -> row.get(1) != null)
                  .reduce((a, b) -> compare(a.get(1), b.get(1)) * (greatest ? 1 : -1) > 0 ? a : b)
                  .map(row -> row.get(0))
                  .orElse(null));
    }
  }

  @ParameterizedTest
  @EnumSource
  void ranksOfPartitionsAndOfSlices(Ranking.Kind kind) {
    for (int seed = 0; seed < 300; seed++) {
      Random random = new Random(seed);
      int[] keys = random.ints(1 + random.nextInt(60), 0, 1 + seed % 40).sorted().toArray();
      int size = keys.length;
      Ranking ranking = new Ranking(kind, 1 + random.nextInt(70));
      int[] twice =
          IntStream.concat(Arrays.stream(keys), Arrays.stream(keys).map(k -> k + 100)).toArray();
      Column whole = ranking.evaluate(region(twice, 0, size, 2 * size), null);
      int from = random.nextInt(size);
      int to = random.nextInt(from, size) + 1;
      Position position =
          new Position(
              from,
              size,
              below(keys, keys[from]),
              below(keys, keys[to - 1] + 1),
              groupsBelow(keys, keys[from]));
      Column slice =
          ranking.evaluate(region(Arrays.copyOfRange(keys, from, to), 0, to - from), position);
      for (int i = 0; i < 2 * size; i++) {
        Object expected = rank(ranking, keys, i % size);
        assertThat(Boxed.value(whole, i)).as("seed %d", seed).isEqualTo(expected);
        if (i >= from && i < to) {
          assertThat(Boxed.value(slice, i - from))
              .as("a slice of seed %d", seed)
              .isEqualTo(expected);
        }
      }
    }
  }

  private static Region region(int[] keys, int... partitionStarts) {
    Batch rows = new Batch(keys.length, List.of());
    int[] peers =
        IntStream.rangeClosed(0, keys.length)
            .filter(i -> i % keys.length == 0 || keys[i] != keys[i - 1])
            .toArray();
    return new Region(rows, partitionStarts, () -> peers);
  }

  private static long below(int[] keys, int key) {
    return Arrays.stream(keys).filter(k -> k < key).count();
  }

  private static long groupsBelow(int[] keys, int key) {
    return below(Arrays.stream(keys).distinct().toArray(), key);
  }

  private static Object rank(Ranking ranking, int[] keys, int row) {
    return switch (ranking.kind()) {
      case ROW_NUMBER -> row + 1L;
      case RANK -> below(keys, keys[row]) + 1;
      case DENSE_RANK -> groupsBelow(keys, keys[row]) + 1;
      case PERCENT_RANK -> (double) below(keys, keys[row]) / Math.max(1, keys.length - 1);
      case CUME_DIST -> (double) below(keys, keys[row] + 1) / keys.length;
      // Dealing the rows round the tiles gives each tile its size.
      case NTILE ->
          IntStream.range(0, keys.length).map(i -> i % ranking.tiles()).sorted().toArray()[row]
              + 1L;
    };
  }
}
