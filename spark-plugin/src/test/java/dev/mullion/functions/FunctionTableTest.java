package dev.mullion.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.rules.compat.Scala;
import dev.mullion.rules.kernel.Kernels;
import dev.mullion.testing.SampleType;
import dev.mullion.testing.Sessions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.WindowExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Window;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the tables of docs/functions.md to the code, in both directions. */
class FunctionTableTest {
  private static final String ADDED = "Functions that Mullion adds";
  private static final Pattern CODE = Pattern.compile("`([^`]+)`");
  private static final Pattern FRAMELESS = Pattern.compile("(ewma|sessionize)\\(.*");

  /**
   * One sample of each name that the page gives to types. "any" is for those that have no other.
   */
  private static final Map<SampleType, String> SAMPLES =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry(SampleType.BYTE, "integer"),
              Map.entry(SampleType.SHORT, "integer"),
              Map.entry(SampleType.LONG, "integer"),
              Map.entry(SampleType.FLOAT, "float"),
              Map.entry(SampleType.WIDE_DECIMAL, "decimal"),
              Map.entry(SampleType.MONTHS, "interval"),
              Map.entry(SampleType.DURATION, "interval"),
              Map.entry(SampleType.BOOLEAN, "boolean"),
              Map.entry(SampleType.DATE, "datetime"),
              Map.entry(SampleType.STRING, "string"),
              Map.entry(SampleType.BINARY, "binary"),
              Map.entry(SampleType.NESTED, "any")));

  private record Entry(String section, String call, String types, String kernel) {
    boolean takesFrame() {
      return !section.equals("Ranks and neighbours") && !FRAMELESS.matcher(call).matches();
    }

    /** The call as {@link Samples#query} takes it. */
    String template() {
      return call.replace("OVER w", "#");
    }
  }

  private static List<List<String>> table(String section) {
    try {
      return Files.readAllLines(Path.of("../docs/functions.md")).stream()
          .dropWhile(line -> !line.equals("## " + section))
          .dropWhile(line -> !line.startsWith("|--"))
          .skip(1)
          .takeWhile(line -> line.startsWith("|"))
          .map(line -> Arrays.stream(line.substring(1).split("\\|")).map(String::trim).toList())
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static List<String> code(String cell) {
    return CODE.matcher(cell).results().map(match -> match.group(1)).toList();
  }

  private static List<Entry> entries() {
    List<Entry> entries = new ArrayList<>();
    for (String section : List.of("Spark's aggregates", "Ranks and neighbours", ADDED)) {
      for (List<String> row : table(section)) {
        code(row.get(0))
            .forEach(
                call -> entries.add(new Entry(section, call, row.get(1), code(row.get(2)).get(0))));
      }
    }
    return entries;
  }

  private static boolean includes(String names, String wanted) {
    return Arrays.stream(names.split(", "))
        .anyMatch(name ->
            name.equals(wanted)
                || table("Types").stream()
                    .anyMatch(row -> row.get(0).equals(name) && includes(row.get(1), wanted)));
  }

  private static List<Entry> entriesFor(SampleType type) {
    return entries().stream().filter(entry -> includes(entry.types(), SAMPLES.get(type))).toList();
  }

  static Set<SampleType> types() {
    return SAMPLES.keySet();
  }

  /** The kernels of a query that is planned and not run. */
  private static List<String> kernels(String call, String type, String keyType, String frame) {
    SparkSession session = Sessions.shared().mullion();
    SparkSession.setActiveSession(session);
    session
        .createDataFrame(
            session.emptyDataFrame().rdd(),
            StructType.fromDDL("o %s, x %s, y %s".formatted(keyType, type, type)))
        .createOrReplaceTempView("typed");
    String over = "OVER (ORDER BY o " + frame + ")";
    String column = call.contains("#") ? call.replace("#", over) : call + " " + over;
    LogicalPlan plan =
        session.sql("SELECT " + column + " FROM typed").queryExecution().optimizedPlan();
    Window window = (Window) plan.find(node -> node instanceof Window).get();
    return Scala.<Expression>list(window.expressions()).stream()
        .flatMap(e -> Stream.ofNullable(Scala.orNull(e.find(WindowExpression.class::isInstance))))
        .map(e -> Kernels.name((WindowExpression) e))
        .toList();
  }

  private static String expectedKernel(Entry entry) {
    return entry.kernel().equals("collect-set") && !Sessions.sparkAtLeast(4, 0)
        ? Kernels.GENERAL
        : entry.kernel();
  }

  @ParameterizedTest
  @MethodSource("types")
  void eachCallHasItsKernel(SampleType type) {
    assertThat(entriesFor(type))
        .isNotEmpty()
        .allSatisfy(entry ->
            assertThat(
                    kernels(
                        entry.template(),
                        type.ddl(),
                        "INT",
                        entry.takesFrame() ? "ROWS 3 PRECEDING" : ""))
                .containsExactly(expectedKernel(entry)));
  }

  @Test
  void eachKernelServesEachFrame() {
    Map<String, Entry> byKernel = new TreeMap<>();
    entriesFor(SampleType.LONG).stream()
        .filter(Entry::takesFrame)
        .forEach(entry -> byKernel.putIfAbsent(entry.kernel(), entry));
    assertThat(table("Frames")).isNotEmpty();
    for (List<String> row : table("Frames")) {
      assertThat(byKernel.values())
          .allSatisfy(entry ->
              assertThat(
                      kernels(
                          entry.template(),
                          "BIGINT",
                          code(row.get(1)).get(0),
                          code(row.get(0)).get(0)))
                  .as("over %s", row)
                  .containsExactly(expectedKernel(entry)));
    }
  }

  @Test
  void everyAggregateWithAKernelIsListed() {
    var functions = FunctionRegistry$.MODULE$.expressions();
    Set<String> listed =
        entries().stream()
            .map(entry -> entry.call().replaceAll("\\(.*", ""))
            .collect(Collectors.toSet());
    List<String> withKernel = new ArrayList<>();
    for (String name : Scala.<String>list(functions.keys())) {
      String group = functions.apply(name)._1().getGroup();
      if ((group.equals("agg_funcs") || group.equals("window_funcs")) && hasKernel(name)) {
        withKernel.add(name);
      }
    }
    assertThat(withKernel).hasSizeGreaterThan(40).isSubsetOf(listed);
  }

  private static boolean hasKernel(String name) {
    for (String type : List.of("INT", "BOOLEAN")) {
      for (String arguments : List.of("(x)", "(x, y)", "()")) {
        try {
          if (!kernels(name + arguments, type, "INT", "").contains(Kernels.GENERAL)) {
            return true;
          }
        } catch (Exception e) {
          assertThat(e).as("the refusal of %s", name).isInstanceOf(SparkThrowable.class);
        }
      }
    }
    return false;
  }

  @ParameterizedTest
  @MethodSource("types")
  void sparksAggregatesGiveStocksAnswers(SampleType type) {
    List<String> calls =
        entriesFor(type).stream()
            .filter(entry -> entry.takesFrame() && !entry.section().equals(ADDED))
            .filter(entry -> !expectedKernel(entry).equals(Kernels.GENERAL))
            .map(Entry::template)
            .toList();
    Samples.assertOnKernels(
        Samples.query(
                Samples.ordinary(type),
                calls,
                List.of(Samples.FRAMES.get(1), Samples.FRAMES.get(3)))
            .with("spark.sql.ansi.enabled", false)
            .assertSameAsStock());
  }
}
