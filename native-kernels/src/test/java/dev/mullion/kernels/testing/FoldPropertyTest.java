package dev.mullion.kernels.testing;

import static dev.mullion.kernels.testing.Property.DECLINE;
import static dev.mullion.kernels.testing.Property.DOUBLES;
import static dev.mullion.kernels.testing.Property.FRACTIONS;
import static dev.mullion.kernels.testing.Property.LONGS;
import static dev.mullion.kernels.testing.Property.OUTLIERS;
import static dev.mullion.kernels.testing.Property.SMALL;
import static dev.mullion.kernels.testing.Property.TEXTS;
import static dev.mullion.kernels.testing.Property.WIDE;
import static dev.mullion.kernels.testing.Property.compare;
import static dev.mullion.kernels.testing.Property.present;
import static dev.mullion.kernels.testing.Property.typeOf;
import static dev.mullion.kernels.testing.Property.with;

import dev.mullion.kernels.aggregate.BitKernel;
import dev.mullion.kernels.aggregate.CountKernel;
import dev.mullion.kernels.aggregate.CovarianceKernel;
import dev.mullion.kernels.aggregate.DecimalSumKernel;
import dev.mullion.kernels.aggregate.DoubleSumKernel;
import dev.mullion.kernels.aggregate.EwmaKernel;
import dev.mullion.kernels.aggregate.ExtremeKernel;
import dev.mullion.kernels.aggregate.LongSumKernel;
import dev.mullion.kernels.aggregate.MomentKernel;
import dev.mullion.kernels.aggregate.SessionKernel;
import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.function.Boxed;
import dev.mullion.kernels.function.Fold;
import dev.mullion.kernels.function.NamedKernel;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernels that fold a frame into a small state. */
class FoldPropertyTest {
  private static final int EXACT = 64;

  private static Property exact(FrameKernel<?> kernel, ValueType result, List<?>... values) {
    return new Property(new Fold<>(kernel, result, Fold.ANY_GROUPING), values);
  }

  private static Property floating(FrameKernel<?> kernel, List<?>... values) {
    return new Property(new Fold<>(kernel, ValueType.DOUBLE, EXACT), values);
  }

  @Test
  void count() {
    exact(new CountKernel(), ValueType.LONG, DOUBLES, TEXTS)
        .matches(frame -> frame.stream().filter(row -> !row.contains(null)).count());
  }

  @Test
  void aWrappingSum() {
    exact(new LongSumKernel(LongSumKernel.WRAPS, false), ValueType.LONG, LONGS)
        .matches(frame -> present(frame, Long.class).stream().reduce(Long::sum).orElse(null));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCheckedSumOrAverageDeclinesWhereAnyPartialSumOverflows(boolean average) {
    Function<List<List<Object>>, Object> definition =
        frame -> {
          List<BigInteger> values =
              present(frame, Long.class).stream().map(BigInteger::valueOf).toList();
          return exactSum(values, BigInteger.ONE.shiftLeft(63), average ? 1 : 0);
        };
    LongSumKernel kernel = new LongSumKernel(Long.MAX_VALUE, average);
    exact(kernel, ValueType.LONG, SMALL).matches(definition);
    exact(kernel, ValueType.LONG, LONGS).mayDecline().matches(definition);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void decimals(boolean average) {
    for (int precision : List.of(21, 30)) {
      DecimalSumKernel kernel =
          average ? DecimalSumKernel.average(precision, 34, 4) : DecimalSumKernel.sum(precision);
      Property property = exact(kernel, ValueType.WIDE, WIDE);
      (precision == 21 ? property.mayDecline() : property)
          .matches(frame ->
              exactSum(
                  present(frame, BigInteger.class),
                  BigInteger.TEN.pow(precision),
                  average ? 10_000 : 0));
    }
  }

  @Test
  void decimalsThatFitALong() {
    List<BigInteger> values =
        List.of(BigInteger.valueOf(-7), BigInteger.TEN, BigInteger.TEN.pow(17));
    for (List<BigInteger> choices : List.of(values.subList(0, 2), values)) {
      exact(DecimalSumKernel.sum(30), ValueType.WIDE, choices)
          .matches(frame -> exactSum(present(frame, BigInteger.class), BigInteger.TEN.pow(30), 0));
    }
  }

  /** The sum, or with a {@code factor} the average times that. */
  private static Object exactSum(List<BigInteger> values, BigInteger limit, int factor) {
    BigInteger sum = BigInteger.ZERO;
    for (BigInteger value : values) {
      sum = sum.add(value);
      if (sum.abs().compareTo(limit) >= 0) {
        return DECLINE;
      }
    }
    if (values.isEmpty()) {
      return null;
    }
    return factor == 0
        ? sum
        : new BigDecimal(sum)
            .multiply(new BigDecimal(factor))
            .divide(new BigDecimal(values.size()), RoundingMode.HALF_UP);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void floatingSumsStayWithinTheBoundOfTheirOwnFrame(boolean average) {
    for (List<Double> values : List.of(OUTLIERS, DOUBLES)) {
      floating(new DoubleSumKernel(average), values)
          .regroupedBeyond(EXACT, frame -> sumBound(present(frame, Double.class), average))
          .matches(frame -> sum(present(frame, Double.class), average));
    }
  }

  static Double sum(List<Double> values, boolean average) {
    return values.isEmpty()
        ? null
        : values.stream().reduce(0.0, Double::sum) / (average ? values.size() : 1);
  }

  static double sumBound(List<Double> values, boolean average) {
    return 0x1p-52 * (average ? 2 : values.size()) * values.stream().mapToDouble(Math::abs).sum();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void theFirstOfEqualExtremesWins(boolean greatest) {
    for (List<?> values : List.of(LONGS, DOUBLES, OUTLIERS, List.of(0.0, -0.0))) {
      ValueType type = typeOf(values);
      exact(new ExtremeKernel(greatest, type == ValueType.DOUBLE), type, values)
          .matches(frame ->
              present(frame, Object.class).stream()
                  .reduce((a, b) -> (greatest ? compare(b, a) : compare(a, b)) > 0 ? b : a)
                  .orElse(null));
    }
  }

  @ParameterizedTest
  @EnumSource
  void bits(BitKernel.Operator operator) {
    BinaryOperator<Long> combine =
        switch (operator) {
          case AND -> (a, b) -> a & b;
          case OR -> (a, b) -> a | b;
          case XOR -> (a, b) -> a ^ b;
        };
    exact(new BitKernel(operator), ValueType.LONG, LONGS)
        .matches(frame -> present(frame, Long.class).stream().reduce(combine).orElse(null));
  }

  /** Rounding is held to Spark's by query tests. Here the judge is the two-pass formula. */
  @ParameterizedTest
  @EnumSource
  void moments(MomentKernel.Statistic statistic) {
    for (List<Double> values : List.of(OUTLIERS, DOUBLES)) {
      Function<List<List<Object>>, Object> definition =
          frame -> moment(statistic, present(frame, Double.class));
      floating(new MomentKernel(statistic, true), values).roughly().matches(definition);
    }
  }

  private static Double moment(MomentKernel.Statistic statistic, List<Double> x) {
    int n = x.size();
    if (n == 0) {
      return null;
    }
    double m2 = central(x, 2, x, 0);
    return switch (statistic) {
      case SUM_OF_SQUARES -> m2;
      case VAR_POP -> m2 / n;
      case STDDEV_POP -> Math.sqrt(m2 / n);
      case VAR_SAMP -> n == 1 ? null : m2 / (n - 1);
      case STDDEV_SAMP -> n == 1 ? null : Math.sqrt(m2 / (n - 1));
      case SKEWNESS -> m2 == 0 ? null : Math.sqrt(n) * central(x, 3, x, 0) / Math.pow(m2, 1.5);
      case KURTOSIS -> m2 == 0 ? null : n * central(x, 4, x, 0) / (m2 * m2) - 3;
    };
  }

  @ParameterizedTest
  @EnumSource
  void covariances(CovarianceKernel.Statistic statistic) {
    CovarianceKernel kernel = new CovarianceKernel(statistic, true, true);
    floating(kernel, with(FRACTIONS, 1e5), with(FRACTIONS, -1e4))
        .roughly()
        .matches(frame -> covariance(statistic, frame));
    floating(kernel, FRACTIONS, with(FRACTIONS, Double.NaN))
        .roughly()
        .mayDecline()
        .matches(frame -> covariance(statistic, frame));
  }

  @Test
  void aCovarianceWithAnInfinityIsFoldedInOrderOrDeclined() {
    CovarianceKernel kernel =
        new CovarianceKernel(CovarianceKernel.Statistic.COVAR_POP, true, true);
    List<ValueType> types = List.of(ValueType.DOUBLE, ValueType.DOUBLE);
    new Property(
            new Fold<>(kernel, ValueType.DOUBLE, Fold.ANY_GROUPING),
            with(FRACTIONS, Double.POSITIVE_INFINITY),
            FRACTIONS)
        .roughly()
        .mayDecline()
        .matches(frame -> {
          Boxed.Run<?> run = new Boxed.Run<>(kernel, types, ValueType.DOUBLE);
          frame.forEach(run::add);
          return run.result();
        });
  }

  private static Double covariance(CovarianceKernel.Statistic statistic, List<List<Object>> frame) {
    List<List<Object>> pairs = frame.stream().filter(row -> !row.contains(null)).toList();
    List<Double> x = present(pairs, Double.class);
    List<Double> y = pairs.stream().map(row -> (Double) row.get(1)).toList();
    int n = pairs.size();
    if (n == 0) {
      return null;
    }
    double xx = central(x, 2, y, 0);
    double xy = central(x, 1, y, 1);
    double yy = central(x, 0, y, 2);
    return switch (statistic) {
      case SUM_OF_PRODUCTS -> xy;
      case COVAR_POP -> xy / n;
      case COVAR_SAMP -> n == 1 ? null : xy / (n - 1);
      case CORRELATION -> n == 1 || xx == 0 || yy == 0 ? null : xy / Math.sqrt(xx * yy);
      case R_SQUARED -> yy == 0 ? null : xx == 0 ? 1 : xy * xy / (xx * yy);
      case SLOPE -> xx == 0 ? null : xy / xx;
      case INTERCEPT -> xx == 0 ? null : mean(y) - xy / xx * mean(x);
    };
  }

  private static double central(List<Double> x, int xPower, List<Double> y, int yPower) {
    double meanX = mean(x);
    double meanY = mean(y);
    return IntStream.range(0, x.size())
        .mapToDouble(i -> Math.pow(x.get(i) - meanX, xPower) * Math.pow(y.get(i) - meanY, yPower))
        .sum();
  }

  /** Exact if all values are equal. */
  private static double mean(List<Double> values) {
    return values.get(0)
        + values.stream().mapToDouble(v -> v - values.get(0)).sum() / values.size();
  }

  @Test
  void ewma() {
    new Property(new NamedKernel("ewma", new EwmaKernel(0.3)).function(EXACT), DOUBLES)
        .matches(frame ->
            present(frame, Double.class).stream()
                .reduce((a, x) -> (1 - 0.3) * a + 0.3 * x)
                .orElse(null));
  }

  @ParameterizedTest
  @ValueSource(longs = {SessionKernel.UNLIMITED, 0, 25})
  void sessions(long maxLength) {
    new Property(
            new NamedKernel("sessionize", new SessionKernel(30, maxLength)).function(EXACT), LONGS)
        .matches(frame -> {
          List<BigInteger> times =
              present(frame, Long.class).stream().map(BigInteger::valueOf).toList();
          long sessions = 1;
          for (int i = 1, first = 0; i < times.size(); i++) {
            if (times.get(i).subtract(times.get(i - 1)).doubleValue() > 30
                || (maxLength >= 0
                    && times.get(i).subtract(times.get(first)).doubleValue() > maxLength)) {
              sessions++;
              first = i;
            }
          }
          return frame.get(frame.size() - 1).get(0) == null ? null : sessions;
        });
  }
}
