package dev.mullion.kernels.expression;

import dev.mullion.kernels.column.Column;
import java.util.List;

/** Computes an expression from the values of all its children. */
public interface Operation {
  Column apply(List<Column> operands, int size);
}
