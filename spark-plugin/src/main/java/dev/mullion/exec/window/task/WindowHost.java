package dev.mullion.exec.window.task;

import dev.mullion.exec.expression.ExpressionBinder;
import dev.mullion.exec.memory.TaskMemory;
import dev.mullion.exec.node.Metrics;
import dev.mullion.exec.shuffle.ShuffledBlock;
import dev.mullion.exec.shuffle.StoredInput;
import dev.mullion.exec.task.Tasks;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.window.GeneralPath;
import dev.mullion.kernels.window.WindowCounters;
import dev.mullion.kernels.window.WindowEnvironment;
import dev.mullion.kernels.window.WindowProgram;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets one task up to evaluate windows, and reports its metrics when it ends. */
public final class WindowHost {
  private final WindowSpec spec;
  private final ExpressionBinder binder;
  private final TaskMemory memory;
  private final WindowEnvironment environment;
  private final Map<List<Integer>, GeneralPath> generalPaths = new HashMap<>();
  private @Nullable WindowProgram program;

  public WindowHost(WindowSpec spec) {
    this.spec = spec;
    this.binder = new ExpressionBinder(spec.channels());
    this.memory = new TaskMemory(spec.settings().spillBytes());
    this.environment =
        new WindowEnvironment(
            memory, this::generalPath, spec.settings().sliceRows(), new WindowCounters());
    reportAtEnd(spec.metrics(), environment.counters(), memory);
  }

  /** Static, since a coalesced task has many hosts, and each holds on to its last slice. */
  private static void reportAtEnd(Metrics metrics, WindowCounters counters, TaskMemory memory) {
    Tasks.onCompletion(() -> WindowMetrics.report(metrics, counters, memory));
  }

  public WindowProgram compile() {
    if (program == null) {
      program = spec.compile(binder);
    }
    return program;
  }

  public WindowEnvironment environment() {
    return environment;
  }

  public StoredInput read(Source<ShuffledBlock> blocks) {
    long start = System.nanoTime();
    StoredInput input = new StoredInput(blocks, memory);
    spec.metrics().get(WindowMetrics.READ_TIME).add(System.nanoTime() - start);
    return input;
  }

  void close() {
    memory.close();
  }

  private GeneralPath generalPath(List<Integer> channels) {
    return generalPaths.computeIfAbsent(
        channels,
        key ->
            new SparkFrames(
                key.stream()
                    .map(channel -> spec.definitions().get(channel - spec.input().size()))
                    .toList(),
                binder));
  }
}
