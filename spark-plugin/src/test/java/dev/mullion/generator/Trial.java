package dev.mullion.generator;

import dev.mullion.testing.Faults;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.execution.SparkPlan;

/** One case run on both sessions, and what was wrong with Mullion's outcome, if anything. */
record Trial(Case subject, Outcome stock, Outcome ours, Optional<String> fault) {

  static Trial run(Sessions sessions, Case subject) {
    Query query = query(sessions, subject);
    Outcome stock = query.runStock();
    Outcome ours = query.runMullion();
    Optional<String> fault = query.difference(stock, ours);
    if (fault.isPresent() && stock.failed() && isAllowed(sessions, subject, ours)) {
      fault = Optional.empty();
    }
    if (fault.isEmpty()
        && ours.executed() != null
        && ours.plan().nodes(Plan.STOCK_WINDOW).stream().anyMatch(Trial::hasCalls)) {
      fault = Optional.of("a window was left to stock's operator");
    }
    if (fault.isEmpty() && regroups(subject, ours)) {
      fault = differenceBetweenAttempts(sessions, subject);
    }
    return new Trial(subject, stock, ours, fault);
  }

  /**
   * Whether the case can have wide floating frames, for which it pins the setting that matches
   * stock.
   */
  static boolean regroups(Case subject, Outcome ours) {
    return !ours.failed()
        && subject.pinned().containsKey(CaseGenerator.STRICT_FLOAT)
        && subject.table().ids().size() > Table.EXACT_ROWS;
  }

  /** Without that setting, the bits must be the same however a task cuts its rows. */
  private static Optional<String> differenceBetweenAttempts(Sessions sessions, Case subject) {
    // The driver's ranges do shape the additions.
    Query query =
        query(sessions, subject)
            .with(CaseGenerator.STRICT_FLOAT, false)
            .with("spark.mullion.slots", 1);
    Outcome cut = query.runMullion();
    Outcome whole = query.with("spark.mullion.sliceRows", 1000).despite(Faults.NONE).runMullion();
    return query.difference(whole, cut).map(difference -> "between two attempts, " + difference);
  }

  /** The optimizer may have folded them all to constants. */
  private static boolean hasCalls(SparkPlan window) {
    return window.expressions().exists(column -> column.exists(WindowExpression.class::isInstance));
  }

  /** The simplest case found that still has a fault. */
  Trial shrink(Sessions sessions) {
    Trial smallest =
        run(sessions, subject.shrink(simpler -> run(sessions, simpler).fault.isPresent()));
    // A fault that comes and goes is reported as it was seen.
    return smallest.fault.isPresent() ? smallest : this;
  }

  /**
   * Where stock fails, Mullion may skip an error on a row that the query discards. Of several
   * columns that fail, it may meet another one first.
   */
  private static boolean isAllowed(Sessions sessions, Case subject, Outcome ours) {
    if (!ours.failed()) {
      return subject.discardsRows();
    }
    return subject
        .singleColumns()
        .anyMatch(one -> query(sessions, one).runStock().errorClass().equals(ours.errorClass()));
  }

  private static Query query(Sessions sessions, Case subject) {
    sessions.onBoth(session ->
        subject.table().toDataFrame(session, subject.circumstances()).createOrReplaceTempView("t"));
    if (subject.parquet()) {
      // One file, so that the order in which its rows arrive is fixed.
      sessions.parquetView("t", "SELECT /*+ COALESCE(1) */ * FROM t");
    }
    return Query.sql(subject.sql())
        .on(sessions)
        .with(subject.settings())
        .with(subject.pinned())
        .readBy(subject.circumstances().reader())
        .despite(subject.circumstances().faults());
  }
}
