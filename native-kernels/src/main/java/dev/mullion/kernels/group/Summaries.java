package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.Boxed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;

/**
 * For a function whose merged state does not fit in columns. Its state is the values of a single
 * row and then a <i>summary</i>: null for a single row, and otherwise bytes that stand for any
 * number of rows. Empty bytes stand for none.
 */
final class Summaries {
  /** Making and reading a summary costs about as much as shuffling so many rows. */
  static final int MIN_ROWS = 64;

  private Summaries() {}

  /** The state of each group, whose summary {@code ofGroup} gives. */
  static List<Column> of(Groups groups, int width, IntFunction<byte[]> ofGroup) {
    int[] none = new int[groups.count()];
    Arrays.fill(none, -1);
    List<Column> state = new ArrayList<>();
    for (int c = 0; c < width - 1; c++) {
      state.add(groups.rows().column(c).gatherOrNull(none, none.length));
    }
    ColumnBuffer summaries = new ColumnBuffer(ValueType.BYTES, groups.count());
    for (int g = 0; g < groups.count(); g++) {
      byte[] bytes = ofGroup.apply(g);
      summaries.values()[g] = summaries.pool().add(bytes, 0, bytes.length);
    }
    state.add(summaries.column());
    return state;
  }

  static byte[] read(Column summaries, int row) {
    return (byte[]) Objects.requireNonNull(Boxed.value(summaries, row));
  }
}
