package dev.mullion.rules;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Mullion takes over beside windows. Each can be switched off by its name. */
public enum Rewrite {
  AGGREGATE_BENEATH_WINDOW,
  AGGREGATE_ABOVE_WINDOW,
  ORDERED_AGGREGATE,
  SHARED_EXCHANGE,
  LOOKED_UP_TOTALS,
  ORDER_BY_WINDOW_KEYS;

  public String settingName() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** The rewrites in a list of names with commas between. */
  static Set<Rewrite> parse(String text) {
    return Stream.of(text.split(",", -1))
        .filter(name -> !name.isBlank())
        .map(name -> valueOf(name.trim().toUpperCase(Locale.ROOT).replace('-', '_')))
        .collect(Collectors.toSet());
  }
}
