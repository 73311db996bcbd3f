package dev.mullion.generator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Leaks;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeLike;

/** Runs the cases of consecutive seeds, and counts the paths that they took. */
public final class Campaign {
  private static final int MAX_FAULTS = Integer.getInteger("mullion.maxFaults", 1);
  private static final int THREADS = 4;
  private static final int PROGRESS_EVERY = 250;

  private final Map<String, Integer> counts = new ConcurrentSkipListMap<>();
  private final List<String> faults = new CopyOnWriteArrayList<>();

  private final LongFunction<Case> cases;

  private Campaign(LongFunction<Case> cases) {
    this.cases = cases;
  }

  /** Fails with the shrunk case if one differs. Returns how many cases took each path. */
  public static Map<String, Integer> assertNoDifference(long firstSeed, int queries) {
    return assertNoDifference(CaseGenerator::generate, firstSeed, queries);
  }

  static Map<String, Integer> assertNoDifference(
      LongFunction<Case> cases, long firstSeed, int queries) {
    Campaign campaign = new Campaign(cases);
    CompletableFuture.allOf(
            IntStream.range(0, THREADS)
                .mapToObj(lane ->
                    CompletableFuture.runAsync(
                        () -> campaign.runLane(firstSeed + lane, firstSeed + queries),
                        task -> new Thread(task).start()))
                .toArray(CompletableFuture<?>[]::new))
        .join();
    System.out.println("From seed " + firstSeed + ": " + campaign.counts);
    assertThat(campaign.faults).isEmpty();
    Leaks.assertNone();
    return campaign.counts;
  }

  private void runLane(long firstSeed, long endSeed) {
    Sessions sessions = Sessions.isolated();
    for (long seed = firstSeed; seed < endSeed && faults.size() < MAX_FAULTS; seed += THREADS) {
      Trial trial = Trial.run(sessions, cases.apply(seed));
      record(trial);
      if (trial.fault().isPresent()) {
        faults.add(report(seed, trial.shrink(sessions)));
      }
    }
  }

  private void record(Trial trial) {
    Outcome ours = trial.ours();
    count("different", trial.fault().isPresent());
    count("refused by both", ours.executed() == null);
    if (ours.executed() != null) {
      Plan plan = ours.plan();
      count("error in both", ours.failed());
      count("error skipped", trial.stock().failed() && !ours.failed());
      count("our window", plan.metric(Plan.WINDOW, "numOutputRows") > 0);
      count("spill", plan.metric(Plan.WINDOW, "spillSize") > 0);
      count("our aggregate", plan.metric(Plan.AGGREGATE, "numOutputRows") > 0);
      count("aggregate spill", plan.metric(Plan.AGGREGATE, "spillSize") > 0);
      count("looked up", plan.metric(Plan.LOOKUP, "numOutputRows") > 0);
      count("streamed", plan.toString().contains("streamed"));
      count("grouping sets", plan.toString().contains("grouping sets"));
      count("slices", plan.metric(Plan.WINDOW, "numSlices") > 0);
      count("split", plan.metric(Plan.WINDOW, "numKeysSplit") > 0);
      count("general path", plan.metric(Plan.WINDOW, "numGeneralRows") > 0);
      count("top-K", plan.metric(Plan.TOP_K, "numOutputRows") > 0);
      count("top-K flush", plan.metric(Plan.TOP_K, "numFlushes") > 0);
      count("AQE off", plan.count("AdaptiveSparkPlan") == 0);
      count("Parquet", plan.count("MullionColumns") > 0);
      count(
          "off-heap vectors",
          plan.count("MullionColumns") > 0
              && trial.subject().settings().containsKey(CaseGenerator.OFF_HEAP_VECTORS));
      count("tiny blocks", plan.nodes(Plan.EXCHANGE).stream().anyMatch(Campaign::cutsBlocks));
      Circumstances circumstances = trial.subject().circumstances();
      count("lost shuffle", ours.lostShuffles());
      count(
          "lost shuffle in a split",
          ours.lostShuffles() && plan.metric(Plan.WINDOW, "numKeysSplit") > 0);
      count("reordered retry", ours.lostShuffles() && circumstances.reordered());
      count("little memory", circumstances.faults().memoryLeft() >= 0);
      count("read by " + circumstances.reader(), true);
      count("attempts compared", Trial.regroups(trial.subject(), ours));
      count("empty input", trial.subject().table().ids().isEmpty());
    }
    if (counts.merge("queries", 1, Integer::sum) % PROGRESS_EVERY == 0) {
      System.out.println(counts);
    }
  }

  /** Whether some map task sent one reducer several blocks. */
  private static boolean cutsBlocks(SparkPlan node) {
    ShuffleExchangeLike exchange = (ShuffleExchangeLike) node;
    long blocks = node.longMetric("numBlocks").value();
    return blocks > 0 && blocks > (long) exchange.numMappers() * exchange.numPartitions();
  }

  private void count(String path, boolean taken) {
    counts.merge(path, taken ? 1 : 0, Integer::sum);
  }

  private static String report(long seed, Trial trial) {
    Throwable error = trial.ours().error();
    return "\n-Dmullion.seed=%d -Dmullion.queries=1 shrinks to\n%s\n%s\n%s"
        .formatted(
            seed,
            trial.subject(),
            trial.fault().orElseThrow(),
            error == null ? "" : ExceptionUtils.getStackTrace(ExceptionUtils.getRootCause(error)));
  }
}
