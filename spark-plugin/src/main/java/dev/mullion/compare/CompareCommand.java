package dev.mullion.compare;

import dev.mullion.SparkLine;
import java.io.PrintStream;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** Takes a command line through to reports and an exit status. */
public final class CompareCommand {
  private static final String EXTENSIONS = "spark.sql.extensions";
  private static final String MULLION = "dev.mullion.MullionExtensions";

  private final PrintStream out;
  private final PrintStream err;

  /** Reports go to {@code out}; progress and errors go to {@code err}. */
  public CompareCommand(PrintStream out, PrintStream err) {
    this.out = out;
    this.err = err;
  }

  /** Runs the command in a Spark session of its own, and returns the exit status. */
  public int run(List<String> words) {
    try (OwnSession session = new OwnSession(words.contains("--verbose"))) {
      return run(words, session);
    }
  }

  int run(List<String> words, Supplier<SparkSession> session) {
    if (words.contains("--help") || words.contains("-h")) {
      out.print(Arguments.HELP);
      return 0;
    }
    try {
      SparkLine.check();
      Arguments arguments = new Arguments(words);
      List<QueryFile> queries = arguments.queries.stream().map(QueryFile::read).toList();
      return compare(arguments, queries, session.get()).code;
    } catch (Exception e) { // Scala throws checked exceptions without declaring them.
      boolean worded = e instanceof CompareException;
      err.println("error: " + (worded ? e.getMessage() : CompareException.oneLine(e)));
      if (words.contains("--verbose")) {
        e.printStackTrace(err);
      }
      return ExitStatus.ERROR.code;
    }
  }

  private ExitStatus compare(Arguments arguments, List<QueryFile> queries, SparkSession spark) {
    for (Table table : arguments.tables()) {
      // A misread file shows in its schema.
      String schema = about("table " + table.name(), () -> table.register(spark).schema().toDDL());
      err.println(table.name() + ": " + schema);
    }
    // A typo in the last file should not wait for the others to run.
    queries.forEach(query -> about(query.path().toString(), () -> query.analyze(spark)));
    ExitStatus status = ExitStatus.AGREE;
    for (QueryFile query : queries) {
      Report report =
          about(query.path().toString(), new Comparison(spark, query, arguments, err)::run);
      out.println(arguments.json ? report.toJson() : report.toText());
      status = status.worst(report.status());
    }
    return status;
  }

  private static <T> T about(String subject, Supplier<T> action) {
    try {
      return action.get();
    } catch (Exception e) {
      throw new CompareException(subject, e);
    }
  }

  /** Starts Spark only once the arguments have proved sound. */
  private static final class OwnSession implements Supplier<SparkSession>, AutoCloseable {
    private final boolean verbose;
    private @Nullable SparkSession spark;

    OwnSession(boolean verbose) {
      this.verbose = verbose;
    }

    @Override
    @SuppressWarnings("SystemConsoleNull") // At worst, a progress bar lands in a log file.
    public SparkSession get() {
      SparkConf conf =
          new SparkConf()
              .setIfMissing("spark.master", "local[*]")
              .setIfMissing("spark.app.name", "Mullion Compare")
              .setIfMissing("spark.ui.showConsoleProgress", "" + (System.console() != null));
      // As Spark's shells do, so that their tables are found.
      if (Utils.classIsLoadable("org.apache.spark.sql.hive.HiveSessionStateBuilder")) {
        conf.setIfMissing("spark.sql.catalogImplementation", "hive");
      }
      if (!verbose) {
        conf.setIfMissing("spark.log.level", "FATAL");
      }
      String extensions = conf.get(EXTENSIONS, "");
      if (!extensions.contains(MULLION)) {
        conf.set(EXTENSIONS, extensions.isBlank() ? MULLION : extensions + "," + MULLION);
      }
      spark = SparkSession.builder().config(conf).getOrCreate();
      return spark;
    }

    @Override
    public void close() {
      if (spark != null) {
        spark.stop();
      }
    }
  }
}
