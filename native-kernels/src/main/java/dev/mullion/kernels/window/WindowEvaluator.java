package dev.mullion.kernels.window;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BytePool;
import dev.mullion.kernels.column.RowException;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.memory.StoredBlock;
import dev.mullion.kernels.partition.GroupReader;
import dev.mullion.kernels.partition.SliceLoader;
import dev.mullion.kernels.partition.SortedBatch;
import dev.mullion.kernels.partition.SortedRuns;
import dev.mullion.kernels.partition.StoredRun;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Evaluates a program on all the rows of a task. */
public final class WindowEvaluator implements Source<Batch> {
  private final WindowProgram program;
  private final WindowEnvironment environment;
  private final SliceLoader loader;
  private final GroupReader reader;
  private @Nullable SlicedPartition partition;
  private @Nullable WindowEvaluator lastStage;
  private long rowsWanted = Long.MAX_VALUE;
  private @Nullable Exception heldError;

  /** The runs share no group. The groups of each leave in ascending order of their keys. */
  public WindowEvaluator(
      WindowProgram program, Source<StoredRun> runs, WindowEnvironment environment) {
    this.program = program;
    this.environment = environment;
    this.loader = environment.loader(program);
    this.reader = new GroupReader(runs, loader);
  }

  public static WindowEvaluator of(
      WindowProgram program, List<StoredRun> runs, WindowEnvironment environment) {
    return new WindowEvaluator(program, new ArrayDeque<>(runs)::poll, environment);
  }

  /** For one task's share of a partition. {@code program} has one stage. */
  public static WindowEvaluator ofShare(
      WindowProgram program,
      List<SortedRuns.Part> parts,
      Share share,
      WindowEnvironment environment) {
    WindowEvaluator evaluator = of(program, List.of(), environment);
    evaluator.startPartition(new SortedRuns(parts, evaluator.loader), share);
    return evaluator;
  }

  /** For a reader that stops after so many rows. Some more may still be given. */
  public WindowEvaluator stopAfter(long rows) {
    rowsWanted = rows;
    return this;
  }

  @Override
  public @Nullable Batch next() {
    while (rowsWanted > 0) {
      environment.task().checkCancelled();
      if (heldError != null) {
        RowException.<RuntimeException>rethrow(heldError);
      }
      Batch batch = advance();
      if (batch == null) {
        return null;
      } else if (batch.size() > 0) {
        rowsWanted -= batch.size();
        return batch;
      }
    }
    return null;
  }

  /** Forgets all rows that are held decoded, because their memory has been taken back. */
  public void dropWorkingMemory() {
    loader.dropBuffers();
    if (lastStage != null) {
      lastStage.dropWorkingMemory();
    } else if (partition != null) {
      partition.dropBatches();
    }
  }

  /** Does one unit of work, which may give no rows. Null at the end. */
  private @Nullable Batch advance() {
    if (lastStage != null) {
      Batch batch = lastStage.next();
      lastStage = batch == null ? null : lastStage;
      return batch == null ? Batch.EMPTY : batch;
    } else if (partition != null) {
      SliceEvaluator.Outcome outcome = partition.next(rowsWanted);
      partition = outcome == null ? null : partition;
      return outcome == null ? Batch.EMPTY : emit(outcome);
    }
    GroupReader.Groups groups = reader.next();
    if (groups instanceof GroupReader.Whole whole) {
      return evaluate(whole.batch());
    } else if (groups instanceof GroupReader.Oversized oversized) {
      startPartition(oversized.runs(), Share.all(oversized.runs()));
    } else if (groups instanceof GroupReader.Uncut uncut) {
      lastStage = evaluateStageByStage(uncut.run());
    }
    return groups == null ? null : Batch.EMPTY;
  }

  private Batch evaluate(SortedBatch groups) {
    SliceEvaluator.Outcome outcome =
        new SliceEvaluator(
                program,
                groups,
                new WholePartitions(environment),
                loader.budget(),
                environment.counters())
            .evaluate(rowsWanted);
    if (outcome != null) {
      reader.done();
      return emit(outcome);
    } else if (!reader.retrySmaller()) {
      throw new BytePool.OverflowException();
    }
    return Batch.EMPTY;
  }

  private void startPartition(SortedRuns runs, Share share) {
    partition = new SlicedPartition(program, runs, share, loader.budget(), environment);
  }

  private Batch emit(SliceEvaluator.Outcome outcome) {
    heldError = outcome.error();
    return outcome.rows();
  }

  /**
   * Stores the output of each stage but the last, since each needs the rows in an order of its own.
   */
  private WindowEvaluator evaluateStageByStage(StoredRun run) {
    WindowProgram stack = run.oneGroup() ? program.ungrouped() : program;
    loader.dropBuffers();
    StoredRun rows = run;
    for (int s = 0; ; s++) {
      WindowEvaluator stage = of(stack.stageAlone(s), List.of(rows), environment);
      if (s == program.stages().size() - 1) {
        return stage.stopAfter(rowsWanted);
      }
      List<StoredBlock> blocks = new ArrayList<>();
      for (Batch batch; (batch = stage.next()) != null; ) {
        blocks.addAll(environment.task().store(batch, 0, batch.size(), environment.sliceRows()));
      }
      rows = StoredRun.of(blocks);
    }
  }
}
