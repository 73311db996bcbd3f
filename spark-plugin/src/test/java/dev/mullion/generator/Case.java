package dev.mullion.generator;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One generated query with its data and settings.
 *
 * @param source what the first layer reads: a query on {@code t}
 * @param steps computed columns and filters, each in the layer of nested SELECTs that it belongs to
 * @param pinned settings without which stock has more than one answer; shrinking keeps them
 * @param parquet whether the input arrives as column batches rather than as rows
 */
record Case(
    Table table,
    String source,
    List<Step> steps,
    Map<String, String> settings,
    Map<String, String> pinned,
    boolean parquet,
    Circumstances circumstances) {

  private static final int MAX_SHRINK_RUNS = 400;

  /** A computed column, or a filter if it has no name. */
  record Step(int layer, String name, String sql) {
    boolean isFilter() {
      return name.isEmpty();
    }

    boolean reads(String column) {
      return Pattern.compile("\\b" + column + "\\b").matcher(sql).find();
    }
  }

  String sql() {
    String sql = source;
    for (int layer : steps.stream().map(Step::layer).distinct().toList()) {
      List<Step> own = steps.stream().filter(step -> step.layer == layer).toList();
      sql =
          own.stream()
              .filter(step -> !step.isFilter())
              .map(step -> ",\n  " + step.sql + " AS " + step.name)
              .collect(joining("", "(SELECT *", "\nFROM " + sql + ")"));
      for (Step filter : own.stream().filter(Step::isFilter).toList()) {
        sql = "(SELECT * FROM " + sql + " WHERE " + filter.sql + ")";
      }
    }
    return "SELECT * FROM " + sql;
  }

  boolean discardsRows() {
    return steps.stream().anyMatch(Step::isFilter);
  }

  /** For each computed column, the query that computes only that column and those that it reads. */
  Stream<Case> singleColumns() {
    return steps.stream()
        .filter(step -> !step.isFilter())
        .map(step -> withSteps(other -> needs(step, other)));
  }

  /** The simplest case found that is still faulty. */
  Case shrink(Predicate<Case> faulty) {
    Case smallest = this;
    Iterator<Case> candidates = simplifications().iterator();
    for (int runs = 0; runs < MAX_SHRINK_RUNS && candidates.hasNext(); runs++) {
      Case simpler = candidates.next();
      if (faulty.test(simpler)) {
        smallest = simpler;
        candidates = simpler.simplifications().iterator();
      }
    }
    return smallest;
  }

  /** Simpler cases, the boldest cuts first. */
  private Stream<Case> simplifications() {
    Stream<Case> fewerSteps = steps.stream().map(step -> withSteps(other -> !needs(other, step)));
    Stream<Case> fewerSettings =
        settings.keySet().stream()
            .map(key -> {
              Map<String, String> fewer = new TreeMap<>(settings);
              fewer.remove(key);
              return new Case(table, source, steps, fewer, pinned, parquet, circumstances);
            });
    List<Table.Column> read =
        table.columns().stream().filter(column -> sql().contains(column.name())).toList();
    return Stream.of(
            singleColumns(),
            fewerSteps,
            Stream.of(new Case(table, source, steps, settings, pinned, false, circumstances)),
            Stream.of(under(Circumstances.CALM)),
            Stream.of(withTable(new Table(read, table.ids()))),
            fewerSettings,
            fewerRows())
        .flatMap(cases -> cases)
        .filter(simpler -> !simpler.equals(this));
  }

  @Override
  public String toString() {
    return "%s\nsettings: %s %s%s\nWITH t AS (SELECT * FROM %s)\n%s"
        .formatted(
            circumstances, settings, pinned, parquet ? ", read from Parquet" : "", table, sql());
  }

  /** Drops halves of the rows, then quarters, down to single rows. */
  private Stream<Case> fewerRows() {
    List<Integer> ids = table.ids();
    List<Case> cases = new ArrayList<>();
    for (int cut = ids.size() / 2; cut > 0; cut /= 2) {
      for (int from = 0; from < ids.size(); from += cut) {
        List<Integer> kept = new ArrayList<>(ids);
        kept.subList(from, Math.min(from + cut, ids.size())).clear();
        cases.add(withTable(new Table(table.columns(), kept)));
      }
    }
    return cases.stream();
  }

  private boolean needs(Step step, Step input) {
    return step.equals(input)
        || steps.stream()
            .filter(between -> !between.isFilter() && step.reads(between.name))
            .anyMatch(between -> needs(between, input));
  }

  private Case withSteps(Predicate<Step> kept) {
    return new Case(
        table,
        source,
        steps.stream().filter(kept).toList(),
        settings,
        pinned,
        parquet,
        circumstances);
  }

  Case under(Circumstances other) {
    return new Case(table, source, steps, settings, pinned, parquet, other);
  }

  private Case withTable(Table other) {
    return new Case(other, source, steps, settings, pinned, parquet, circumstances);
  }
}
