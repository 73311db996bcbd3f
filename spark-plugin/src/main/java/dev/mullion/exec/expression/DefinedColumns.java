package dev.mullion.exec.expression;

import dev.mullion.exec.task.SessionSettings;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnFunction;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.column.Source;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.jspecify.annotations.Nullable;

/**
 * Computes an operator's definitions on its batches. An error is thrown only if its row is read.
 */
public final class DefinedColumns implements Source<Batch> {
  /** What the tasks are sent. The batches have the {@code given} columns. */
  public record Spec(
      List<Attribute> given,
      List<Alias> definitions,
      List<Attribute> output,
      SessionSettings session)
      implements Serializable {}

  private final Source<Batch> input;
  private final SessionSettings session;
  private final List<ColumnFunction> definitions;
  private final List<Integer> outputs;
  private @Nullable Exception heldError;

  public DefinedColumns(Spec spec, Source<Batch> input) {
    this.input = input;
    this.session = spec.session;
    ExpressionBinder binder =
        new ExpressionBinder(
            Stream.concat(spec.given.stream(), spec.definitions.stream().map(Alias::toAttribute))
                .toList());
    definitions =
        session.during(() -> spec.definitions.stream().map(d -> binder.column(d.child())).toList());
    outputs = spec.output.stream().map(binder::channel).toList();
  }

  @Override
  public @Nullable Batch next() {
    Batch given = heldError == null ? input.next() : null;
    Batch batch = given == null ? Batch.EMPTY : session.during(() -> project(given));
    if (batch.size() == 0 && heldError != null) {
      RowException.<RuntimeException>rethrow(heldError);
    }
    return batch.size() == 0 ? null : batch;
  }

  private Batch project(Batch given) {
    List<Column> columns = new ArrayList<>(given.columns());
    int size = given.size();
    for (int d = 0; d < definitions.size() && size > 0; d++) {
      try {
        columns.add(definitions.get(d).apply(new Batch(size, columns)));
      } catch (RowException e) {
        heldError = e.error();
        size = e.rowsBefore().size();
        columns.add(e.rowsBefore().column(0));
      }
    }
    return size == 0 ? Batch.EMPTY : new Batch(size, outputs.stream().map(columns::get).toList());
  }
}
