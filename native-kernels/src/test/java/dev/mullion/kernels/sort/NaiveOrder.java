package dev.mullion.kernels.sort;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.RandomColumns;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The order of keys, by comparing boxed values. */
public final class NaiveOrder {
  private NaiveOrder() {}

  /** A key on each column of {@code [from, to)}, in a random direction. */
  public static List<SortKey> randomKeys(Random random, int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(c ->
            new SortKey(
                new ColumnFunction.Channel(c), random.nextBoolean(), random.nextBoolean(), null))
        .toList();
  }

  @SuppressWarnings("unchecked")
  public static Comparator<Integer> of(Batch batch, List<SortKey> keys) {
    Comparator<Integer> order = Comparator.comparingInt(unusedRow -> 0);
    for (SortKey key : keys) {
      List<Comparable<Object>> values =
          IntStream.range(0, batch.size())
              .mapToObj(row -> RandomColumns.value(key.value().apply(batch), row))
              .map(value ->
                  (Comparable<Object>)
                      (value instanceof Double real ? (Object) (real + 0.0) : value))
              .toList();
      Comparator<Comparable<Object>> direction =
          key.descending() ? Comparator.reverseOrder() : Comparator.naturalOrder();
      order =
          order.thenComparing(
              values::get,
              key.nullsFirst()
                  ? Comparator.nullsFirst(direction)
                  : Comparator.nullsLast(direction));
    }
    return order;
  }
}
