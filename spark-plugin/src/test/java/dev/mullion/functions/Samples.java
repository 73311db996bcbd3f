package dev.mullion.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.SampleType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.AnalysisException;

/** Queries that apply calls to seeded rows (id, k, o, x, y) over many frames. */
final class Samples {
  /** Every kind of frame. Peers share a value of o. */
  static final List<String> FRAMES =
      List.of(
          "ORDER BY o, id ROWS BETWEEN 3 PRECEDING AND CURRENT ROW",
          "ORDER BY o, id ROWS BETWEEN 30 PRECEDING AND 20 FOLLOWING",
          "ORDER BY o, id ROWS BETWEEN 2 FOLLOWING AND 4 FOLLOWING",
          "ORDER BY o, id ROWS BETWEEN UNBOUNDED PRECEDING AND 2 PRECEDING",
          "ORDER BY o, id ROWS BETWEEN 1 FOLLOWING AND UNBOUNDED FOLLOWING",
          "ORDER BY o, id ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING",
          "ORDER BY o, id RANGE BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW");

  /** No partition of this many rows exceeds the width up to which floating results are exact. */
  static final int FEW_ROWS = 120;

  private Samples() {}

  static String ordinary(SampleType type) {
    List<String> literals = new ArrayList<>(type.literals().subList(0, SampleType.ORDINARY_VALUES));
    literals.addAll(Collections.nCopies(4, "NULL"));
    return rows(FEW_ROWS, literals);
  }

  static String awkward(SampleType type) {
    return rows(FEW_ROWS, type.literals());
  }

  private static String rows(int count, List<String> literals) {
    String value =
        "array(%s)[int(pmod(hash(id, #), %d))]"
            .formatted(String.join(", ", literals), literals.size());
    return rows(count, value.replace("id, #", "id, 1"), value.replace("id, #", "id, 2"));
  }

  /** Two partitions of half the rows each, and one of a single row. */
  static String rows(int count, String x, String y) {
    return "(SELECT id, IF(id = 0, 2, id %% 2) k, pmod(hash(id), 1000) o, %s x, %s y FROM range(0, %d, 1, 2))"
        .formatted(x, y, count);
  }

  /**
   * Column c{i}_{j} is call i over frame j. A call's # stands for its OVER clause, if it has one.
   */
  static Query query(String rows, List<String> calls, List<String> frames) {
    List<String> columns = new ArrayList<>();
    for (int i = 0; i < calls.size(); i++) {
      String call = calls.get(i).contains("#") ? calls.get(i) : calls.get(i) + " #";
      for (int j = 0; j < frames.size(); j++) {
        String over = "OVER (PARTITION BY k " + frames.get(j) + ")";
        columns.add(call.replace("#", over) + " c" + i + "_" + j);
      }
    }
    return Query.sql("SELECT id, " + String.join(", ", columns) + " FROM " + rows);
  }

  static Query query(String rows, String... calls) {
    return query(rows, List.of(calls), FRAMES);
  }

  static void assertOnKernels(Outcome ours) {
    assertThat(ours.plan().metric(Plan.WINDOW, "numGeneralRows"))
        .as("rows on the general path in %s", ours.plan())
        .isZero();
  }

  /** PySpark can show only an AnalysisException that has an error class. */
  @SuppressWarnings("deprecation") // Spark 3.5 has no getCondition.
  static void assertRefused(Throwable error, String... messageParts) {
    assertThat(error).isInstanceOf(AnalysisException.class).hasMessageContainingAll(messageParts);
    assertThat(((AnalysisException) error).getErrorClass()).isNotNull().doesNotContain("INTERNAL");
  }

  /** For calls that keep their kernels when a partition is cut into slices. */
  static void assertSameOnKernels(Query query) {
    query
        .assertSameAsStockIn(Mode.DEFAULTS, Mode.TINY_SLICES)
        .values()
        .forEach(Samples::assertOnKernels);
  }
}
