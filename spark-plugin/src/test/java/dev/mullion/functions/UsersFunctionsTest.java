package dev.mullion.functions;

import static org.apache.spark.sql.functions.call_function;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.mullion.Mullion;
import dev.mullion.testing.Outcome;
import dev.mullion.testing.Plan;
import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF2;
import org.apache.spark.sql.catalyst.analysis.NoSuchFunctionException;
import org.apache.spark.sql.connector.catalog.FunctionCatalog;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.functions.UnboundFunction;
import org.apache.spark.sql.expressions.MutableAggregationBuffer;
import org.apache.spark.sql.expressions.Window;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A user's function wins over ours of the same name. Public, as the classes Spark loads are. */
public class UsersFunctionsTest {
  private static final String OURS = "SELECT ewma(id, 0.5) OVER (ORDER BY id) v FROM range(2)";
  private static final String AS_CLASS = " AS '" + CountRows.class.getName() + "'";

  private final Sessions sessions = Sessions.isolated();

  /** The one kind of class that CREATE FUNCTION takes without Hive. */
  @SuppressWarnings("deprecation")
  public static final class CountRows
      extends org.apache.spark.sql.expressions.UserDefinedAggregateFunction {
    private static final long serialVersionUID = 1L;

    @Override
    public StructType inputSchema() {
      return StructType.fromDDL("x BIGINT");
    }

    @Override
    public StructType bufferSchema() {
      return inputSchema();
    }

    @Override
    public DataType dataType() {
      return DataTypes.LongType;
    }

    @Override
    public boolean deterministic() {
      return true;
    }

    @Override
    public void initialize(MutableAggregationBuffer buffer) {
      buffer.update(0, 0L);
    }

    @Override
    public void update(MutableAggregationBuffer buffer, Row input) {
      buffer.update(0, buffer.getLong(0) + 1);
    }

    @Override
    public void merge(MutableAggregationBuffer buffer, Row other) {
      buffer.update(0, buffer.getLong(0) + other.getLong(0));
    }

    @Override
    public Object evaluate(Row buffer) {
      return buffer.getLong(0);
    }
  }

  /** Has no functions, and lists those that it was asked for. */
  public static final class Watched implements FunctionCatalog {
    static final List<String> ASKED = new CopyOnWriteArrayList<>();

    @Override
    public void initialize(String name, CaseInsensitiveStringMap options) {}

    @Override
    public String name() {
      return "watched";
    }

    @Override
    public Identifier[] listFunctions(String[] namespace) {
      return new Identifier[0];
    }

    @Override
    public UnboundFunction loadFunction(Identifier name) throws NoSuchFunctionException {
      ASKED.add(name.name());
      throw new NoSuchFunctionException(name);
    }
  }

  @BeforeEach
  void useADatabaseOfItsOwn() {
    sessions.execute("CREATE DATABASE users", "USE users");
  }

  @AfterEach
  void dropTheDatabase() {
    sessions.execute("USE spark_catalog.default", "DROP DATABASE users CASCADE");
  }

  private void assertUsers(Query query, Object value) {
    Outcome stock = query.on(sessions).runStock();
    assertThat(stock.rows()).as("%s", stock.error()).containsExactly(RowFactory.create(value));
    for (boolean enabled : List.of(true, false)) {
      assertThat(query.difference(stock, query.with("spark.mullion.enabled", enabled).runMullion()))
          .isEmpty();
    }
  }

  private void assertOurs(Query query) {
    Outcome ours = query.on(sessions).runMullion();
    assertThat(ours.error()).isNull();
    assertThat(ours.rows())
        .containsExactlyInAnyOrder(RowFactory.create(0.0), RowFactory.create(0.5));
    assertThat(ours.plan().count(Plan.WINDOW)).isPositive();
  }

  private void assertAllOursWork() {
    assertOurs(Query.sql(OURS));
    assertOurs(Query.sql("SELECT (sessionize(id, 0) OVER (ORDER BY id) - 1) / 2D FROM range(2)"));
    assertThat(
            Query.sql("SELECT outcome FROM mullion_decisions()").on(sessions).runMullion().rows())
        .contains(RowFactory.create("rewritten"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"ewma", "sessionize", "mullion_decisions"})
  void aJavaUdfWinsUntilItIsDropped(String name) {
    sessions.onBoth(session ->
        session
            .udf()
            .register(
                name, (UDF2<Double, Double, Double>) (x, alpha) -> 42.0, DataTypes.DoubleType));
    assertUsers(Query.sql("SELECT " + name + "(1.0D, 0.5D)"), 42.0);
    sessions.execute("DROP TEMPORARY FUNCTION " + name);
    assertAllOursWork();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "FUNCTION ewma",
        "TEMPORARY FUNCTION EWMA",
        "FUNCTION sessionize",
        "FUNCTION mullion_decisions",
        "TEMPORARY FUNCTION mullion_decisions"
      })
  void aFunctionFromAClassWinsUntilItIsDropped(String function) {
    String name = function.substring(function.lastIndexOf(' ') + 1);
    assertAllOursWork();
    sessions.execute("CREATE " + function + AS_CLASS);
    assertUsers(Query.sql("SELECT " + name + "(DISTINCT id % 3) FROM range(5)"), 3L);
    assertUsers(Query.of(session -> session.range(5).select(call_function(name, col("id")))), 5L);
    assertThat(sessions.mullion().sql("DESCRIBE FUNCTION " + name).collectAsList().toString())
        .contains("CountRows");
    sessions.execute("DROP " + function);
    assertAllOursWork();
  }

  @Test
  void aPermanentFunctionWinsInItsDatabaseAndItsViews() {
    sessions.execute(
        "CREATE FUNCTION ewma" + AS_CLASS,
        "CREATE VIEW counted AS SELECT ewma(id) n FROM range(2)",
        "CREATE VIEW recounted AS SELECT ewma(n) m FROM counted",
        "CREATE TEMPORARY VIEW briefly AS SELECT ewma(id) n FROM range(3)");
    Sessions later = Sessions.isolated().execute("USE users");
    assertThat(later.mullion().range(4).select(call_function("ewma", col("id"))).first().getLong(0))
        .isEqualTo(4);
    sessions.execute("USE default");
    assertUsers(Query.sql("SELECT * FROM briefly"), 3L);
    assertOurs(Query.sql(OURS + " JOIN users.counted ON n = 2"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"OR REPLACE FUNCTION", "TEMPORARY FUNCTION"})
  void aSqlFunctionWins(String kind) {
    assumeTrue(Sessions.sparkAtLeast(4, 0));
    sessions.execute(
        "CREATE " + kind + " sessionize(x INT) RETURNS INT RETURN x + 1",
        "CREATE " + kind + " twice(x INT) RETURNS INT RETURN sessionize(sessionize(x))",
        "CREATE " + kind + " mullion_decisions() RETURNS TABLE(n INT) RETURN SELECT 7");
    assertUsers(Query.sql("SELECT sessionize(1)"), 2);
    assertUsers(Query.sql("SELECT twice(1)"), 3);
    assertUsers(Query.sql("SELECT * FROM mullion_decisions()"), 7);
  }

  @Test
  void aKernelWins() {
    Mullion.register(sessions.mullion(), "ewma", new UserKernelTest.Balance(9));
    assertThat(
            Query.sql("SELECT ewma(id) OVER (ORDER BY id) FROM range(1)")
                .on(sessions)
                .runMullion()
                .rows())
        .containsExactly(RowFactory.create(9L));
  }

  @Test
  void oursAreFoundWhereverAQueryCanCallThem() {
    assertOurs(Query.sql("WITH smooth AS (" + OURS + ") SELECT * FROM smooth"));
    assertOurs(Query.sql("SELECT * FROM (" + OURS + ") WHERE v IN (" + OURS + ")"));
    assertOurs(Query.sql(OURS.replace("ewma", "EWMA")));
    assertOurs(Query.sql(OURS.replace("ewma", "IDENTIFIER('ew' || 'ma')")));
    assertOurs(
        Query.of(session ->
            session
                .range(2)
                .select(call_function("ewma", col("id"), lit(0.5)).over(Window.orderBy("id")))));
    assertThat(sessions.mullion().sql("DESCRIBE FUNCTION ewma").collectAsList().toString())
        .contains("ewma(x, alpha)");
  }

  @Test
  void onlyACallOfOurNamesAsksTheCatalog() {
    SparkSession session = sessions.mullion();
    session.conf().set("spark.sql.catalog.watched", Watched.class.getName());
    session.sql("USE watched");
    Watched.ASKED.clear();
    session.sql("SELECT sum(x) OVER () ewma, 'sessionize(' FROM VALUES (1) t(x)").collectAsList();
    assertThat(Watched.ASKED).isEmpty();
    assertOurs(Query.sql(OURS));
    assertThat(Watched.ASKED).containsOnly("ewma");
  }
}
