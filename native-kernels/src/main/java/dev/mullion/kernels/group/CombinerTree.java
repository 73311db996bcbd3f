package dev.mullion.kernels.group;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.memory.MemoryBudget;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Combines a map task's rows for each grouping set. The root combines them by all the keys, and
 * each coarser set is combined from the results of a finer one, so most sets see few rows. A plain
 * GROUP BY has the root alone.
 */
public final class CombinerTree implements Source<Batch> {
  private static final Column UNREAD = Column.of(ValueType.LONG, new long[0]);

  /**
   * One grouping set.
   *
   * @param keys the columns of the input that it groups by, ascending
   * @param output makes its rows from columns that lie where the input's do
   */
  public record GroupingSet(List<Integer> keys, UnaryOperator<Batch> output) {}

  private final class Node {
    private final List<Integer> keys;

    /** Where each of its columns lies in the input. */
    private final List<Integer> columns;

    private final Combiner combiner;
    private final List<Node> coarser = new ArrayList<>();
    private final List<UnaryOperator<Batch>> outputs = new ArrayList<>();
    private long reserved;

    Node(List<Integer> keys, GroupProgram program, int sliceRows, int mapTask, int sharers) {
      this.keys = keys;
      columns =
          Stream.concat(keys.stream(), IntStream.range(program.keys(), types.size()).boxed())
              .toList();
      combiner =
          new Combiner(
              new GroupProgram(keys.size(), program.functions()),
              columns.stream().map(types::get).toList(),
              sliceRows,
              mapTask,
              sharers,
              this::reserve);
    }

    private long reserve(long bytes) {
      long others = reservedByAll - reserved;
      long granted = Math.max(0, memory.reserve(others + bytes) - others);
      reserved = Math.max(reserved, Math.min(bytes, granted));
      reservedByAll = others + reserved;
      return granted;
    }

    void add(LazyBatch rows) {
      combiner.add(new Batch(rows.size(), columns.stream().map(rows::column).toList()));
      working.push(this);
    }

    Batch asInput(Batch own) {
      List<Column> placed = new ArrayList<>(Collections.nCopies(types.size(), UNREAD));
      for (int c = 0; c < columns.size(); c++) {
        placed.set(columns.get(c), own.column(c));
      }
      return new Batch(own.size(), placed);
    }
  }

  private final Source<? extends LazyBatch> input;
  private final List<ValueType> types;
  private final MemoryBudget memory;

  /** Finer sets come first. */
  private final List<Node> nodes = new ArrayList<>();

  /** Those with rows to poll. A node stands beneath the coarser ones that still read its last. */
  private final Deque<Node> working = new ArrayDeque<>();

  private final Deque<Supplier<Batch>> ready = new ArrayDeque<>();
  private long reservedByAll;
  private int ended;

  /** {@code program} has all the keys of the input. */
  public CombinerTree(
      Source<? extends LazyBatch> input,
      GroupProgram program,
      List<ValueType> types,
      List<GroupingSet> sets,
      int sliceRows,
      int mapTask,
      MemoryBudget memory) {
    this.input = input;
    this.types = types;
    this.memory = memory;
    Map<List<Integer>, List<UnaryOperator<Batch>>> outputs = new LinkedHashMap<>();
    outputs.put(IntStream.range(0, program.keys()).boxed().toList(), new ArrayList<>());
    sets.stream()
        .sorted(Comparator.comparingInt(set -> -set.keys.size()))
        .forEach(
            set -> outputs.computeIfAbsent(set.keys, keys -> new ArrayList<>()).add(set.output));
    outputs.forEach((keys, own) -> {
      Node node = new Node(keys, program, sliceRows, mapTask, nodes.isEmpty() ? 1 : outputs.size());
      node.outputs.addAll(own);
      nodes.stream()
          .filter(finer -> finer.keys.containsAll(keys))
          .reduce((first, last) -> last)
          .ifPresent(finer -> finer.coarser.add(node));
      nodes.add(node);
    });
  }

  @Override
  public @Nullable Batch next() {
    while (ready.isEmpty()) {
      if (!working.isEmpty()) {
        poll(working.element());
      } else if (ended == nodes.size()) {
        return null;
      } else {
        read();
      }
    }
    return ready.remove().get();
  }

  private void poll(Node node) {
    Batch combined = node.combiner.poll();
    if (combined == null) {
      working.pop();
      return;
    }
    Batch rows = node.asInput(combined);
    node.outputs.forEach(output -> ready.add(() -> output.apply(rows)));
    node.coarser.forEach(coarser -> coarser.add(rows));
  }

  private void read() {
    LazyBatch rows = ended == 0 ? input.next() : null;
    if (rows != null) {
      nodes.get(0).add(rows);
    } else {
      working.push(nodes.get(ended++));
      working.element().combiner.end();
    }
  }
}
