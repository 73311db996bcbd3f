package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import java.io.Serializable;
import java.util.List;

/**
 * Merges the rows of each group. It reads some columns, its <i>state</i>. A single row is a state
 * too, so any rows of a group may be combined before the shuffle, or none.
 */
public interface GroupFunction extends Serializable {
  /** The number of its state's columns. */
  int width();

  /** Each group's result. {@code groups} has only the state's columns. */
  List<Column> finish(Groups groups);

  /**
   * Whether {@link #combine} may be called, which it may not if a state would grow with its rows.
   */
  default boolean combines() {
    return true;
  }

  /** Each group as one row of state. */
  default List<Column> combine(Groups groups) {
    return finish(groups);
  }

  /** Smaller groups are not combined: their rows cost less to shuffle than their state to make. */
  default int minCombinedRows() {
    return 1;
  }

  /** Whether the result can depend on the order of the rows. */
  boolean followsOrder();

  /** Whether the order of the rows decides no more than how the result rounds. */
  default boolean isCommutative() {
    return !followsOrder();
  }

  /** Whether the result depends on which rows are combined first, as a floating sum's does. */
  default boolean rounds() {
    return false;
  }

  /** As EXPLAIN shows it. */
  String name();

  /** For one group that is too large for memory. */
  default Accumulator start(List<ValueType> state) {
    return new Accumulator() {
      private BatchBuffer held = new BatchBuffer(state);

      @Override
      public void add(Batch rows) {
        held.append(rows);
        if (combines()) {
          Batch combined = new Batch(1, combine(Groups.one(held.batch())));
          held = new BatchBuffer(state);
          held.append(combined);
        }
      }

      @Override
      public List<Column> finish() {
        return GroupFunction.this.finish(Groups.one(held.batch()));
      }
    };
  }

  /** Takes a group's rows in arrival order, some at a time. */
  interface Accumulator {
    void add(Batch rows);

    List<Column> finish();
  }
}
