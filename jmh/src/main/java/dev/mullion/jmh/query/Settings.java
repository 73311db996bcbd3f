package dev.mullion.jmh.query;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import joptsimple.OptionParser;
import joptsimple.OptionSet;
import joptsimple.OptionSpec;

/** The command line of {@code jmh/run}. */
final class Settings {
  private final OptionParser parser = new OptionParser(false);
  private final OptionSpec<Void> help = parser.accepts("help", "print this text").forHelp();
  private final OptionSpec<String> filter =
      parser.nonOptions("regular expressions; a query runs if its name holds a match of any");
  private final OptionSpec<String> set =
      text("set", "a folder of SQL files, the name of one in jmh/queries, or tpcds", "core");
  private final OptionSpec<String> engines =
      text("engines", "'all', or some of stock,segtree,mullion,comet,duckdb,scan", "stock,mullion");
  final OptionSpec<Integer> rows = number("rows", "rows in the tables", 10_000_000);
  final OptionSpec<Integer> seed = number("seed", "seed of the tables", 1);
  final OptionSpec<Integer> forks = number("forks", "JVMs per query and engine; 0 shares one", 1);
  final OptionSpec<Integer> warm = number("warm", "seconds of warm-up, at least one run", 8);
  final OptionSpec<Integer> iterations = number("iterations", "timed iterations per JVM", 1);
  final OptionSpec<Integer> seconds = number("seconds", "length of one, at least one run", 3);
  final OptionSpec<Integer> limit = number("limit", "seconds after which a run is given up", 180);
  final OptionSpec<String> heap = text("heap", "heap of each forked JVM", "8g");
  final OptionSpec<String> conf =
      parser.accepts("conf", "a Spark setting for every engine, KEY=VALUE").withRequiredArg();
  final OptionSpec<String> jvm =
      parser.accepts("jvm", "a flag for each forked JVM, as --jvm=-Xlog:gc").withRequiredArg();
  final OptionSpec<String> profiler =
      parser.accepts("prof", "a JMH profiler, such as jfr or stack").withRequiredArg();
  final OptionSpec<String> baseline =
      parser
          .accepts("baseline", "another jar of Mullion, to time beside this one; needs forks")
          .withRequiredArg();
  final OptionSpec<Void> unchecked =
      parser.accepts(
          "unchecked", "skip the run that checks the answer; with --warm 0 a fork is cold");
  final OptionSpec<Void> verbose = parser.accepts("verbose", "print JMH's own output");
  final OptionSet given;

  Settings(String... arguments) {
    given = parser.parse(arguments);
  }

  boolean printHelpIfAsked() throws IOException {
    if (given.has(help)) {
      System.out.println(
          "Usage: jmh/run [OPTION]... [QUERY]...\n       jmh/run kernels [JMH OPTION]...\n");
      parser.printHelpOn(System.out);
    }
    return given.has(help);
  }

  List<SqlFile> queries(Workspace workspace) {
    String name = given.valueOf(set);
    // The build unpacks Spark's copy of the TPC-DS queries.
    Path builtIn =
        workspace
            .home()
            .resolve(name.equals(Workspace.TPCDS) ? "target/queries" : "queries")
            .resolve(name);
    Path folder = Files.isDirectory(builtIn) ? builtIn : Path.of(name).toAbsolutePath();
    if (!Files.isDirectory(folder)) {
      throw new IllegalArgumentException("no folder of queries named " + name);
    }
    Pattern wanted = Pattern.compile(String.join("|", given.valuesOf(filter)));
    List<SqlFile> queries =
        SqlFile.readAll(folder, workspace.rows(), workspace.seed()).stream()
            .filter(query -> wanted.matcher(query.name()).find())
            .toList();
    if (queries.isEmpty()) {
      throw new IllegalArgumentException("no query in " + folder + " matches '" + wanted + "'");
    }
    return queries;
  }

  /** In the order of {@link Engine}, since stock's answer must come first. */
  List<Engine> engines(String sparkVersion) {
    List<Engine> usable =
        Arrays.stream(Engine.values())
            .filter(e -> e.runsOn(sparkVersion) && (e != Engine.BASELINE || given.has(baseline)))
            .toList();
    if (given.has(baseline) && given.valueOf(forks) == 0) {
      throw new IllegalArgumentException(
          "--baseline needs a JVM of its own, so --forks cannot be 0");
    }
    if (given.valueOf(engines).equals("all")) {
      return usable;
    }
    List<String> known = usable.stream().map(Engine::label).toList();
    List<String> names = List.of(given.valueOf(engines).split(","));
    if (!known.containsAll(names)) {
      throw new IllegalArgumentException(
          "--engines takes " + known + " on Spark " + sparkVersion + ", not " + names);
    }
    return usable.stream()
        .filter(engine -> engine == Engine.BASELINE || names.contains(engine.label()))
        .toList();
  }

  private OptionSpec<String> text(String name, String description, String fallback) {
    return parser.accepts(name, description).withRequiredArg().defaultsTo(fallback);
  }

  private OptionSpec<Integer> number(String name, String description, int fallback) {
    return parser
        .accepts(name, description)
        .withRequiredArg()
        .ofType(Integer.class)
        .defaultsTo(fallback);
  }
}
