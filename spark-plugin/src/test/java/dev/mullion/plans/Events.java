package dev.mullion.plans;

import dev.mullion.testing.Sessions;

/** The table {@code t} of the plan tests: small enough for one bucket, and full of ties. */
final class Events {
  static final int ROWS = 600;

  /** Keys a, b and c have 20, 3 and 4 values; o has ties and nulls; id is unique. */
  static final String SQL =
      """
      SELECT id, CAST(id * 7 %% 20 AS INT) AS a, concat('b', id %% 3) AS b, id DIV 5 %% 4 AS c,
        IF(id %% 17 = 0, NULL, id * 13 %% 11) AS o, id * 31 %% 101 AS v,
        timestamp_seconds(id * 7919 %% 400000) AS ts
      FROM range(0, %d, 1, 2)\
      """
          .formatted(ROWS);

  static final Sessions SESSIONS = Sessions.isolated().parquetView("t", SQL);

  private Events() {}
}
