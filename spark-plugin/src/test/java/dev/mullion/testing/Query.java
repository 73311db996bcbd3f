package dev.mullion.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;

/**
 * A query under test, and the assertion that Mullion ran it and gave stock's outcome.
 *
 * <pre>{@code
 * Outcome ours = Query.sql("SELECT ...").under(Mode.FORCED_SPILL).assertSameAsStock();
 * assertThat(ours.plan().metric(Plan.WINDOW, "spillSize")).isPositive();
 * }</pre>
 *
 * <p>Rows are compared bit for bit and in any order, and stock must succeed, unless a method here
 * says otherwise.
 */
public final class Query {
  private final String description;
  private final Function<SparkSession, Dataset<Row>> definition;
  private final Map<String, String> settings = new TreeMap<>();
  private final Map<String, ToDoubleFunction<Row>> bounds = new HashMap<>();
  private Sessions sessions = Sessions.shared();
  private Reader reader = Reader.COLLECT;
  private Faults faults = Faults.NONE;
  private String operator = Plan.WINDOW;
  private boolean ordered;
  private boolean mayFail;

  private Query(String description, Function<SparkSession, Dataset<Row>> definition) {
    this.description = description;
    this.definition = definition;
  }

  public static Query sql(String sql) {
    return new Query(sql, session -> session.sql(sql));
  }

  public static Query of(Function<SparkSession, Dataset<Row>> definition) {
    return new Query("a DataFrame", definition);
  }

  public Query on(Sessions sessions) {
    this.sessions = sessions;
    return this;
  }

  /** Sets a session setting on both sides while the query runs. */
  public Query with(String key, Object value) {
    settings.put(key, value.toString());
    return this;
  }

  public Query with(Map<String, String> more) {
    settings.putAll(more);
    return this;
  }

  public Query under(Mode mode) {
    return with(mode.settings());
  }

  /** Our aggregate must run, and there need be no window. */
  public Query aggregating() {
    operator = Plan.AGGREGATE;
    return this;
  }

  /** Our lookup of totals must run, in place of a window. */
  public Query lookingUp() {
    operator = Plan.LOOKUP;
    return this;
  }

  public Query readBy(Reader reader) {
    this.reader = reader;
    return this;
  }

  /** The faults strike Mullion's side only. */
  public Query despite(Faults faults) {
    this.faults = faults;
    return this;
  }

  /** Makes the order of the rows part of the answer. */
  public Query inOrder() {
    ordered = true;
    return this;
  }

  /** Accepts an error, if both sides give the same class. */
  public Query mayFail() {
    mayFail = true;
    return this;
  }

  /** Lets a double column differ from stock's by a bound, which is given stock's row. */
  public Query within(String column, ToDoubleFunction<Row> bound) {
    bounds.put(column, bound);
    return this;
  }

  /** How far apart two sums of the same values may be: each is within its bound of the true sum. */
  public static double regroupingBound(long count, double sumOfMagnitudes) {
    return 2.0 * (double) count * 0x1p-53 * sumOfMagnitudes;
  }

  /** Returns Mullion's outcome, for assertions on its plan and metrics. */
  public Outcome assertSameAsStock() {
    return judge(runStock(), settings);
  }

  /** Holds each mode against one run of stock. The query's own settings win over a mode's. */
  public Map<Mode, Outcome> assertSameAsStockIn(Mode... modes) {
    Outcome stock = runStock();
    Map<Mode, Outcome> outcomes = new EnumMap<>(Mode.class);
    for (Mode mode : modes) {
      Map<String, String> all = new TreeMap<>(mode.settings());
      all.putAll(settings);
      outcomes.put(mode, judge(stock, all));
    }
    return outcomes;
  }

  public Map<Mode, Outcome> assertSameAsStockInEveryMode() {
    return assertSameAsStockIn(Mode.values());
  }

  /** Runs the judge and asserts nothing. */
  public Outcome runStock() {
    // Outside an SQL execution, stock's map stages use the JVM's time zone and not the session's.
    return run(sessions.stock(), settings, reader == Reader.RDD ? Reader.COLLECT : reader);
  }

  /** Runs the session with the extension and asserts nothing. */
  public Outcome runMullion() {
    return runMullion(settings);
  }

  private Outcome runMullion(Map<String, String> all) {
    return faults.strike(
        sessions.mullion().sparkContext(), () -> run(sessions.mullion(), all, reader));
  }

  /** Describes the first difference in error class, schema or rows. */
  public Optional<String> difference(Outcome stock, Outcome ours) {
    return new Comparison(ordered, bounds).difference(stock, ours);
  }

  private Outcome judge(Outcome stock, Map<String, String> all) {
    String context = description + "\nwith " + all;
    if (stock.failed() && !mayFail) {
      throw new AssertionError("Stock fails on " + context, stock.error());
    }
    Outcome ours = runMullion(all);
    Optional<String> difference = difference(stock, ours);
    if (difference.isPresent()) {
      throw new AssertionError(
          difference.get() + "\nin " + context + "\n" + ours.executed(), ours.error());
    }
    Plan plan = ours.plan();
    assertThat(plan.nodes(Plan.STOCK_WINDOW)).as("stock windows in %s", context).isEmpty();
    assertThat(plan.count(operator)).as("%s in %s\n%s", operator, context, plan).isPositive();
    if (!ours.rows().isEmpty()) {
      assertThat(plan.metric(operator, "numOutputRows"))
          .as("rows from %s in %s\n%s", operator, context, plan)
          .isPositive();
    }
    // Spark's own leak detection covers neither files nor failed tasks.
    if (ours.failed()
        || (!operator.equals(Plan.LOOKUP) && plan.metric(operator, "spillSize") > 0)) {
      Leaks.assertNone();
    }
    return ours;
  }

  private Outcome run(SparkSession session, Map<String, String> all, Reader reader) {
    SQLConf conf = session.sessionState().conf();
    Map<String, String> before = new HashMap<>(conf.settings());
    // Catalyst reads settings from the thread's active session.
    SparkSession.setActiveSession(session);
    try {
      return reader.read(() -> {
        all.forEach(conf::setConfString);
        return definition.apply(session);
      });
    } finally {
      all.keySet().forEach(conf::unsetConf);
      conf.settings().putAll(before);
    }
  }
}
