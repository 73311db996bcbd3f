package dev.mullion.generator;

import dev.mullion.generator.Case.Step;
import dev.mullion.generator.Scope.Term;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.SampleType.Family;
import dev.mullion.testing.Sessions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Makes the GROUP BY of one seed: beneath a window, above one, doing a window's work, or finding a
 * window's totals. Each has a single right answer, so a function that depends on the order of the
 * rows is used only where that order is decided, and floating sums add only values that no grouping
 * rounds.
 */
final class AggregateCases {
  private enum Place {
    BENEATH_WINDOW,
    ABOVE_WINDOW,
    ALONE,
    TOTALS
  }

  private final Dice dice;
  private final Table table;
  private final Scope scope;
  private final Place place;
  private final boolean orderIsDecided;
  private final boolean ansi;

  private AggregateCases(long seed) {
    dice = new Dice(new Random(new SplittableRandom(~seed).nextLong()));
    table = Table.random(dice);
    scope = Scope.of(dice, table);
    place =
        fitsParquet() && dice.chance(0.15)
            ? Place.TOTALS
            : dice.of(Place.BENEATH_WINDOW, Place.ABOVE_WINDOW, Place.ALONE);
    orderIsDecided = place == Place.ALONE || (place != Place.TOTALS && dice.chance(0.5));
    ansi = dice.chance(0.5);
  }

  static Case generate(long seed) {
    AggregateCases cases = new AggregateCases(seed);
    return cases.place == Place.TOTALS ? cases.totals() : cases.build();
  }

  private boolean fitsParquet() {
    return table.columns().stream().allMatch(column -> column.type().fitsParquet());
  }

  /** With slices of one row, even this table is large enough to have its totals looked up. */
  private Case totals() {
    String over =
        dice.of(" OVER ()", " OVER (PARTITION BY " + key() + ")", " OVER (PARTITION BY id % 2)");
    List<String> calls =
        dice.times(
            1,
            2,
            () ->
                dice.of(
                        "count(" + scope.any().sql() + ")",
                        dice.of("min(", "max(") + comparable().sql() + ")",
                        total(),
                        total())
                    + over);
    Map<String, String> settings = settings(true);
    settings.put("spark.mullion.sliceRows", "1");
    settings.put("spark.sql.adaptive.enabled", "true");
    String source =
        "(SELECT %s *, %s FROM t)"
            .formatted(
                dice.of("", "/*+ REPARTITION(2) */", "/*+ REPARTITION(2) */"), named(calls, "a"));
    return new Case(
        table,
        source,
        List.of(),
        settings,
        Map.of("spark.sql.ansi.enabled", String.valueOf(ansi)),
        true,
        Circumstances.random(dice, true, false));
  }

  private Case build() {
    // A window shares the exchange of an aggregate by its key and a date.
    List<String> keys =
        place == Place.BENEATH_WINDOW && dice.chance(0.25)
            ? List.of(key(), "date_from_unix_date(int(nullif(id % 5, 3)))")
            : dice.times(1, 3, this::key).stream().distinct().toList();
    String input = input(keys.get(0));
    // Above a window, only groups within its key have their rows in a decided order.
    boolean hasSets = !(place == Place.ABOVE_WINDOW && orderIsDecided) && dice.chance(0.2);
    boolean hasDistinct = !orderIsDecided && dice.chance(0.3);
    List<String> calls = new ArrayList<>(dice.times(dice.of(0, 1, 1, 1), 4, this::call));
    if (hasDistinct) {
      calls.addAll(dice.times(1, dice.of(1, 1, 2), () -> "count(DISTINCT " + plain().sql() + ")"));
    } else if (place == Place.ALONE) {
      calls.add(ordered());
    }
    String groupBy = String.join(", ", keys);
    if (hasSets) {
      groupBy =
          dice.of("ROLLUP (%1$s)", "CUBE (%1$s)", "GROUPING SETS ((%1$s), (%2$s))")
              .formatted(groupBy, keys.get(0));
    }
    String source =
        "(SELECT %s%s FROM %s GROUP BY %s)"
            .formatted(
                named(keys, "k"), calls.isEmpty() ? "" : ", " + named(calls, "a"), input, groupBy);
    List<Step> steps = new ArrayList<>();
    if (!calls.isEmpty() && dice.chance(0.15)) {
      steps.add(new Step(0, "", "a0 IS NOT NULL"));
    }
    if (place == Place.BENEATH_WINDOW) {
      steps.add(
          new Step(
              1,
              "w",
              "rank() OVER (%s ORDER BY k%d)"
                  .formatted(dice.of("", "PARTITION BY k0"), keys.size() - 1)));
      if (dice.chance(0.2)) {
        steps.add(new Step(1, "", "w <= 2"));
      }
    }
    boolean parquet = fitsParquet() && dice.chance(0.1);
    Map<String, String> pinned =
        Map.of(
            "spark.sql.ansi.enabled",
            String.valueOf(ansi),
            // Beyond this many groups, stock puts one list of each task out of order.
            "spark.sql.objectHashAggregate.sortBased.fallbackThreshold",
            "100000");
    return new Case(
        table,
        source,
        steps,
        settings(parquet),
        pinned,
        parquet,
        Circumstances.random(dice, fitsParquet(), !orderIsDecided && !parquet));
  }

  private static String named(List<String> columns, String prefix) {
    return IntStream.range(0, columns.size())
        .mapToObj(c -> columns.get(c) + " AS " + prefix + c)
        .collect(Collectors.joining(", "));
  }

  private String input(String firstKey) {
    String rows =
        dice.of(
            "t",
            "t",
            "t",
            "(SELECT * FROM t WHERE " + scope.condition() + ")",
            orderIsDecided
                ? "t"
                : "(SELECT * FROM t WHERE id % 2 = 0 UNION ALL SELECT * FROM t WHERE id % 2 = 1)",
            orderIsDecided
                ? "t"
                : "(SELECT /*+ "
                    + dice.of("BROADCAST", "MERGE")
                    + "(u) */ t.* FROM t JOIN range(300) u ON t.id = u.id)");
    if (place != Place.ABOVE_WINDOW) {
      return rows;
    }
    String partition =
        orderIsDecided || dice.chance(0.5)
            ? "PARTITION BY " + firstKey
            : dice.of("", "PARTITION BY id % 3");
    scope.columns().add(new Term("n", SampleType.INT));
    // The filter keeps the window from being pruned.
    return "(SELECT * FROM (SELECT *, row_number() OVER (%s ORDER BY -id) AS n FROM %s) WHERE n != 2)"
        .formatted(partition, rows);
  }

  /** Now and then one that Mullion declines, if equal keys look alike in the result. */
  private String key() {
    boolean mayDiffer = orderIsDecided && place != Place.ABOVE_WINDOW && dice.chance(0.1);
    return dice.chance(0.25)
        ? "id % " + dice.between(2, 4)
        : scope
            .where(term ->
                mayDiffer
                    ? term.type().orderable()
                    : term.equalMeansSame() || term.is(Family.FLOATING))
            .sql();
  }

  private Term plain() {
    return scope.where(term -> term.equalMeansSame() || term.is(Family.FLOATING));
  }

  private Term comparable() {
    return orderIsDecided ? plain() : scope.where(Term::equalMeansSame);
  }

  private String call() {
    if (orderIsDecided && dice.chance(0.35)) {
      return ordered();
    }
    String call =
        dice.<Supplier<String>>of(
                () -> "count(*)",
                () -> "count(" + scope.any().sql() + ")",
                () -> "count(" + scope.any().sql() + ", " + scope.any().sql() + ")",
                () -> "count_if(" + scope.condition() + ")",
                () -> dice.of("bool_and(", "bool_or(") + scope.condition() + ")",
                () ->
                    dice.of("bit_and(", "bit_or(", "bit_xor(")
                        + scope.where(term -> term.is(Family.INTEGRAL)).sql()
                        + ")",
                () -> dice.of("min(", "max(") + comparable().sql() + ")",
                this::total,
                this::total,
                this::total)
            .get();
    return dice.chance(0.15) ? call + " FILTER (WHERE " + scope.condition() + ")" : call;
  }

  private String total() {
    Term x = scope.numeric();
    String function = dice.of("sum", "sum", "avg", "try_sum");
    if (x.is(Family.FLOATING)) {
      return "%s(IF(%2$s = 0 OR isnan(%2$s - %2$s), %2$s, rint(%2$s %% 1000)))"
          .formatted(function, x.sql());
    }
    boolean rounds = x.type() == SampleType.LONG && function.equals("avg");
    // Whether a sum overflows on the way depends on the order of its values.
    boolean mayOverflow =
        x.type() == SampleType.WIDEST_DECIMAL
            || (x.type() == SampleType.LONG && (ansi || function.equals("try_sum")));
    if (rounds || (mayOverflow && !orderIsDecided)) {
      return function + "(" + x.sql() + " % 1000)";
    }
    return function
        + "("
        + x.sql()
        + (x.type() == SampleType.MONEY && dice.chance(0.3) ? " * id" : "")
        + ")";
  }

  private String ordered() {
    String fields =
        dice.times(1, 3, () -> plain().sql()).stream().distinct().collect(Collectors.joining(", "));
    String struct = "struct(" + fields + ")";
    String value = scope.where(term -> term.type() != SampleType.GEOMETRY).sql();
    String by = dice.of("max_by", "min_by");
    String direction = dice.of("", ", false");
    return dice.of(
        dice.of("first(", "last(") + value + dice.of(")", ", true)"),
        "first(struct(" + value + ", id + 1))",
        by + "(" + value + ", " + plain().sql() + ")",
        by
            + "(struct(id, "
            + value
            + " AS v), "
            + dice.of(struct, plain().sql())
            + ")"
            + dice.of("", ".v"),
        dice.of("max(", "min(") + struct + ")",
        Sessions.sparkAtLeast(4, 2)
            ? "%s(%s, struct(%s, id), %d)".formatted(by, value, plain().sql(), dice.of(1, 2, 5))
            : "first(id)",
        "sort_array(collect_list(" + dice.of(struct, plain().sql()) + ")" + direction + ")",
        "sort_array(collect_list(struct("
            + plain().sql()
            + " AS x, "
            + plain().sql()
            + " AS y))"
            + direction
            + ").y",
        Sessions.sparkAtLeast(4, 0)
            ? "listagg(nullif(string(id %% 7), '3')%s) WITHIN GROUP (ORDER BY %s%s)"
                .formatted(
                    dice.of("", ", ', '"),
                    plain().sql(),
                    dice.of("", " DESC", " NULLS LAST, id DESC"))
            : "last(id)",
        place == Place.ALONE ? "first(id)" : "collect_list(" + value + ")");
  }

  private Map<String, String> settings(boolean parquet) {
    Map<String, String> settings = CaseGenerator.commonSettings(dice);
    settings.remove("spark.sql.ansi.enabled");
    if (dice.chance(0.6)) {
      settings.put("spark.mullion.sliceRows", dice.of("1", "2", "3", "5", "8", "17", "50"));
      settings.put("spark.mullion.slots", dice.of("1", "1", "6"));
    }
    if (dice.chance(0.3)) {
      settings.put("spark.mullion.spillBytes", dice.of("1", "2000"));
    }
    if (dice.chance(0.8) && !parquet) {
      settings.put("spark.sql.codegen.wholeStage", "false");
      settings.put("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    }
    return settings;
  }
}
