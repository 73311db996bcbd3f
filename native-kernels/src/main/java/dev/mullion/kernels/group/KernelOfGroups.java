package dev.mullion.kernels.group;

import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.ColumnInput;
import dev.mullion.kernels.function.ColumnOutput;
import dev.mullion.kernels.function.Fold;
import dev.mullion.kernels.function.NamedKernel;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;

/** A user's kernel. The state is its arguments and a {@linkplain Summaries summary}. */
public record KernelOfGroups(NamedKernel named, StateFormat format) implements GroupFunction {
  /** How the kernel's states travel between machines. */
  public interface StateFormat extends Serializable {
    byte[] write(Serializable state);

    Serializable read(byte[] bytes);
  }

  @Override
  public String name() {
    return named.name();
  }

  @Override
  public int width() {
    return named.argumentTypes().size() + 1;
  }

  @Override
  public boolean followsOrder() {
    return true;
  }

  @Override
  public boolean rounds() {
    return named.rounds();
  }

  @Override
  public int minCombinedRows() {
    return Summaries.MIN_ROWS;
  }

  private Adder<?> adder() {
    return new Adder<>(
        new Fold<>((FrameKernel<?>) named.kernel(), named.resultType(), Fold.ANY_GROUPING));
  }

  private Adder<?> adder(Groups groups) {
    Adder<?> adder = adder();
    adder.read(
        new Batch(
            groups.order().size(), IntStream.range(0, width()).mapToObj(groups::grouped).toList()));
    return adder;
  }

  @Override
  public List<Column> combine(Groups groups) {
    int[] starts = groups.starts();
    return named.call(() -> {
      Adder<?> adder = adder(groups);
      return Summaries.of(
          groups, width(), g -> format.write(adder.restart().add(starts[g], starts[g + 1]).state));
    });
  }

  @Override
  public List<Column> finish(Groups groups) {
    int[] starts = groups.starts();
    return named.call(() -> {
      Adder<?> adder = adder(groups);
      ColumnOutput out = new ColumnOutput(named.resultType(), groups.count());
      for (int g = 0; g < groups.count(); g++) {
        adder.restart().add(starts[g], starts[g + 1]).result(out.at(g));
      }
      return List.of(named.result(out.column()));
    });
  }

  @Override
  public Accumulator start(List<ValueType> state) {
    Adder<?> adder = named.call(this::adder);
    return new Accumulator() {
      @Override
      public void add(Batch rows) {
        adder.read(rows);
        named.call(() -> adder.add(0, rows.size()));
      }

      @Override
      public List<Column> finish() {
        ColumnOutput out = new ColumnOutput(named.resultType(), 1);
        return List.of(named.result(named.call(() -> adder.result(out)).column()));
      }
    };
  }

  /** Adds rows and summaries to one state, in their order. */
  private final class Adder<S extends Serializable> {
    private final Fold<S> fold;
    private S state;
    private ColumnInput arguments = new ColumnInput(List.of(), 0, false);
    private Column summaries = Column.of(ValueType.BYTES, new long[0]);

    Adder(Fold<S> fold) {
      this.fold = fold;
      this.state = fold.kernel().newState();
    }

    void read(Batch rows) {
      arguments =
          new ColumnInput(rows.columns().subList(0, width() - 1), rows.size(), fold.skipsNulls());
      summaries = rows.column(width() - 1);
    }

    Adder<S> restart() {
      state = fold.kernel().reset(state);
      return this;
    }

    @SuppressWarnings("unchecked")
    Adder<S> add(int from, int to) {
      int unadded = from;
      for (int row = from; row < to; row++) {
        if (!summaries.isNull(row)) {
          fold.add(state, arguments, unadded, row);
          unadded = row + 1;
          if (summaries.pool().length((int) summaries.values()[row]) > 0) {
            fold.merge(state, (S) format.read(Summaries.read(summaries, row)));
          }
        }
      }
      fold.add(state, arguments, unadded, to);
      return this;
    }

    ColumnOutput result(ColumnOutput out) {
      fold.kernel().result(state, out);
      return out;
    }
  }
}
