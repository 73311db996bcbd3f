package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.sort.RowOrder;
import dev.mullion.kernels.sort.SortKey;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * An aggregate. Its rows have the keys, and then the state of each function in turn.
 *
 * @param keys the number of keys
 */
public record GroupProgram(int keys, List<GroupFunction> functions) implements Serializable {
  List<SortKey> sortKeys() {
    return IntStream.range(0, keys).mapToObj(SortKey::ascending).toList();
  }

  public boolean combines() {
    return functions.stream().allMatch(GroupFunction::combines);
  }

  public boolean followsOrder() {
    return functions.stream().anyMatch(GroupFunction::followsOrder);
  }

  boolean rounds() {
    return functions.stream().anyMatch(GroupFunction::rounds);
  }

  /** The first column of a function's state. */
  int stateStart(int function) {
    return keys + functions.subList(0, function).stream().mapToInt(GroupFunction::width).sum();
  }

  public int minCombinedRows() {
    return functions.stream().mapToInt(GroupFunction::minCombinedRows).max().orElse(1);
  }

  Batch state(int function, LazyBatch rows) {
    int start = stateStart(function);
    return new Batch(
        rows.size(),
        IntStream.range(start, start + functions.get(function).width())
            .mapToObj(rows::column)
            .toList());
  }

  /** One row of state for each group that is worth combining, and the rows of the others. */
  Batch combine(Groups groups, List<ValueType> types) {
    int least = minCombinedRows();
    if (least == 1) {
      return merge(groups, GroupFunction::combine);
    }
    BatchBuffer rows = new BatchBuffer(types);
    if (groups.largest() >= least) {
      rows.append(merge(groups.whoseSize(size -> size >= least), GroupFunction::combine));
    }
    RowOrder others = groups.whoseSize(size -> size < least).order();
    rows.appendSelected(groups.rows(), others.rows(), others.size());
    return rows.batch();
  }

  /** One row for each group: its keys, and what {@code merge} gives for each function. */
  Batch merge(Groups groups, BiFunction<GroupFunction, Groups, List<Column>> merge) {
    LazyBatch rows = groups.rows();
    List<Column> columns =
        new ArrayList<>(Batch.of(rows, keys).gather(groups.firstRows(), groups.count()).columns());
    for (int f = 0; f < functions.size(); f++) {
      columns.addAll(merge.apply(functions.get(f), groups.on(state(f, rows))));
    }
    return new Batch(groups.count(), columns);
  }
}
