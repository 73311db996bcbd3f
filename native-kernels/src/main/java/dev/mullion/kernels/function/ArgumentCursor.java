package dev.mullion.kernels.function;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.PagedRows;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** One end of a moving frame, among a fold's arguments. It holds the page that it is on. */
final class ArgumentCursor {
  /** A page of arguments, ready for a kernel. */
  record Page(int first, int end, ColumnInput input, long bytes) {}

  private static final Page NONE = new Page(0, 0, new ColumnInput(List.of(), 0, false), 0);

  private final RecentPages pages;
  ColumnInput input = NONE.input;
  int first;
  int end;

  ArgumentCursor(RecentPages pages) {
    this.pages = pages;
  }

  /** Turns to the page that holds {@code row}, and returns the row's position in {@link #input}. */
  int seek(int row) {
    if (row < first || row >= end) {
      Page page = pages.at(row);
      input = page.input;
      first = page.first;
      end = page.end;
    }
    return row - first;
  }

  /** The pages that were read last. Narrow frames go back and forth between neighbouring ones. */
  static final class RecentPages {
    private static final int MIN_PAGES = 3;
    private static final long MAX_BYTES = 1 << 20;
    private static final int MAX_PAGES = 128;

    private final FoldingFunction.Arguments<?> arguments;
    private final boolean skipsNulls;
    private final Deque<Page> latestFirst = new ArrayDeque<>();
    private long bytes;

    RecentPages(FoldingFunction.Arguments<?> arguments, boolean skipsNulls) {
      this.arguments = arguments;
      this.skipsNulls = skipsNulls;
    }

    Page at(int row) {
      for (Page page : latestFirst) {
        if (page.first <= row && row < page.end) {
          return page;
        }
      }
      while (latestFirst.size() >= (bytes > MAX_BYTES ? MIN_PAGES : MAX_PAGES)) {
        bytes -= latestFirst.removeLast().bytes;
      }
      PagedRows.Page read = arguments.pageAt(row);
      Batch batch = (Batch) read.rows();
      Page page =
          new Page(
              read.first(),
              read.end(),
              new ColumnInput(batch.columns(), batch.size(), skipsNulls),
              batch.bytes());
      latestFirst.addFirst(page);
      bytes += page.bytes;
      return page;
    }
  }
}
