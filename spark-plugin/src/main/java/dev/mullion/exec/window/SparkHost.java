package dev.mullion.exec.window;

import dev.mullion.exec.compat.Metrics;
import dev.mullion.exec.compat.Tasks;
import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.rows.ExpressionBinder;
import dev.mullion.exec.shuffle.ShuffledBlock;
import dev.mullion.kernels.block.Block;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.eval.Counters;
import dev.mullion.kernels.eval.Host;
import dev.mullion.kernels.eval.Program;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The evaluator's view of a Spark task. */
final class SparkHost implements Host {
  private final WindowSpec spec;
  private final ExpressionBinder binder;
  private final TaskMemory memory;
  private final Counters counters = new Counters();
  private final Map<List<Integer>, GeneralPath> generalPaths = new HashMap<>();

  private @Nullable Program program;

  SparkHost(WindowSpec spec) {
    this.spec = spec;
    this.binder = new ExpressionBinder(spec.slots());
    this.memory = new TaskMemory(spec.settings().spillBytes());
    reportAtEnd(spec.metrics(), counters, memory);
  }

  /** Static, since a coalesced task has many hosts, and each holds on to its last slice. */
  private static void reportAtEnd(Metrics metrics, Counters counters, TaskMemory memory) {
    Tasks.onCompletion(() -> WindowMetrics.report(metrics, counters, memory));
  }

  Program compile() {
    if (program == null) {
      program = spec.compile(binder);
    }
    return program;
  }

  StoredInput read(Source<ShuffledBlock> blocks) {
    long start = System.nanoTime();
    StoredInput input = new StoredInput(blocks, this);
    spec.metrics().get(WindowMetrics.READ_TIME).add(System.nanoTime() - start);
    return input;
  }

  Counters counters() {
    return counters;
  }

  void close() {
    memory.close();
  }

  @Override
  public StoredBlock store(Block block) {
    return memory.store(block);
  }

  @Override
  public long reserve(long bytes) {
    return memory.reserve(bytes);
  }

  @Override
  public boolean borrow(long bytes) {
    return memory.borrow(bytes);
  }

  @Override
  public boolean isBorrowing() {
    return memory.isBorrowing();
  }

  @Override
  public void repay() {
    memory.repay();
  }

  @Override
  public void offerWorkingMemory() {
    memory.offerWorkingMemory();
  }

  @Override
  public boolean withdrawOffer() {
    return memory.withdrawOffer();
  }

  @Override
  public GeneralPath generalPath(List<Integer> slots) {
    return generalPaths.computeIfAbsent(
        slots,
        key ->
            new SparkFrames(
                key.stream()
                    .map(slot -> spec.definitions().get(slot - spec.input().size()))
                    .toList(),
                binder));
  }

  @Override
  public void checkCancelled() {
    memory.checkCancelled();
  }
}
