package dev.mullion.exec.task;

import dev.mullion.kernels.column.Source;
import java.util.NoSuchElementException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A {@link Source} as a Scala iterator. Asking for more ends the life of the item before. */
public class SourceIterator<T> extends scala.collection.AbstractIterator<T> {
  private final Source<? extends T> source;
  private @Nullable T ready;
  private boolean started;

  public SourceIterator(Source<? extends T> source) {
    this.source = source;
  }

  /**
   * Whether the source may still be read in place of this iterator. Scala's {@code drop} can
   * advance an iterator and then return it.
   */
  public boolean isUnread() {
    return !started;
  }

  @Override
  public boolean hasNext() {
    if (ready == null) {
      started = true;
      ready = source.next();
    }
    return ready != null;
  }

  @Override
  public T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    T item = Objects.requireNonNull(ready);
    ready = null;
    return item;
  }
}
