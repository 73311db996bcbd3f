package dev.mullion.jmh.query;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import joptsimple.OptionException;
import joptsimple.OptionSet;
import org.apache.commons.io.FileUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.SparkSession;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Times each query on each engine in turn, so that a query's ratios come from adjacent runs. */
public final class Suite {
  private static final String SPARK = org.apache.spark.package$.MODULE$.SPARK_VERSION();

  private static final String CLASS_PATH = "java.class.path";

  private final Settings settings;
  private final OptionSet given;
  private final Workspace workspace;
  private final Path scratch;
  private final Results results = new Results();
  private final List<String> notes = new ArrayList<>();
  private boolean failed;

  private Suite(Settings settings) {
    this.settings = settings;
    given = settings.given;
    Path home = Path.of(System.getProperty("jmh.home", "jmh")).toAbsolutePath();
    workspace = new Workspace(home, given.valueOf(settings.rows), given.valueOf(settings.seed));
    scratch = home.resolve("target/scratch-" + ProcessHandle.current().pid());
  }

  /**
   * Exits with 1 if stock failed or Mullion failed, timed out or disagreed, and with 2 on bad
   * usage.
   */
  public static void main(String[] arguments) throws IOException {
    try {
      Settings settings = new Settings(arguments);
      System.exit(settings.printHelpIfAsked() || new Suite(settings).run() ? 0 : 1);
    } catch (OptionException | IllegalArgumentException e) {
      System.err.println("error: " + e.getMessage());
      System.exit(2);
    }
  }

  private boolean run() throws IOException {
    List<SqlFile> queries = settings.queries(workspace);
    List<Engine> engines = settings.engines(SPARK);
    generateTables(queries);
    applySparkSettings();
    for (SqlFile query : queries) {
      if (!engines.contains(Engine.STOCK)
          && !(engines.contains(Engine.SEGTREE) && Engine.SEGTREE.appliesTo(query))
          && !given.has(settings.unchecked)
          && !Files.exists(workspace.answer(query))) {
        measure(query, Engine.STOCK);
      }
      for (Engine engine : engines) {
        results.add(
            query.name(), engine, engine.appliesTo(query) ? measure(query, engine) : Double.NaN);
      }
    }
    System.out.printf(
        Locale.ROOT,
        "%nSpark %s, JDK %s, %d cores, %,d rows, seed %d. A ratio above 1 favours Mullion.%n%n%s%n%n",
        SPARK,
        Runtime.version().feature(),
        Runtime.getRuntime().availableProcessors(),
        workspace.rows(),
        workspace.seed(),
        results.table());
    notes.forEach(System.out::println);
    return !failed;
  }

  private void generateTables(List<SqlFile> queries) throws IOException {
    SparkSession spark = Engine.STOCK.startSpark(scratch);
    queries.forEach(query -> workspace.register(spark, query));
    spark.stop();
    FileUtils.deleteDirectory(scratch.toFile());
  }

  /** For runs in this JVM. Forks get the same settings as flags. */
  private void applySparkSettings() {
    for (String setting : given.valuesOf(settings.conf)) {
      String[] parts = setting.split("=", 2);
      if (parts.length < 2) {
        throw new IllegalArgumentException("--conf takes KEY=VALUE, not " + setting);
      }
      System.setProperty(parts[0], parts[1]);
    }
  }

  /** Seconds per run, or NaN. */
  private double measure(SqlFile query, Engine engine) throws IOException {
    String subject = query.name() + " on " + engine.label();
    Files.createDirectories(scratch);
    // JMH gives a fork the class path that this property names.
    String classPath = System.getProperty(CLASS_PATH);
    if (engine == Engine.BASELINE) {
      System.setProperty(
          CLASS_PATH, given.valueOf(settings.baseline) + File.pathSeparator + classPath);
    }
    try {
      double seconds =
          new Runner(options(query, engine).build()).runSingle().getPrimaryResult().getScore();
      System.err.printf(Locale.ROOT, "%s: %.3f s%n", subject, seconds);
      return seconds;
    } catch (RunnerException e) {
      boolean timedOut = TimeLimit.wasExceeded(scratch);
      String note = subject + ": " + (timedOut ? "timed out" : reason(e));
      System.err.println(note);
      notes.add(note);
      failed |= (engine == Engine.STOCK && !timedOut) || engine == Engine.MULLION;
      return Double.NaN;
    } finally {
      System.setProperty(CLASS_PATH, classPath);
      // With no fork, a failed run has left its session open.
      SparkSession.getDefaultSession().toList().foreach(Suite::stop);
      FileUtils.deleteDirectory(scratch.toFile());
    }
  }

  private static SparkSession stop(SparkSession spark) {
    spark.stop();
    return spark;
  }

  private ChainedOptionsBuilder options(SqlFile query, Engine engine) {
    List<String> flags = new ArrayList<>(given.valuesOf(settings.jvm));
    flags.add("-Xms" + given.valueOf(settings.heap));
    flags.add("-Xmx" + given.valueOf(settings.heap));
    given.valuesOf(settings.conf).forEach(setting -> flags.add("-D" + setting));
    ChainedOptionsBuilder options =
        new OptionsBuilder()
            .include(QueryBenchmark.class.getName())
            .param("engine", engine.name())
            .param("query", query.path().toString())
            .param("home", workspace.home().toString())
            .param("scratch", scratch.toString())
            .param("rows", "" + workspace.rows())
            .param("seed", "" + workspace.seed())
            .param("checked", "" + !given.has(settings.unchecked))
            .param("warmSeconds", "" + given.valueOf(settings.warm))
            .param("limitSeconds", "" + given.valueOf(settings.limit))
            .forks(given.valueOf(settings.forks))
            .warmupIterations(0)
            .measurementIterations(given.valueOf(settings.iterations))
            .measurementTime(TimeValue.seconds(given.valueOf(settings.seconds)))
            // TimeLimit does this job, for each run.
            .timeout(TimeValue.days(1))
            .jvmArgsAppend(flags.toArray(String[]::new))
            .shouldFailOnError(true);
    for (String profiler : given.valuesOf(settings.profiler)) {
      String[] parts = profiler.split(":", 2);
      options.addProfiler(parts[0], parts.length > 1 ? parts[1] : "");
    }
    boolean verbose = given.has(settings.verbose) || given.has(settings.profiler);
    return options.verbosity(verbose ? VerboseMode.NORMAL : VerboseMode.SILENT);
  }

  /** JMH hands over a benchmark's failure as a suppressed exception. */
  private static String reason(RunnerException failure) {
    Throwable root = ExceptionUtils.getRootCause(failure);
    Throwable cause = root.getSuppressed().length > 0 ? root.getSuppressed()[0] : root;
    return String.valueOf(cause.getMessage()).strip().lines().findFirst().orElse(cause.toString());
  }
}
