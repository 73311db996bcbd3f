package dev.mullion.kernels.window;

import dev.mullion.kernels.memory.TaskResources;
import dev.mullion.kernels.partition.SliceLoader;
import java.util.List;
import java.util.function.Function;

/**
 * What a window needs from the task that runs it.
 *
 * @param generalPaths gives the general path for some calls of one stage, named by their channels
 */
public record WindowEnvironment(
    TaskResources task,
    Function<List<Integer>, GeneralPath> generalPaths,
    int sliceRows,
    WindowCounters counters) {

  public SliceLoader loader(WindowProgram program) {
    return new SliceLoader(program.grouping(sliceRows), task, counters.slicing());
  }
}
