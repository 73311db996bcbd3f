package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.LazyBatch;
import java.util.List;

/** Keeps the rows that pass each condition in turn, and computes columns on those. */
public record Projection(List<ColumnFunction> conditions, List<ColumnFunction> columns) {
  public Batch apply(LazyBatch all) {
    LazyBatch rows = all;
    int[] kept = null;
    for (ColumnFunction condition : conditions) {
      long[] holds = condition.apply(rows).values();
      int[] passing = new int[rows.size()];
      int count = 0;
      for (int i = 0; i < passing.length; i++) {
        passing[count] = kept == null ? i : kept[i];
        count += (int) holds[i];
      }
      if (count == 0) {
        return Batch.EMPTY;
      } else if (count < rows.size()) {
        kept = passing;
        rows = new Subset(all, kept, count);
      }
    }
    LazyBatch passed = rows;
    return new Batch(rows.size(), columns.stream().map(column -> column.apply(passed)).toList());
  }
}
