package dev.mullion.jmh.query;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The seconds of one run, as a Markdown table with ratios to Mullion and geometric means. */
final class Results {
  private final Map<String, Map<Engine, Double>> seconds = new LinkedHashMap<>();

  private record Column(String title, String format, ToDoubleFunction<Map<Engine, Double>> value) {}

  /** NaN stands for a run that failed or timed out. It is left out of the means. */
  void add(String query, Engine engine, double time) {
    seconds.computeIfAbsent(query, name -> new EnumMap<>(Engine.class)).put(engine, time);
  }

  String table() {
    List<Column> columns = columns();
    int width = seconds.keySet().stream().mapToInt(String::length).reduce(14, Math::max);
    List<String> lines = new ArrayList<>();
    lines.add(line("query", width, columns, columns.stream().map(Column::title).toList()));
    List<String> rules = columns.stream().map(c -> "-".repeat(width(c) - 1) + ":").toList();
    lines.add(line("-".repeat(width), width, columns, rules));
    seconds.forEach((query, times) -> {
      List<String> cells =
          columns.stream().map(c -> cell(c, c.value().applyAsDouble(times))).toList();
      lines.add(line(query, width, columns, cells));
    });
    List<String> means = columns.stream().map(c -> cell(c, geometricMean(c))).toList();
    lines.add(line("geometric mean", width, columns, means));
    return String.join("\n", lines);
  }

  private List<Column> columns() {
    List<Engine> engines =
        seconds.values().stream().flatMap(t -> t.keySet().stream()).distinct().sorted().toList();
    List<Column> columns = new ArrayList<>();
    engines.forEach(e -> columns.add(new Column(e.label() + " s", "%.3f", t -> time(t, e))));
    if (engines.contains(Engine.MULLION)) {
      for (Engine peer : engines) {
        if (peer == Engine.SEGTREE) {
          columns.add(ratio("best stock", Results::bestStock));
        } else if (peer != Engine.MULLION) {
          columns.add(ratio(peer.label(), times -> time(times, peer)));
        }
      }
    }
    return columns;
  }

  private static Column ratio(String name, ToDoubleFunction<Map<Engine, Double>> peer) {
    return new Column(
        "vs " + name, "%.2fx", times -> peer.applyAsDouble(times) / time(times, Engine.MULLION));
  }

  private static double bestStock(Map<Engine, Double> times) {
    double stock = time(times, Engine.STOCK);
    double tree = time(times, Engine.SEGTREE);
    return tree < stock || Double.isNaN(stock) ? tree : stock;
  }

  private static double time(Map<Engine, Double> times, Engine engine) {
    return times.getOrDefault(engine, Double.NaN);
  }

  private double geometricMean(Column column) {
    return Math.exp(
        seconds.values().stream()
            .mapToDouble(column.value())
            .filter(Double::isFinite)
            .map(Math::log)
            .average()
            .orElse(Double.NaN));
  }

  private static String cell(Column column, double value) {
    return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, column.format(), value);
  }

  private static int width(Column column) {
    return Math.max(7, column.title().length());
  }

  private static String line(String name, int width, List<Column> columns, List<String> cells) {
    StringBuilder line = new StringBuilder(("| %-" + width + "s |").formatted(name));
    for (int i = 0; i < cells.size(); i++) {
      line.append((" %" + width(columns.get(i)) + "s |").formatted(cells.get(i)));
    }
    return line.toString();
  }
}
