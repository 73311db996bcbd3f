package dev.mullion.jmh.kernel;

import dev.mullion.kernels.aggregate.BitKernel;
import dev.mullion.kernels.aggregate.CountKernel;
import dev.mullion.kernels.aggregate.CovarianceKernel;
import dev.mullion.kernels.aggregate.DecimalSumKernel;
import dev.mullion.kernels.aggregate.DoubleSumKernel;
import dev.mullion.kernels.aggregate.ExtremeKernel;
import dev.mullion.kernels.aggregate.LongSumKernel;
import dev.mullion.kernels.aggregate.MomentKernel;
import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.column.Column;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.frame.Bounds;
import dev.mullion.kernels.function.ExtremeRow;
import dev.mullion.kernels.function.Fold;
import dev.mullion.kernels.function.FrameFunction;
import dev.mullion.kernels.function.NamedKernel;
import dev.mullion.kernels.function.Pick;
import dev.mullion.kernels.function.WindowFunction;
import dev.mullion.kernels.holistic.DistinctCount;
import dev.mullion.kernels.holistic.DistinctDoubleSum;
import dev.mullion.kernels.holistic.DistinctSum;
import dev.mullion.kernels.holistic.MostFrequent;
import dev.mullion.kernels.holistic.Percentiles;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Nanoseconds per row of a moving frame: {@code jmh/run kernels FrameBenchmark}. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Measurement(iterations = 5, time = 300, timeUnit = TimeUnit.MILLISECONDS)
@Fork(
    value = 1,
    jvmArgsAppend = {"-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"})
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls prepare.
public class FrameBenchmark {
  private static final int ROWS = 400_000;
  private static final int EXACT_WIDTH = 64;

  @Param({
    "count",
    "long-sum",
    "decimal-sum",
    "double-avg",
    "user-avg",
    "extreme",
    "extreme-row",
    "bits",
    "pick",
    "stddev",
    "kurtosis",
    "corr",
    "median",
    "mode",
    "distinct-count",
    "distinct-sum",
    "distinct-double-sum"
  })
  public String kernel;

  @Param({"false", "true"})
  public boolean nulls;

  @Param({"3", "30", "1000", "100000"})
  public int width;

  private Call call;
  private Bounds bounds;

  private record Call(WindowFunction function, List<Column> arguments) {
    Call(WindowFunction function, Column... arguments) {
      this(function, List.of(arguments));
    }
  }

  @Setup
  public void prepare() {
    Data data = new Data(ROWS, nulls);
    bounds = data.trailing(width, ROWS);
    LongSumKernel longSum = new LongSumKernel(Long.MAX_VALUE, false);
    call =
        switch (kernel) {
          case "count" -> new Call(exact(new CountKernel(), ValueType.LONG), data.doubles());
          case "long-sum" -> new Call(exact(longSum, ValueType.LONG), data.longs(ROWS));
          case "decimal-sum" ->
              new Call(exact(DecimalSumKernel.sum(38), ValueType.WIDE), data.wideDecimals());
          case "double-avg" -> new Call(floating(new DoubleSumKernel(true)), data.doubles());
          case "user-avg" ->
              new Call(
                  new NamedKernel(kernel, new UserAverage()).function(EXACT_WIDTH), data.doubles());
          case "extreme" ->
              new Call(exact(new ExtremeKernel(true, true), ValueType.DOUBLE), data.doubles());
          case "extreme-row" -> new Call(new ExtremeRow(true), data.strings());
          case "bits" ->
              new Call(
                  exact(new BitKernel(BitKernel.Operator.OR), ValueType.LONG), data.longs(ROWS));
          case "pick" -> new Call(new Pick(1, false, true), data.doubles());
          case "stddev" ->
              new Call(
                  floating(new MomentKernel(MomentKernel.Statistic.STDDEV_SAMP, true)),
                  data.doubles());
          case "kurtosis" ->
              new Call(
                  floating(new MomentKernel(MomentKernel.Statistic.KURTOSIS, true)),
                  data.doubles());
          case "corr" ->
              new Call(
                  floating(
                      new CovarianceKernel(CovarianceKernel.Statistic.CORRELATION, true, true)),
                  data.doubles(),
                  data.doubles());
          case "median" ->
              new Call(
                  new Percentiles(
                      List.of(0.5), Percentiles.Method.STEPPED, false, Percentiles.SCALAR),
                  data.doubles());
          case "mode" ->
              new Call(
                  new MostFrequent(MostFrequent.Ties.TABLE_ORDER),
                  data.withHashes(data.longs(100)));
          case "distinct-count" -> new Call(new DistinctCount(), data.longs(ROWS));
          case "distinct-sum" ->
              new Call(new DistinctSum<>(longSum, ValueType.LONG), data.longs(ROWS));
          case "distinct-double-sum" -> {
            Column values = data.doubles();
            yield new Call(new DistinctDoubleSum(false, EXACT_WIDTH), values, values);
          }
          default -> throw new IllegalArgumentException("No kernel is called " + kernel);
        };
  }

  private static WindowFunction exact(FrameKernel<?> kernel, ValueType result) {
    return new Fold<>(kernel, result, Fold.ANY_GROUPING);
  }

  private static WindowFunction floating(FrameKernel<?> kernel) {
    return new Fold<>(kernel, ValueType.DOUBLE, EXACT_WIDTH);
  }

  @Benchmark
  @OperationsPerInvocation(ROWS)
  public Column row() {
    return ((FrameFunction<?>) call.function()).evaluate(call.arguments(), ROWS, bounds);
  }
}
