package dev.mullion.split;

import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.Map;

/** Small tables with hot keys, and the settings under which their size is enough to split. */
final class Skewed {
  static final int ROWS = 700;
  static final Map<String, String> SPLITS =
      Map.of(
          "spark.mullion.slots",
          "8",
          "spark.mullion.sliceRows",
          "4",
          "spark.sql.shuffle.partitions",
          "7");
  static final Sessions SESSIONS = Sessions.isolated().parquetView("t", table(1));

  private Skewed() {}

  /**
   * Most rows have a null {@code k}. {@code o} has one huge group of ties, small ones and nulls;
   * {@code v} is null in long runs of {@code u}, which is unique.
   */
  static String table(long seed) {
    return """
    SELECT id, IF(h %% 10 < 7, NULL, h %% 23) AS k,
      CAST(CASE WHEN g %% 10 < 4 THEN 20 WHEN g %% 10 = 4 THEN NULL ELSE g %% 47 END AS INT) AS o, u,
      IF(u DIV 130 %% 2 = 1 OR h %% 3 = 0, NULL, g %% 1000 - 500) AS v, concat('s', g %% 97) AS s, g / 7D AS f
    FROM (SELECT id, pmod(xxhash64(id, %1$d), 100003) AS h, pmod(xxhash64(id, %1$d, 1), 100003) AS g,
            (id * 211 + %1$d) %% 701 AS u FROM range(0, %2$d, 1, 2))\
    """
        .formatted(seed, ROWS);
  }

  static Query query(String sql) {
    return Query.sql(sql).on(SESSIONS).with(SPLITS);
  }

  static long keysSplit(Outcome outcome) {
    return outcome.plan().metric(Plan.WINDOW, "numKeysSplit");
  }
}
