package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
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
 * @param keys the number of keys, at least one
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

  Batch state(int function, Batch rows) {
    int start = stateStart(function);
    return new Batch(
        rows.size(), rows.columns().subList(start, start + functions.get(function).width()));
  }

  /** One row for each group: its keys, and what {@code merge} gives for each function. */
  Batch merge(Batch rows, RowOrder order, BiFunction<GroupFunction, Groups, List<Column>> merge) {
    Groups groups = new Groups(rows, order);
    List<Column> columns =
        new ArrayList<>(Batch.of(rows, keys).gather(groups.firstRows(), groups.count()).columns());
    for (int f = 0; f < functions.size(); f++) {
      columns.addAll(merge.apply(functions.get(f), groups.on(state(f, rows))));
    }
    return new Batch(groups.count(), columns);
  }
}
