package dev.mullion.kernels.testing;

import static dev.mullion.kernels.testing.Property.DECLINE;
import static dev.mullion.kernels.testing.Property.DOUBLES;
import static dev.mullion.kernels.testing.Property.FRACTIONS;
import static dev.mullion.kernels.testing.Property.LONGS;
import static dev.mullion.kernels.testing.Property.OUTLIERS;
import static dev.mullion.kernels.testing.Property.SMALL;
import static dev.mullion.kernels.testing.Property.TEXTS;
import static dev.mullion.kernels.testing.Property.WIDE;
import static dev.mullion.kernels.testing.Property.present;
import static dev.mullion.kernels.testing.Property.typeOf;
import static dev.mullion.kernels.testing.Property.with;

import dev.mullion.kernels.aggregate.DecimalSumKernel;
import dev.mullion.kernels.aggregate.LongSumKernel;
import dev.mullion.kernels.column.ValueType;
import dev.mullion.kernels.holistic.CollectedList;
import dev.mullion.kernels.holistic.CollectedSet;
import dev.mullion.kernels.holistic.DistinctCount;
import dev.mullion.kernels.holistic.DistinctDoubleSum;
import dev.mullion.kernels.holistic.DistinctSum;
import dev.mullion.kernels.holistic.HolisticFunction;
import dev.mullion.kernels.holistic.MostFrequent;
import dev.mullion.kernels.holistic.OrdinaryFloats;
import dev.mullion.kernels.holistic.Percentiles;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Order statistics, distinct values and collections. Query tests hold Spark's hash orders. */
class HolisticPropertyTest {
  private static final List<Double> FRACTIONS_WANTED = List.of(0.5, 0.0, 0.93, 1.0);

  @ParameterizedTest
  @EnumSource
  void percentiles(Percentiles.Method method) {
    List<Double> special =
        with(OUTLIERS, Double.NaN, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);
    new Property(new Percentiles(List.of(0.5), method, true, Percentiles.SCALAR), special)
        .matches(frame -> percentile(frame, method, true, 0.5));
    new Property(new Percentiles(FRACTIONS_WANTED, method, false, Long.BYTES), special)
        .readBy(bytes -> elements(bytes, ValueType.DOUBLE))
        .matches(frame ->
            present(frame, Double.class).isEmpty()
                ? null
                : FRACTIONS_WANTED.stream().map(f -> percentile(frame, method, false, f)).toList());
  }

  private static Double percentile(
      List<List<Object>> frame, Percentiles.Method method, boolean descending, double fraction) {
    Comparator<Double> order = descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
    List<Double> sorted = present(frame, Double.class).stream().sorted(order).toList();
    if (sorted.isEmpty()) {
      return null;
    }
    double position = (sorted.size() - 1) * fraction;
    double low = sorted.get((int) Math.floor(position));
    double high = sorted.get((int) Math.ceil(position));
    double share = position - Math.floor(position);
    return switch (method) {
      case LOWER -> low;
      case CUMULATIVE -> sorted.get(Math.max(1, (int) Math.ceil(sorted.size() * fraction)) - 1);
      case STEPPED -> low == high ? low : low + share * (high - low);
      case WEIGHTED -> low == high ? low : (Math.ceil(position) - position) * low + share * high;
    };
  }

  @Test
  void modes() {
    for (List<?> values : List.of(LONGS, OUTLIERS, WIDE, TEXTS)) {
      new Property(new MostFrequent(MostFrequent.Ties.LEAST), values)
          .matches(frame -> modesOf(frame).min(Property::compare).orElse(null));
      new Property(new MostFrequent(MostFrequent.Ties.GREATEST), values)
          .matches(frame -> modesOf(frame).max(Property::compare).orElse(null));
    }
    // Each of these hashes to itself and has a slot of its own, so the table's order ascends.
    new Property(
            new MostFrequent(MostFrequent.Ties.TABLE_ORDER),
            LongStream.range(0, 60).boxed().toList())
        .matches(frame -> modesOf(frame).min(Property::compare).orElse(null));
  }

  private static Stream<Object> modesOf(List<List<Object>> frame) {
    Map<Object, Integer> counts = new TreeMap<>(Property::compare);
    present(frame, Object.class).forEach(value -> counts.merge(value, 1, Integer::sum));
    int most = counts.values().stream().max(Integer::compare).orElse(0);
    return counts.keySet().stream().filter(value -> counts.get(value) == most);
  }

  private static <T> List<T> distinct(List<List<Object>> frame, Class<T> type) {
    Set<Object> seen = new TreeSet<>(Property::compare);
    return present(frame, type).stream().filter(seen::add).toList();
  }

  @Test
  void distinctCounts() {
    for (List<?> values : List.of(LONGS, DOUBLES, WIDE, TEXTS)) {
      new Property(new DistinctCount(), values)
          .matches(frame -> distinct(frame, Object.class).size());
    }
    new Property(new DistinctCount(), SMALL.subList(0, 5), SMALL.subList(0, 9))
        .matches(frame -> frame.stream().filter(row -> !row.contains(null)).distinct().count());
  }

  @Test
  void exactDistinctSums() {
    new Property(
            new DistinctSum<>(new LongSumKernel(LongSumKernel.WRAPS, false), ValueType.LONG), LONGS)
        .matches(frame -> distinct(frame, Long.class).stream().reduce(Long::sum).orElse(null));
    new Property(new DistinctSum<>(DecimalSumKernel.sum(30), ValueType.WIDE), WIDE)
        .matches(frame ->
            distinct(frame, BigInteger.class).stream().reduce(BigInteger::add).orElse(null));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void floatingDistinctSums(boolean average) {
    List<Double> ties =
        LongStream.range(0, 30)
            .mapToObj(i -> (1 - i % 3 * 2) * Math.scalb(1.0, (int) i * 53 % 159 - (int) i / 3))
            .toList();
    List<Double> tiny = SMALL.stream().map(i -> i * i * i * (Double.MIN_NORMAL / 9999)).toList();
    List<Double> huge =
        with(FRACTIONS.stream().map(x -> x * 3e307).toList(), Double.MAX_VALUE, Double.MIN_VALUE);
    for (List<Double> values : List.of(OUTLIERS, DOUBLES, ties, tiny, huge)) {
      new Property(withArgumentTwice(new DistinctDoubleSum(average, 8)), values)
          .matches(frame -> total(distinct(frame, Double.class), average));
    }
  }

  private static Object total(List<Double> values, boolean average) {
    if (values.size() <= 8) {
      return FoldPropertyTest.sum(values, average);
    }
    double special = values.stream().filter(x -> !Double.isFinite(x)).reduce(0.0, Double::sum);
    double sum =
        special != 0
            ? special
            : values.stream()
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    return average ? sum / values.size() : sum;
  }

  private static HolisticFunction withArgumentTwice(HolisticFunction function) {
    return (arguments, rows, bounds) ->
        function.evaluate(List.of(arguments.get(0), arguments.get(0)), rows, bounds);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void lists(boolean skipsNulls) {
    for (List<?> values : List.of(LONGS, DOUBLES, WIDE, TEXTS)) {
      new Property(new CollectedList(Long.BYTES, skipsNulls), values)
          .readBy(bytes -> elements(bytes, typeOf(values)))
          .matches(frame ->
              frame.stream().map(row -> row.get(0)).filter(v -> v != null || !skipsNulls).toList());
    }
  }

  @Test
  void sets() {
    new Property(withArgumentTwice(new CollectedSet(Long.BYTES)), LONGS)
        .readBy(bytes -> elements(bytes, ValueType.LONG).stream().sorted().toList())
        .matches(frame -> distinct(frame, Long.class).stream().sorted().toList());
  }

  @Test
  void nanAndNegativeZeroAreLeftToSpark() {
    List<Double> values = with(FRACTIONS, Double.NaN, -0.0);
    new Property(new OrdinaryFloats(new DistinctCount()), values)
        .mayDecline()
        .matches(frame -> {
          List<Double> seen = present(frame, Double.class);
          return seen.contains(Double.NaN) || seen.contains(-0.0)
              ? DECLINE
              : Set.copyOf(seen).size();
        });
  }

  /** Reads an array whose slots are words. */
  private static List<Object> elements(Object array, ValueType type) {
    ByteBuffer bytes = ByteBuffer.wrap((byte[]) array).order(ByteOrder.LITTLE_ENDIAN);
    int count = (int) bytes.getLong(0);
    List<Object> elements = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long slot = bytes.getLong(8 * (1 + (count + 63) / 64 + i));
      if ((bytes.getLong(8 + i / 64 * 8) >>> i & 1) != 0) {
        elements.add(null);
      } else if (type == ValueType.LONG || type == ValueType.DOUBLE) {
        elements.add(
            type == ValueType.LONG ? (Object) slot : (Object) Double.longBitsToDouble(slot));
      } else {
        byte[] value =
            Arrays.copyOfRange(bytes.array(), (int) (slot >> 32), (int) (slot >> 32) + (int) slot);
        elements.add(type == ValueType.WIDE ? new BigInteger(value) : value);
      }
    }
    return elements;
  }
}
