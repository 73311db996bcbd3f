package dev.mullion.kernels.function;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ColumnBuffer;
import dev.mullion.kernels.frame.NeedsGeneralPath;
import java.util.Arrays;

/**
 * Only some frames need the general path. The others must keep the kernel's result, since the
 * general path rounds differently, and which frames are evaluated together depends on the memory
 * granted.
 */
public final class PartlyDecided extends NeedsGeneralPath {
  private static final long serialVersionUID = 1L;

  private final transient Column results;
  private final boolean[] undecided;

  public PartlyDecided(Column results, boolean[] undecided) {
    this.results = results;
    this.undecided = undecided;
  }

  /** The first {@code rows} results, with the undecided ones taken from {@code general}. */
  public Column completeWith(Column general, int rows) {
    ColumnBuffer both = new ColumnBuffer(general.type(), 2 * rows);
    both.put(0, results, 0, rows);
    both.put(rows, general, 0, rows);
    int[] chosen = new int[rows];
    Arrays.setAll(chosen, i -> undecided[i] ? rows + i : i);
    return both.column().gather(chosen, rows);
  }
}
