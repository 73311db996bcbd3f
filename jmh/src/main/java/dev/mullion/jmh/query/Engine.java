package dev.mullion.jmh.query;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.apache.spark.sql.SparkSession;

/** What a query is timed on. Each has default settings, apart from what it needs to start. */
public enum Engine {
  STOCK(Map.of()),
  SEGTREE(Map.of("spark.sql.window.segmentTree.enabled", "true")),
  MULLION(Map.of("spark.sql.extensions", "dev.mullion.MullionExtensions")),
  /** Mullion from another jar, such as the last release. */
  BASELINE(MULLION.settings),
  COMET(
      Map.of(
          "spark.plugins", "org.apache.spark.CometPlugin",
          "spark.shuffle.manager",
              "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager",
          "spark.memory.offHeap.enabled", "true",
          "spark.memory.offHeap.size", "8g")),
  DUCKDB(Map.of()),
  /** Stock Spark reading the query's columns and nothing more: the floor. */
  SCAN(Map.of());

  @SuppressWarnings("ImmutableEnumChecker") // Map.of is immutable.
  private final Map<String, String> settings;

  Engine(Map<String, String> settings) {
    this.settings = settings;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  boolean runsOn(String sparkVersion) {
    return switch (this) {
      case SEGTREE -> sparkVersion.compareTo("4.3") >= 0;
      case COMET -> sparkVersion.startsWith("4.1.");
      case STOCK, MULLION, BASELINE, DUCKDB, SCAN -> true;
    };
  }

  /** The segment tree serves only frames that a query spells out. */
  boolean appliesTo(SqlFile query) {
    return this != SEGTREE || query.mentions("PRECEDING") || query.mentions("FOLLOWING");
  }

  SparkSession startSpark(Path scratch) {
    SparkSession.Builder builder =
        SparkSession.builder()
            .master(System.getProperty("spark.master", "local[*]"))
            .config("spark.ui.enabled", false)
            .config("spark.local.dir", scratch.toString())
            .config("spark.sql.session.timeZone", "UTC");
    settings.forEach(builder::config);
    return builder.getOrCreate();
  }
}
