package dev.mullion.generator;

import dev.mullion.generator.Case.Step;
import dev.mullion.generator.Functions.Call;
import dev.mullion.generator.Functions.Sees;
import dev.mullion.generator.Scope.Term;
import dev.mullion.testing.SampleType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;

/**
 * Makes the case of one seed. Each case has a single right answer.
 *
 * <p>Ties are the difficulty. While all windows share their partition keys, or the input is
 * distributed by keys that all have, there is one shuffle, and tied rows keep the order in which
 * they arrived, so any function may see ties. After a second shuffle that order is open, and a
 * function that sees it gets {@code id} as a last order key.
 */
final class CaseGenerator {
  static final String OFF_HEAP_VECTORS = "spark.sql.columnVector.offheap.enabled";

  static final String STRICT_FLOAT = "spark.mullion.strictFloat";

  private record Spec(List<Term> partition, List<Term> keys, List<String> order) {}

  private final Dice dice;
  private final Table table;
  private final Scope scope;
  private final Functions functions;
  private final Expressions expressions;
  private final Frames frames;
  private final List<Term> rootKeys;
  private final boolean tiesAreDecided;
  private final boolean repartitioned;
  private final boolean floatsAreExact;
  private final boolean maySplit;
  private final Map<String, String> pinned = new TreeMap<>();
  private final List<Step> steps = new ArrayList<>();

  private CaseGenerator(long seed) {
    // Random's first draws from neighbouring seeds are alike.
    dice = new Dice(new Random(new SplittableRandom(seed).nextLong()));
    table = Table.random(dice);
    scope = Scope.of(dice, table);
    functions = new Functions(dice, scope);
    expressions = new Expressions(dice, scope);
    frames = new Frames(dice);
    rootKeys = dice.times(dice.of(0, 1, 1, 1), dice.of(1, 1, 2, 3), this::partitionKey);
    tiesAreDecided = dice.chance(0.5);
    repartitioned =
        dice.chance(0.4)
            && !rootKeys.isEmpty()
            && rootKeys.stream()
                .allMatch(key -> scope.columns().contains(key) && key.equalMeansSame());
    maySplit = dice.chance(0.35);
    boolean strict = dice.chance(0.3);
    if (strict) {
      pinned.put(STRICT_FLOAT, "true");
    }
    floatsAreExact = strict || table.ids().size() <= Table.EXACT_ROWS;
    if (tiesAreDecided && rootKeys.isEmpty()) {
      // Stock's global top-K is a heap, which orders ties at random.
      pinned.put("spark.sql.optimizer.windowGroupLimitThreshold", "-1");
    }
  }

  static Case generate(long seed) {
    return new CaseGenerator(seed).build();
  }

  private Case build() {
    String input = dice.chance(0.25) ? "t WHERE " + scope.condition() : "t";
    boolean fitsParquet = table.columns().stream().allMatch(column -> column.type().fitsParquet());
    boolean parquet = dice.chance(0.12) && fitsParquet;
    // Over rows that are part of the plan, the optimizer would compute these itself.
    addExpressions(0, parquet ? 0.7 : 0);
    int layers = dice.of(1, 1, 1, 2, 2, 3);
    for (int layer = 1; layer < 2 * layers; layer += 2) {
      List<Term> results = new ArrayList<>();
      if (dice.chance(0.25)) {
        addRankFilter(layer, results);
      } else {
        List<Spec> specs = dice.times(1, 3, this::spec);
        for (int i = dice.between(1, 9 / layers); i > 0; i--) {
          add(layer, functions.any(), dice.of(specs), results);
        }
        if (dice.chance(0.08)) {
          steps.add(new Step(layer, "", scope.condition()));
        }
      }
      scope.columns().addAll(results);
      addExpressions(layer + 1, 0.4);
    }
    List<String> keys = rootKeys.stream().map(Term::sql).toList();
    String source =
        "(SELECT * FROM "
            + input
            + clause(" DISTRIBUTE BY ", repartitioned ? keys : List.of())
            + ")";
    return new Case(
        table,
        source,
        steps,
        settings(parquet),
        pinned,
        parquet,
        Circumstances.random(dice, fitsParquet, !tiesAreDecided && !parquet));
  }

  private void addExpressions(int layer, double chance) {
    if (dice.chance(chance)) {
      for (Term expression : dice.times(1, 4, expressions::any)) {
        String name = "e" + steps.size();
        steps.add(new Step(layer, name, expression.sql()));
        scope.columns().add(new Term(name, expression.type()));
      }
    }
  }

  private void addRankFilter(int layer, List<Term> results) {
    Spec spec = spec();
    String rank = add(layer, functions.rank(), spec, results);
    for (int i = dice.of(0, 0, 0, 1, 1, 2); i > 0; i--) {
      add(layer, functions.any(), dice.chance(0.8) ? spec : spec(), results);
    }
    int k = dice.of(1, 1, 1, 2, 3, 5, 20);
    String condition =
        dice.of(
            rank + " = " + k,
            rank + " <= " + k,
            rank + " <= " + k + "L",
            (k + 1) + " > " + rank,
            rank + " BETWEEN 2 AND " + (k + 1),
            rank + " IN (1, " + k + ", NULL)",
            rank + " <= " + k + " AND " + scope.condition(),
            rank + " <= " + k + " OR " + scope.condition());
    steps.add(new Step(layer, "", condition));
  }

  private String add(int layer, Call call, Spec spec, List<Term> results) {
    String name = "w" + steps.size();
    steps.add(new Step(layer, name, call.sql() + " OVER (" + over(call, spec) + ")"));
    if (call.result() != null) {
      results.add(new Term(name, call.result()));
    }
    return name;
  }

  private String over(Call call, Spec spec) {
    List<String> order = new ArrayList<>(spec.order);
    boolean needsTotalOrder = !tiesAreDecided && call.sees() != Sees.PEERS;
    String frame = "";
    if (!call.framed()) {
      if (dice.chance(0.1)) {
        order.subList(1, order.size()).clear();
      }
    } else if (call.sees() == Sees.ROUNDING && !floatsAreExact) {
      frame = maySplit || dice.chance(0.3) ? frames.narrow() : frames.fromTheStart();
    } else if (!needsTotalOrder && dice.chance(0.15) && !call.sql().startsWith("nth_value")) {
      order.clear();
    } else if (dice.chance(0.3) && Frames.takesOffsets(spec.keys.get(0))) {
      Term key = needsTotalOrder ? Scope.ID : spec.keys.get(0);
      order = List.of(needsTotalOrder ? "id" + direction() : order.get(0));
      frame = frames.range(key);
      needsTotalOrder = false;
    } else if (dice.chance(0.6)) {
      frame = frames.rows();
      needsTotalOrder = !tiesAreDecided;
    } else {
      frame = frames.peers();
    }
    if (needsTotalOrder) {
      order.add("id");
    }
    List<String> partition = spec.partition.stream().map(Term::sql).toList();
    return (clause("PARTITION BY ", partition) + clause("ORDER BY ", order) + frame).strip();
  }

  private Spec spec() {
    List<Term> partition = new ArrayList<>(rootKeys);
    if ((repartitioned || !tiesAreDecided) && dice.chance(0.5)) {
      if (!tiesAreDecided && dice.chance(0.3)) {
        partition.clear();
      }
      partition.addAll(dice.times(dice.of(0, 1, 1), 1, this::partitionKey));
    }
    List<Term> keys = dice.times(1, dice.of(1, 1, 2, 3), scope::orderable);
    return new Spec(
        dice.chance(0.2) ? dice.shuffled(partition) : partition,
        keys,
        keys.stream().map(key -> key.sql() + direction()).toList());
  }

  private Term partitionKey() {
    return dice.chance(0.25)
        ? new Term("id % " + dice.between(2, 4), SampleType.INT)
        : scope.where(term -> term.type().orderable() && term.type() != SampleType.VOID);
  }

  private String direction() {
    return dice.of("", "", " DESC") + dice.of("", "", "", " NULLS FIRST", " NULLS LAST");
  }

  static Map<String, String> commonSettings(Dice dice) {
    Map<String, String> settings = new TreeMap<>();
    settings.put("spark.sql.ansi.enabled", dice.of("true", "false", "false"));
    settings.put("spark.sql.adaptive.enabled", dice.of("true", "false"));
    settings.put("spark.sql.shuffle.partitions", dice.of("1", "2", "2", "3"));
    settings.put("spark.sql.leafNodeDefaultParallelism", dice.of("1", "2", "2", "3"));
    settings.put("spark.sql.session.timeZone", dice.of("UTC", "Europe/Berlin", "America/Havana"));
    return settings;
  }

  private Map<String, String> settings(boolean parquet) {
    Map<String, String> settings = commonSettings(dice);
    if (maySplit) {
      settings.put("spark.sql.adaptive.enabled", dice.of("true", "true", "true", "false"));
      settings.put("spark.mullion.slots", dice.of("4", "6", "12"));
      settings.put(
          "spark.mullion.sliceRows",
          table.ids().size() > Table.EXACT_ROWS ? dice.of("2", "5") : "1");
    } else if (dice.chance(0.5)) {
      settings.put("spark.mullion.sliceRows", dice.of("1", "2", "3", "5", "8", "17", "50"));
    }
    if (dice.chance(0.3)) {
      settings.put("spark.mullion.spillBytes", dice.of("1", "1", "2000"));
    }
    if (dice.chance(0.3)) {
      settings.put(OFF_HEAP_VECTORS, "true");
    }
    // Compiling generated code takes most of a small query's time, but a scan needs it for batches.
    if (dice.chance(0.8) && !parquet && !collectsGeometries() && !hasCollatedArrays()) {
      settings.put("spark.sql.codegen.wholeStage", "false");
      settings.put("spark.sql.codegen.factoryMode", "NO_CODEGEN");
    }
    return settings;
  }

  /** Without generated code, stock cannot sort those that mix a column with a constant. */
  private boolean hasCollatedArrays() {
    return table.columns().stream().anyMatch(column -> column.type() == SampleType.COLLATED_ARRAY);
  }

  /** Without generated code, stock writes an array of geometries that it cannot read back. */
  private boolean collectsGeometries() {
    return scope.columns().stream()
        .filter(column -> column.type() == SampleType.GEOMETRY)
        .anyMatch(column ->
            steps.stream()
                .anyMatch(step -> step.sql().startsWith("collect_list(" + column.sql() + ")")));
  }

  private static String clause(String keyword, List<String> items) {
    return items.isEmpty() ? "" : keyword + String.join(", ", items) + " ";
  }
}
