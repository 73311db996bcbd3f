package dev.mullion.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.mullion.Mullion;
import dev.mullion.kernels.api.FrameKernel;
import dev.mullion.kernels.api.Input;
import dev.mullion.kernels.api.Output;
import dev.mullion.kernels.api.RecurrenceKernel;
import dev.mullion.kernels.api.Signature;
import dev.mullion.kernels.api.SqlType;
import dev.mullion.testing.Mode;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.Sessions;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Kernels as users write and register them. Public, as the setting's classes must be. */
public class UserKernelTest {
  private static final String SETTING = "spark.mullion.kernels";
  private static final String PREFIX = UserKernelTest.class.getName() + "$";

  private final Sessions sessions = Sessions.isolated();

  /** Joins the frame's strings in order, so that it shows a merge in the wrong order. */
  @Signature(
      arguments = {SqlType.STRING, SqlType.BOOLEAN},
      result = SqlType.STRING)
  public static class JoinIf implements FrameKernel<StringBuilder> {
    @Override
    public StringBuilder newState() {
      return new StringBuilder();
    }

    @Override
    public void add(StringBuilder state, Input row) {
      state.append(row.getBoolean(1) ? row.getString(0) : "");
    }

    @Override
    public void merge(StringBuilder state, StringBuilder later) {
      state.append(later);
    }

    @Override
    public void result(StringBuilder state, Output out) {
      out.setString(state.toString());
    }
  }

  /** Its merge throws, which only the kernel path ever calls. */
  public static final class BrokenMerge extends JoinIf {
    @Override
    public void merge(StringBuilder state, StringBuilder later) {
      throw new IllegalStateException("cannot merge");
    }
  }

  /** Reads its string as a number. */
  public static final class Misreads extends JoinIf {
    @Override
    public void add(StringBuilder state, Input row) {
      state.append(row.getDouble(0));
    }
  }

  /** Writes its string as a number. */
  public static final class Miswrites extends JoinIf {
    @Override
    public void result(StringBuilder state, Output out) {
      out.setLong(state.length());
    }
  }

  /** A balance that never falls below a floor. */
  @Signature(arguments = SqlType.BIGINT, result = SqlType.BIGINT)
  public record Balance(long floor) implements RecurrenceKernel<long[]> {
    @Override
    public long[] newState() {
      return new long[1];
    }

    @Override
    public void next(long[] state, Input row, Output out) {
      state[0] = Math.max(floor, state[0] + row.getLong(0));
      out.setLong(state[0]);
    }
  }

  /** Any number but zero is true. */
  @Signature(arguments = SqlType.BIGINT, result = SqlType.BOOLEAN)
  public record HasBalance() implements RecurrenceKernel<long[]> {
    @Override
    public long[] newState() {
      return new long[1];
    }

    @Override
    public void next(long[] state, Input row, Output out) {
      state[0] += row.getLong(0);
      out.setLong(state[0]);
    }
  }

  private Query withKernel(Query query, String className) {
    return query.on(sessions).with(SETTING, "join_if=" + PREFIX + className);
  }

  @Tag("smoke")
  @ParameterizedTest
  @CsvSource({"GROUP BY id % 300, true", "GROUP BY id % 300, false", "'', true"})
  void aKernelAggregatesGroups(String groups, boolean enabled) {
    String sql = "SELECT length(%s), max(id) FROM range(0, 2000, 1, 3) %s";
    Outcome expected =
        Query.sql(
                sql.formatted(
                    "concat_ws('', collect_list(IF(id % 7 > 0, string(id), '')))", groups))
            .runStock();
    Outcome ours =
        withKernel(Query.sql(sql.formatted("join_if(string(id), id % 7 > 0)", groups)), "JoinIf")
            .with("spark.mullion.enabled", enabled)
            .runMullion();
    assertThat(ours.error()).isNull();
    assertThat(ours.rows()).isNotEmpty().containsExactlyInAnyOrderElementsOf(expected.rows());
  }

  /** Key 0 is large enough to be summarized before the shuffle, and the others are not. */
  @Tag("smoke")
  @ParameterizedTest
  @EnumSource
  void ourAggregateRunsAKernelInOrder(Mode mode) {
    String sql =
        "SELECT IF(id %% 2 = 0, 0, id %% 300) AS k, %s, max_by(id, id) FROM range(0, 2000, 1, 3) GROUP BY k";
    Outcome expected =
        Query.sql(
                sql.formatted(
                    "array_join(sort_array(collect_list(IF(id % 7 > 0 AND id % 5 > 0 AND id != 4, string(id + 1000), NULL))), '')"))
            .runStock();
    Outcome ours =
        withKernel(
                Query.sql(
                    sql.formatted(
                        "join_if(string(nullif(id, 4) + 1000), id % 7 > 0) FILTER (WHERE id % 5 > 0)")),
                "JoinIf")
            .under(mode)
            .runMullion();
    assertThat(ours.error()).isNull();
    assertThat(ours.rows()).hasSize(151).containsExactlyInAnyOrderElementsOf(expected.rows());
    assertThat(ours.plan().metric(Plan.COMBINE, "numOutputRows"))
        .isBetween(1003L, mode.settings().containsKey("spark.mullion.sliceRows") ? 2000L : 1003L);
  }

  private void assertOnEveryPath(Query query, Query reference) {
    Outcome expected = reference.runStock();
    for (Mode mode : Mode.values()) {
      Outcome ours = query.under(mode).runMullion();
      assertThat(ours.error()).isNull();
      assertThat(ours.rows()).containsExactlyInAnyOrderElementsOf(expected.rows());
      assertThat(ours.plan().count(Plan.WINDOW)).isPositive();
      Samples.assertOnKernels(ours);
    }
    Outcome off = query.with("spark.mullion.enabled", false).runMullion();
    assertThat(off.rows()).containsExactlyInAnyOrderElementsOf(expected.rows());
    assertThat(off.plan().count(Plan.STOCK_WINDOW)).isPositive();
  }

  @Test
  @Tag("smoke")
  void aKernelFromTheSettingRunsOverEveryFrame() {
    String rows = Samples.ordinary(SampleType.STRING);
    assertOnEveryPath(
        withKernel(Samples.query(rows, "JOIN_IF(x, y > 'k3')"), "JoinIf"),
        Samples.query(rows, "array_join(collect_list(IF(y > 'k3', x, NULL)) #, '')"));
  }

  @Test
  void aRecurrenceIsRegisteredInJava() {
    Mullion.register(sessions.mullion(), "balance", new Balance(-3));
    String rows = Samples.ordinary(SampleType.INT);
    List<String> running = List.of("ORDER BY o, id");
    assertOnEveryPath(
        Samples.query(rows, List.of("balance(x)"), running).on(sessions),
        Samples.query(
            rows,
            List.of("aggregate(collect_list(x) #, 0L, (a, b) -> greatest(-3L, a + b))"),
            running));
  }

  @Test
  void aBooleanResultWorksInConditions() {
    Mullion.register(sessions.mullion(), "has_balance", new HasBalance());
    String sql = "SELECT id, b, NOT b, b AND id > 3 FROM (SELECT id, %s AS b FROM range(20))";
    assertOnEveryPath(
        Query.sql(sql.formatted("has_balance(id % 5 - 2) OVER (ORDER BY id)")).on(sessions),
        Query.sql(sql.formatted("sum(id % 5 - 2) OVER (ORDER BY id) != 0")));
  }

  @Test
  void theSettingWorksInSqlAtAnyTime() {
    SparkSession session = sessions.mullion();
    SparkSession.setActiveSession(session);
    String sql = "SELECT j('a', true) OVER () FROM range(2)";
    assertThatThrownBy(() -> session.sql(sql)).hasMessageContaining("UNRESOLVED_ROUTINE");
    session.sql("SET " + SETTING + "=absent=com.example.Absent, j=" + PREFIX + "JoinIf");
    assertThat(session.sql(sql).first().getString(0)).isEqualTo("aa");
    assertThat(session.sql(sql).sameSemantics(session.sql(sql))).isTrue();
    session.sql("RESET " + SETTING);
    assertThatThrownBy(() -> session.sql(sql))
        .hasMessageContaining("Kernel j is no longer in " + SETTING);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          Absent  | join_if('a', true) OVER () | UserKernelTest$Absent: the class is not on the class path
          Balance | join_if(1) OVER ()         | a public constructor that has no parameters
          JoinIf  | join_if(1, true) OVER ()   | takes (STRING, BOOLEAN), not (INT, BOOLEAN)
          JoinIf  | join_if('a') OVER ()       | takes (STRING, BOOLEAN), not (STRING)
          JoinIf  | join_if('a', b => true) OVER () | by position, not by name
          """)
  void aBadCallIsRefusedByName(String className, String call, String message) {
    Query query = withKernel(Query.sql("SELECT " + call + " FROM range(2)"), className);
    Samples.assertRefused(query.runMullion().error(), "join_if", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BrokenMerge | true  | cannot merge
          Misreads    | true  | argument 0 holds bytes, but was read as a double
          Misreads    | false | argument 0 holds bytes, but was read as a double
          Miswrites   | true  | the result holds bytes, but was written as a long
          Miswrites   | false | the result holds bytes, but was written as a long
          """)
  void aKernelThatFailsIsNamed(String className, boolean enabled, String message) {
    Query query =
        Query.sql("SELECT join_if('a', true) OVER (ORDER BY id ROWS 5 PRECEDING) FROM range(9)");
    assertThat(
            withKernel(query, className)
                .with("spark.mullion.enabled", enabled)
                .runMullion()
                .error())
        .hasMessageContainingAll("Kernel join_if (" + PREFIX + className + ") failed", message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          com.x.A             | is not of the form name=class
          a=                  | is not of the form name=class
          a=com.x.A,a=com.x.B | Kernel a is named twice
          sum=com.x.A         | Kernel sum has the name of a built-in function
          a b=com.x.A         | letters, digits and underscores
          """)
  void aBadSettingIsRefusedWhenSet(String text, String reason) {
    Samples.assertRefused(
        catchThrowable(() -> sessions.mullion().conf().set(SETTING, text)), SETTING, text, reason);
  }
}
