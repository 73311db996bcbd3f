package dev.mullion.kernels.partition;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.kernels.column.Batch;
import dev.mullion.kernels.column.BatchBuffer;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.LazyBatch;
import dev.mullion.kernels.column.RandomColumns;
import dev.mullion.kernels.column.Source;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.memory.FickleTask;
import dev.mullion.kernels.sort.NaiveOrder;
import dev.mullion.kernels.sort.SortKey;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * Whatever memory is granted, and however often results overflow, the rows come back as one stable
 * sort of them all would give them.
 */
class GroupReaderTest {
  private static final int SEEDS = 400;

  /** Seeded rows: group keys, order keys, and last their arrival. */
  private static final class Sample {
    final Random random;
    final FickleTask task;
    final Batch rows;
    final GroupingSpec spec;
    final List<Integer> sorted;

    Sample(int seed, GroupingSpec.Cuts cuts) {
      random = new Random(seed * 0x9E3779B97F4A7C15L);
      task = new FickleTask(random, 2000L << random.nextInt(8));
      int size = 1 + random.nextInt(600);
      int groupKeys = random.nextInt(3);
      int keys = groupKeys + random.nextInt(3);
      List<Column> columns = new ArrayList<>();
      for (int c = 0; c < keys; c++) {
        ValueType type = any(ValueType.values());
        int distinct = 1 + random.nextInt(1 + (size >> random.nextInt(10)));
        columns.add(
            RandomColumns.column(random, type, distinct)
                .gather(random.ints(size, 0, distinct).toArray(), size));
      }
      columns.add(Column.of(ValueType.LONG, LongStream.range(0, size).toArray()));
      rows = new Batch(size, columns);
      spec =
          new GroupingSpec(
              rows.types(),
              IntStream.range(0, groupKeys).mapToObj(SortKey::ascending).toList(),
              NaiveOrder.randomKeys(random, groupKeys, keys),
              0,
              1 + random.nextInt(40),
              cuts,
              any(GroupingSpec.Work.values()));
      sorted =
          IntStream.range(0, size).boxed().sorted(NaiveOrder.of(rows, spec.cutKeys())).toList();
    }

    private <T> T any(T[] choices) {
      return choices[random.nextInt(choices.length)];
    }

    StoredRun store() {
      return StoredRun.of(task.store(rows, 0, rows.size(), 1 + random.nextInt(30)));
    }

    SliceLoader loader() {
      return new SliceLoader(spec, task, new SliceCounters());
    }

    List<Integer> arrivals(LazyBatch batch) {
      long[] ids = batch.column(spec.types().size() - 1).values();
      return Arrays.stream(ids, 0, batch.size()).mapToObj(id -> (int) id).toList();
    }

    /** Whether the sorted rows before and at {@code position} agree on the keys. */
    boolean continues(long position, List<SortKey> keys) {
      int at = (int) position;
      return at > 0
          && at < rows.size()
          && NaiveOrder.of(rows, keys).compare(sorted.get(at - 1), sorted.get(at)) == 0;
    }
  }

  @Test
  void givesWholeGroupsOrOneGroupAsSortedRuns() {
    int oversized = 0;
    int refusals = 0;
    int spills = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Sample sample = new Sample(seed, GroupingSpec.Cuts.ANYWHERE);
      SliceLoader loader = sample.loader();
      GroupReader reader = new GroupReader(new ArrayDeque<>(List.of(sample.store()))::poll, loader);
      List<Integer> read = new ArrayList<>();
      for (GroupReader.Groups groups; (groups = reader.next()) != null; ) {
        assertThat(sample.continues(read.size(), sample.spec.groupKeys()))
            .as("seed %d", seed)
            .isFalse();
        if (groups instanceof GroupReader.Oversized group) {
          oversized++;
          readRuns(sample, group.runs(), loader, read);
          continue;
        }
        SortedBatch batch = ((GroupReader.Whole) groups).batch();
        if (batch.size() > 1 && sample.random.nextInt(8) == 0) {
          assertThat(reader.retrySmaller()).isTrue();
        } else {
          batch.sort(sample.spec.orderKeys());
          read.addAll(sample.arrivals(batch));
          reader.done();
        }
      }
      assertThat(read).as("seed %d", seed).isEqualTo(sample.sorted);
      assertThat(sample.task.liveBlocks()).isZero();
      refusals += sample.task.refusals();
      spills += sample.task.spills();
    }
    assertThat(List.of(oversized, refusals, spills)).allMatch(count -> count > SEEDS / 4);
  }

  /** Reads each run in turn, and looks at others in between, as a wide frame does. */
  private static void readRuns(
      Sample sample, SortedRuns runs, SliceLoader loader, List<Integer> read) {
    int first = read.size();
    List<SortKey> allKeys = sample.spec.cutKeys();
    for (long row = 0; row < runs.size(); ) {
      if (sample.random.nextInt(10) == 0) {
        loader.budget().allowFewerThan(2 + sample.random.nextInt(100));
        runs.dropBatches();
      }
      SortedBatch batch = runs.moveTo(row);
      SortedRuns.Extent extent = runs.extentAt(row);
      assertThat(List.of(extent.start(), extent.end())).containsExactly(row, row + batch.size());
      assertThat(sample.continues(first + row, allKeys)).isEqualTo(extent.tieStart() < row);
      assertThat(sample.continues(first + extent.tieEnd(), allKeys)).isFalse();
      read.addAll(sample.arrivals(batch));
      long end = runs.extentAt(sample.random.nextLong(row, Math.min(runs.size(), row + 50))).end();
      LazyBatch joined = runs.join(row, end);
      if (joined != null) {
        assertThat(sample.arrivals(joined))
            .isEqualTo(sample.sorted.subList(first + (int) row, first + (int) end));
      }
      row += batch.size();
    }
    runs.release();
  }

  @Test
  void leavesUncutWhatMayNotBeCut() {
    int uncut = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
      Sample sample = new Sample(seed, GroupingSpec.Cuts.BETWEEN_GROUPS);
      GroupReader reader =
          new GroupReader(new ArrayDeque<>(List.of(sample.store()))::poll, sample.loader());
      long position = 0;
      for (GroupReader.Groups groups; (groups = reader.next()) != null; ) {
        assertThat(sample.continues(position, sample.spec.groupKeys()))
            .as("seed %d", seed)
            .isFalse();
        if (groups instanceof GroupReader.Uncut group) {
          uncut++;
          List<Integer> ids =
              sample.arrivals(group.run().decodeInto(new BatchBuffer(sample.rows.types())));
          assertThat(ids).isSorted();
          Comparator<Integer> byGroup = NaiveOrder.of(sample.rows, sample.spec.groupKeys());
          assertThat(ids).allMatch(id -> byGroup.compare(id, ids.get(0)) == 0);
          position += ids.size();
        } else {
          position += ((GroupReader.Whole) groups).batch().size();
          reader.done();
        }
      }
      assertThat(position).isEqualTo(sample.rows.size());
    }
    assertThat(uncut).isGreaterThan(SEEDS / 4);
  }

  @Test
  void aStreamGivesTheWholeGroupsBeforeAnError() {
    for (int seed = 0; seed < SEEDS; seed++) {
      Sample sample = new Sample(seed, GroupingSpec.Cuts.ANYWHERE);
      int size = sample.rows.size();
      Batch sorted = sample.rows.gather(sample.sorted.stream().mapToInt(id -> id).toArray(), size);
      int failsAt = sample.random.nextBoolean() ? sample.random.nextInt(size) : size;
      AtomicInteger given = new AtomicInteger();
      Source<Batch> input =
          () -> {
            int from = given.get();
            if (from == failsAt && from < size) {
              throw new ArithmeticException();
            }
            given.set(Math.min(failsAt, from + 1 + sample.random.nextInt(40)));
            return from == size ? null : sorted.copyOfRange(from, given.get());
          };
      GroupStream stream =
          new GroupStream(input, sample.spec, 1 + sample.random.nextInt(50), sample.task);
      List<Integer> read = new ArrayList<>();
      Throwable error =
          catchThrowable(() -> {
            for (StoredRun run; (run = stream.next()) != null; ) {
              read.addAll(sample.arrivals(run.decodeInto(new BatchBuffer(sorted.types()))));
              assertThat(sample.continues(read.size(), sample.spec.groupKeys())).isFalse();
            }
          });
      int whole = failsAt == size ? size : Math.max(0, failsAt - 1);
      while (sample.continues(whole, sample.spec.groupKeys())) {
        whole--;
      }
      assertThat(error == null ? null : error.getClass())
          .as("seed %d", seed)
          .isEqualTo(failsAt < size ? ArithmeticException.class : null);
      assertThat(read).as("seed %d", seed).isEqualTo(sample.sorted.subList(0, whole));
    }
  }
}
