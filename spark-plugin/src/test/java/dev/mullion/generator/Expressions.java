package dev.mullion.generator;

import dev.mullion.generator.Scope.Term;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.SampleType.Family;
import java.util.List;
import java.util.function.Supplier;

/**
 * Random expressions of the kinds that have loops of ours. Each may fail, so each gets a column of
 * its own, and its error can be told from those of the others.
 */
record Expressions(Dice dice, Scope scope) {
  Term any() {
    List<Supplier<Term>> kinds =
        List.of(this::sum, this::quotient, this::time, this::branch, this::condition);
    return dice.of(kinds).get();
  }

  private Term sum() {
    Term x = scope.where(term -> term.numeric() || term.is(Family.INTERVAL));
    if (x.numeric() && dice.chance(0.25)) {
      return new Term(
          "double(%s) %s double(%s)"
              .formatted(x.sql(), dice.of("+", "-", "*"), scope.numeric().sql()),
          SampleType.DOUBLE);
    }
    String operator = x.numeric() ? dice.of("+", "-", "*") : dice.of("+", "-");
    boolean widens = operator.equals("*") && x.is(Family.DECIMAL);
    return new Term(
        "(%s) %s (%s)".formatted(x.sql(), operator, scope.like(x)),
        widens ? SampleType.WIDE_DECIMAL : x.type());
  }

  private Term quotient() {
    Term x = scope.numeric();
    String sql =
        dice.of(
            "(%s) / (%s)",
            "(%s) / nullif(%s, 0)",
            "IF(%2$s = 0, NULL, (%1$s) / (%2$s))",
            "CASE WHEN %2$s > 0 THEN (%1$s) / (%2$s) END");
    return new Term(
        sql.formatted(x.sql(), scope.like(x)),
        x.is(Family.DECIMAL) ? SampleType.WIDE_DECIMAL : SampleType.DOUBLE);
  }

  private Term time() {
    List<Term> times =
        scope.columns().stream().filter(term -> term.is(Family.DATE, Family.TIMESTAMP)).toList();
    if (times.isEmpty()) {
      return sum();
    }
    Term x = dice.of(times);
    String other = scope.like(x);
    Term days = new Term("datediff(%s, %s)".formatted(x.sql(), other), SampleType.INT);
    if (x.is(Family.DATE)) {
      return dice.of(
          days,
          new Term(
              dice.of("date_add(%s, -40)", "date_sub(%s, id)", "trunc(%s, 'MM')", "last_day(%s)")
                  .formatted(x.sql()),
              x.type()),
          new Term(dice.of("year(%s)", "dayofweek(%s)").formatted(x.sql()), SampleType.INT));
    }
    String interval = dice.of("'1' DAY", "'-2 03' DAY TO HOUR", "'90' MINUTE");
    String seconds = x.type() == SampleType.TIMESTAMP ? "bigint(%s)" : "unix_timestamp(%s)";
    return dice.of(
        days,
        new Term("date(%s)".formatted(x.sql()), SampleType.DATE),
        new Term(x.sql() + " - " + other, SampleType.DURATION),
        new Term(x.sql() + " + INTERVAL " + interval, x.type()),
        new Term(seconds.formatted(x.sql()), SampleType.LONG));
  }

  private Term branch() {
    Term x = dice.chance(0.3) ? sum() : scope.any();
    String sql =
        dice.of(
            "coalesce(%1$s, %2$s)",
            "IF(%3$s, %1$s, %2$s)",
            "CASE WHEN %3$s THEN %2$s WHEN %4$s THEN %1$s END",
            "CASE WHEN %3$s THEN NULL WHEN %4$s THEN %2$s ELSE %1$s END");
    return new Term(
        sql.formatted(x.sql(), scope.like(x), scope.condition(), scope.condition()), x.type());
  }

  private Term condition() {
    return new Term(scope.condition(), SampleType.BOOLEAN);
  }
}
