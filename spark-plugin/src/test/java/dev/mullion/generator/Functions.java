package dev.mullion.generator;

import dev.mullion.generator.Scope.Term;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.SampleType.Family;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Random calls of window functions, with what each one may observe. */
record Functions(Dice dice, Scope scope) {
  /** How much of the order of its input a function's result, or its error, depends on. */
  enum Sees {
    PEERS,
    TIE_ORDER,
    /** Tie order, and the grouping of floating additions as well. */
    ROUNDING
  }

  /**
   * A call without its OVER clause.
   *
   * @param result its type, if later windows may read it
   */
  record Call(String sql, boolean framed, Sees sees, @Nullable SampleType result) {}

  Call any() {
    List<Supplier<Call>> kinds =
        List.of(
            this::rank,
            this::distribution,
            this::offset,
            this::offset,
            this::pick,
            this::pick,
            this::count,
            this::sum,
            this::sum,
            this::sum,
            this::extreme,
            this::extreme,
            this::moment,
            this::logic,
            this::holistic);
    return dice.of(kinds).get();
  }

  Call rank() {
    String name = dice.of("row_number", "rank", "dense_rank");
    Sees sees = name.equals("row_number") ? Sees.TIE_ORDER : Sees.PEERS;
    return new Call(name + "()", false, sees, SampleType.INT);
  }

  private Call distribution() {
    return dice.chance(0.4)
        ? new Call(
            "ntile(%d)".formatted(dice.of(1, 2, 3, 7, 100)), false, Sees.TIE_ORDER, SampleType.INT)
        : new Call(dice.of("percent_rank()", "cume_dist()"), false, Sees.PEERS, SampleType.DOUBLE);
  }

  private Call offset() {
    Term input = scope.any();
    Term alike = dice.of(scope.columns());
    String fallback =
        dice.of(
            "",
            "",
            ", " + dice.of(input.type().literals()),
            ", " + (alike.type() == input.type() ? alike : input).sql());
    String sql =
        "%s(%s, %d%s)%s"
            .formatted(
                dice.of("lag", "lead"),
                dice.chance(0.04) ? dice.of(input.type().literals()) : input.sql(),
                dice.of(0, 1, 1, 1, 2, 3, 9, 70, -1, -2),
                fallback,
                nullTreatment());
    if (!Sessions.sparkAtLeast(4, 0) && !fallback.isEmpty()) {
      // Stock throws a NullPointerException if the default is a column and the partition is short.
      sql = sql.replace(" IGNORE NULLS", "");
    }
    return new Call(sql, false, Sees.TIE_ORDER, input.type());
  }

  private Call pick() {
    Term input = scope.any();
    String sql =
        dice.chance(0.3)
            ? "nth_value(%s, %d)".formatted(input.sql(), dice.of(1, 2, 3, 8))
            : "%s(%s)".formatted(dice.of("first", "last", "last", "any_value"), input.sql());
    return new Call(sql + nullTreatment(), true, Sees.TIE_ORDER, input.type());
  }

  private Call count() {
    String sql =
        dice.of(
            "count(*)",
            "count(%s)".formatted(scope.any().sql()),
            "count(%s)".formatted(scope.any().sql()),
            "count(%s, %s)".formatted(scope.any().sql(), scope.any().sql()),
            "count_if(%s)".formatted(scope.condition()));
    return aggregate(sql, Sees.PEERS, SampleType.LONG);
  }

  private Call sum() {
    Term input = scope.where(term -> term.numeric() || term.is(Family.INTERVAL));
    String name = dice.of("sum", "sum", "sum", "avg", "avg", "try_sum", "try_avg");
    boolean average = name.endsWith("avg");
    String sql = name + "(" + input.sql() + ")";
    // Spark averages small decimals as doubles.
    if (input.is(Family.FLOATING) || (average && input.numeric())) {
      return aggregate(sql, Sees.ROUNDING, input.is(Family.DECIMAL) ? null : SampleType.DOUBLE);
    }
    boolean cannotOverflow =
        List.of(SampleType.BYTE, SampleType.SHORT, SampleType.INT, SampleType.MONEY)
            .contains(input.type());
    return aggregate(
        sql,
        cannotOverflow ? Sees.PEERS : Sees.TIE_ORDER,
        input.is(Family.INTEGRAL) ? SampleType.LONG : null);
  }

  private Call extreme() {
    Term input = scope.orderable();
    if (dice.chance(0.2)) {
      Term value = scope.any();
      String sql = "%s(%s, %s)".formatted(dice.of("min_by", "max_by"), value.sql(), input.sql());
      return aggregate(sql, Sees.TIE_ORDER, value.type());
    }
    return aggregate(
        dice.of("min(", "max(") + input.sql() + ")",
        input.equalMeansSame() ? Sees.PEERS : Sees.TIE_ORDER,
        input.type());
  }

  private Call moment() {
    String x = scope.numeric().sql();
    String sql =
        dice.chance(0.3)
            ? "%s(%s, %s)"
                .formatted(
                    dice.of(
                        "corr",
                        "covar_pop",
                        "covar_samp",
                        "regr_slope",
                        "regr_intercept",
                        "regr_r2",
                        "regr_sxx",
                        "regr_sxy",
                        "regr_avgx"),
                    x,
                    scope.numeric().sql())
            : "%s(%s)"
                .formatted(
                    dice.of("stddev", "stddev_pop", "variance", "var_pop", "skewness", "kurtosis"),
                    x);
    return aggregate(sql, Sees.ROUNDING, SampleType.DOUBLE);
  }

  private Call logic() {
    if (dice.chance(0.5)) {
      String sql = dice.of("bool_and(", "bool_or(") + scope.condition() + ")";
      return aggregate(sql, Sees.PEERS, SampleType.BOOLEAN);
    }
    Term input = scope.where(term -> term.is(Family.INTEGRAL));
    String sql = dice.of("bit_and(", "bit_or(", "bit_xor(") + input.sql() + ")";
    return aggregate(sql, Sees.PEERS, input.type());
  }

  private Call holistic() {
    String number = scope.numeric().sql();
    String sql =
        dice.of(
            "collect_list(%s)".formatted(scope.any().sql()),
            "collect_set(%s)".formatted(scope.where(Term::numeric).sql()),
            "percentile(%s, %s)".formatted(number, dice.of("0.5", "0.9", "array(0, 0.25, 1)")),
            "percentile_approx(%s, 0.5)".formatted(number),
            "mode(%s)".formatted(number),
            "approx_count_distinct(%s, 0.3)".formatted(number));
    return aggregate(sql, Sees.TIE_ORDER, null);
  }

  private Call aggregate(String sql, Sees sees, @Nullable SampleType result) {
    boolean filtered = dice.chance(0.08) && Sessions.sparkAtLeast(4, 2);
    return new Call(
        filtered ? sql + " FILTER (WHERE " + scope.condition() + ")" : sql, true, sees, result);
  }

  private String nullTreatment() {
    return dice.chance(0.4) ? " IGNORE NULLS" : "";
  }
}
