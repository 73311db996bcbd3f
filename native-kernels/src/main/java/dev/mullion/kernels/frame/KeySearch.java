package dev.mullion.kernels.frame;

import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.PagedRows;
import dev.mullion.kernels.sort.SortKey;
import org.jspecify.annotations.Nullable;

/** Finds where the bounds of a RANGE frame's edge lie among the sorted keys. */
final class KeySearch {
  private final SortKey key;
  private final PagedRows rows;
  private @Nullable Words page;
  private int pageFirst;
  private int pageEnd;

  /** Values as words in their order. */
  static final class Words {
    private final Column column;
    private final long[] words;

    /** False if equal words can stand for different values. */
    private final boolean exact;

    private Words(Column column, long[] words, boolean exact) {
      this.column = column;
      this.words = words;
      this.exact = exact;
    }
  }

  KeySearch(SortKey key, PagedRows rows) {
    this.key = key;
    this.rows = rows;
  }

  Words words(Column column, int size) {
    long[] words = key.prefixes(column, size);
    boolean ambiguous = column.excess() != null;
    long nullWord = key.nullsFirst() ? Long.MIN_VALUE : Long.MAX_VALUE;
    for (int i = 0; i < size; i++) {
      ambiguous |= words[i] == nullWord && !column.isNull(i);
    }
    return new Words(column, words, !ambiguous);
  }

  /**
   * The first position in {@code [from, end)} whose key is past bound {@code i}, or {@code end}.
   *
   * @param passesEqual whether a key that equals the bound is passed over
   */
  int forward(int from, int end, Words bounds, int i, boolean passesEqual) {
    int position = from;
    long bound = bounds.words[i];
    while (position < end) {
      Words keys = turnTo(position);
      long[] words = keys.words;
      int at = position - pageFirst;
      int stop = Math.min(end, pageEnd) - pageFirst;
      if (!(keys.exact && bounds.exact)) {
        while (at < stop && compare(keys.column, at, bounds.column, i) < (passesEqual ? 1 : 0)) {
          at++;
        }
      } else if (passesEqual) {
        while (at < stop && words[at] <= bound) {
          at++;
        }
      } else {
        while (at < stop && words[at] < bound) {
          at++;
        }
      }
      position = pageFirst + at;
      if (at < stop) {
        break;
      }
    }
    return position;
  }

  /** A position, {@code row} at most, from which {@link #forward} finds the first bound. */
  int rewind(int row, Words bounds, boolean passesEqual) {
    int position = row;
    while (position > 0 && forward(position, position + 1, bounds, 0, passesEqual) == position) {
      turnTo(position - 1);
      position = pageFirst;
    }
    return position;
  }

  private Words turnTo(int position) {
    if (page == null || position < pageFirst || position >= pageEnd) {
      PagedRows.Page next = rows.pageAt(position);
      page = words(key.value().apply(next.rows()), next.rows().size());
      pageFirst = next.first();
      pageEnd = next.end();
    }
    return page;
  }

  /** Only integers and decimals have words that are not exact. */
  private int compare(Column keys, int row, Column bounds, int i) {
    if (keys.isNull(row) || bounds.isNull(i)) {
      int nullsLast = Boolean.compare(keys.isNull(row), bounds.isNull(i));
      return key.nullsFirst() ? -nullsLast : nullsLast;
    }
    return key.descending() ? bounds.compareWide(i, keys, row) : keys.compareWide(row, bounds, i);
  }
}
