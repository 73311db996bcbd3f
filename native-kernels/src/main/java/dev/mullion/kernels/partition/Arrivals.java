package dev.mullion.kernels.partition;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import java.util.stream.LongStream;

/** What breaks ties between rows: {@code first}, plus {@code step} for each row before. */
public record Arrivals(long first, int step) {
  static final Arrivals IN_ORDER = new Arrivals(0, 1);

  Column of(LongStream rows) {
    return Column.of(ValueType.LONG, rows.map(row -> first + step * row).toArray());
  }
}
