package dev.mullion.kernels.function;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.PagedRows;
import dev.mullion.kernels.frame.Bounds;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that adds up the rows of its frames. Floating additions round, so the result depends
 * on how they are grouped. The grouping follows from the frames of the partition alone, and never
 * from how the partition is paged or sliced: a task that runs again gives the same bits.
 */
public interface FoldingFunction<S extends Serializable> extends FrameFunction<S> {
  /** An evaluation under way. */
  interface Run {
    /**
     * One result for each row of {@code bounds}, whose frames follow those of the call before.
     *
     * @throws NeedsGeneralPath which ends the run, unless it is {@link PartlyDecided}
     */
    Column evaluate(Bounds bounds);
  }

  /** One task's range of a split partition: the rows {@code [first, end)}, and their summary. */
  record Range<S>(int first, int end, S summary) {}

  /** The arguments of one partition, or of several. */
  interface Arguments<S> {
    /** The page that holds a row. Its rows are a {@link Batch} of the arguments. */
    PagedRows.Page pageAt(int row);

    /** The range that holds a row, if it has a summary. A range starts with a page. */
    default @Nullable Range<S> rangeAt(int row) {
      return null;
    }
  }

  Run start(Arguments<S> arguments);

  @Override
  default Column evaluate(List<Column> arguments, int rows, Bounds bounds) {
    return start(PagedRows.of(new Batch(rows, arguments))::pageAt).evaluate(bounds);
  }
}
