package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.sort.SortKey;
import java.util.List;

/**
 * One row of each group: the first, the last, or the one with the least or the greatest keys. The
 * state is the keys and then any other columns of that row. It is all null if no row counts.
 *
 * @param keys how many columns are compared, in order and with nulls lowest, as the fields of a
 *     struct
 * @param skipsNull whether rows count only if their first column is not null
 * @param lastWins which of the rows with equal keys is chosen
 */
public record ChosenRow(int width, int keys, boolean greatest, boolean skipsNull, boolean lastWins)
    implements GroupFunction {
  @Override
  public String name() {
    return keys == 0 ? "pick" : "extreme-row";
  }

  @Override
  public boolean followsOrder() {
    return true;
  }

  @Override
  public List<Column> finish(Groups groups) {
    int[] chosen = keys == 0 && !skipsNull && !lastWins ? groups.firstRows() : choose(groups);
    return Batch.of(groups.rows(), width).columns().stream()
        .map(column ->
            skipsNull
                ? column.gatherOrNull(chosen, chosen.length)
                : column.gather(chosen, chosen.length))
        .toList();
  }

  private int[] choose(Groups groups) {
    int[] ids = groups.order().rows();
    int[] starts = groups.starts();
    Column[] columns = Batch.of(groups.rows(), keys).columns().toArray(new Column[0]);
    boolean[] skipped = skipsNull ? groups.rows().column(0).nulls() : null;
    int size = groups.rows().size();
    // The best row has the least word.
    long[] words =
        keys == 0
            ? new long[size]
            : new SortKey(new ColumnFunction.Channel(0), greatest, !greatest, null)
                .prefixes(columns[0], size);
    int[] chosen = new int[groups.count()];
    for (int g = 0; g < chosen.length; g++) {
      int best = -1;
      for (int i = starts[g]; i < starts[g + 1]; i++) {
        int row = ids[i];
        if ((skipped == null || !skipped[row])
            && (best < 0
                || words[row] < words[best]
                || (words[row] == words[best] && beats(columns, row, best)))) {
          best = row;
        }
      }
      chosen[g] = best;
    }
    return chosen;
  }

  private boolean beats(Column[] columns, int later, int earlier) {
    for (Column column : columns) {
      int order = column.compare(later, earlier);
      if (order != 0) {
        return greatest == (order > 0);
      }
    }
    return lastWins;
  }
}
