package dev.mullion.kernels.function;

import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.Kernel;
import dev.mullion.kernels.api.KernelException;
import dev.mullion.kernels.api.RecurrenceKernel;
import dev.mullion.kernels.api.Signature;
import dev.mullion.kernels.api.SqlType;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.PagedRows;
import dev.mullion.kernels.column.ValueType;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A kernel with a {@link Signature}, under the name that queries call it by and its errors show.
 */
public record NamedKernel(String name, Kernel<?> kernel) implements Serializable {
  private static final PrivateCopies SCAN_LOOPS = new PrivateCopies(ScanLoopTemplate.class);

  public NamedKernel {
    if (!kernel.getClass().isAnnotationPresent(Signature.class)) {
      throw new IllegalArgumentException(describe(name, kernel) + " has no @Signature");
    }
  }

  private static String describe(String name, Kernel<?> kernel) {
    return "Kernel " + name + " (" + kernel.getClass().getName() + ")";
  }

  public Signature signature() {
    return kernel.getClass().getAnnotation(Signature.class);
  }

  public List<ValueType> argumentTypes() {
    return Arrays.stream(signature().arguments()).map(Types::of).toList();
  }

  public ValueType resultType() {
    return Types.of(signature().result());
  }

  /** Runs some of the kernel's code, and puts its name on any failure. */
  public <T extends @Nullable Object> T call(Supplier<T> code) {
    try {
      return code.get();
    } catch (BytePool.OverflowException e) {
      throw e;
    } catch (ReadFailure e) {
      throw e.failure;
    } catch (RuntimeException | LinkageError | AssertionError e) {
      throw new KernelException(describe(name, kernel) + " failed: " + e, e);
    }
  }

  /** A boolean is 0 or 1 in a column, even if the kernel wrote it as a long. */
  public Column result(Column column) {
    return signature().result() == SqlType.BOOLEAN
        ? column.withValues(
            ValueType.LONG, Arrays.stream(column.values()).map(word -> word == 0 ? 0 : 1).toArray())
        : column;
  }

  /**
   * Whether the result may depend on how the rows are grouped, as that of floating additions does.
   */
  public boolean rounds() {
    return resultType() == ValueType.DOUBLE || argumentTypes().contains(ValueType.DOUBLE);
  }

  /** {@code floatWidth} is the {@link FrameFunction#exactWidth} of a kernel that may round. */
  public WindowFunction function(int floatWidth) {
    if (kernel instanceof FrameKernel<?> framed) {

      return new NamedFold<>(
          this, new Fold<>(framed, resultType(), rounds() ? floatWidth : Fold.ANY_GROUPING));
    }
    return (Recurrence) () -> new Scan<>(this, (RecurrenceKernel<?>) kernel);
  }

  private record NamedFold<S extends Serializable>(NamedKernel named, Fold<S> fold)
      implements FoldingFunction<S> {
    @Override
    public Run start(Arguments<S> arguments) {
      Run run = named.call(() -> fold.start(new UnnamedArguments<>(arguments)));
      return bounds -> named.result(named.call(() -> run.evaluate(bounds)));
    }

    @Override
    public S absorb(@Nullable S earlier, List<Column> arguments, int rows) {
      return named.call(() -> fold.absorb(earlier, arguments, rows));
    }

    @Override
    public S merge(S earlier, S later) {
      return named.call(() -> fold.merge(earlier, later));
    }

    @Override
    public boolean skipsNulls() {
      return fold.skipsNulls();
    }

    @Override
    public int exactWidth() {
      return fold.exactWidth();
    }

    @Override
    public boolean foldsAfresh() {
      return fold.foldsAfresh();
    }
  }

  /** A failure to read rows, which is not the kernel's although its loop was running. */
  private static final class ReadFailure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final RuntimeException failure;

    ReadFailure(RuntimeException failure) {
      super(null, null, false, false);
      this.failure = failure;
    }
  }

  private record UnnamedArguments<S>(FoldingFunction.Arguments<S> arguments)
      implements FoldingFunction.Arguments<S> {
    @Override
    public PagedRows.Page pageAt(int row) {
      try {
        return arguments.pageAt(row);
      } catch (RuntimeException e) {
        throw new ReadFailure(e);
      }
    }

    @Override
    public FoldingFunction.@Nullable Range<S> rangeAt(int row) {
      return arguments.rangeAt(row);
    }
  }

  private static final class Scan<S extends Serializable> implements Recurrence.Run {
    private final NamedKernel named;
    private final RecurrenceKernel<S> kernel;
    private final ScanLoop loop;
    private S state;

    Scan(NamedKernel named, RecurrenceKernel<S> kernel) {
      this.named = named;
      this.kernel = kernel;
      loop = (ScanLoop) SCAN_LOOPS.newInstanceFor(kernel);
      state = named.call(kernel::newState);
    }

    @Override
    public Column evaluate(List<Column> arguments, int[] partitionStarts) {
      int rows = partitionStarts[partitionStarts.length - 1];
      ColumnInput in = new ColumnInput(arguments, rows, false);
      ColumnOutput out = new ColumnOutput(named.resultType(), rows);
      state = named.call(() -> loop.run(kernel, state, in, partitionStarts, out));
      return named.result(out.column());
    }
  }
}
