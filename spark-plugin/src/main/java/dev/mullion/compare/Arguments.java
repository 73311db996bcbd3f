package dev.mullion.compare;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The command line of {@link dev.mullion.Compare}. */
final class Arguments {
  static final String HELP =
      """
      Usage: spark-submit --class dev.mullion.Compare MULLION_JAR [OPTION]... QUERY.sql... [NAME=PATH]...

      Runs each query with Mullion off and on. Reports the times, whether the results agree,
      and which windows Mullion took. A file holds one query; statements that write are refused.

      A query may read any catalog table, and Parquet, ORC, CSV or JSON files given as NAME=PATH.

        --format NAME=FORMAT      the format of a table, when its file names do not tell
        --option NAME.KEY=VALUE   an option of Spark's reader; CSV starts from header=true
                                  and inferSchema=true
        --schema NAME=DDL         the columns of a table, as in 'events=id BIGINT, ts TIMESTAMP'
        --runs N                  timed runs each way, of which the best counts (default 1)
        --plan                    print the plan that ran with Mullion on
        --json                    print each report as one line of JSON
        --verbose                 keep Spark's log, and print stack traces
        --help                    print this text

      Exit status: 0 the results agree; 1 an error; 2 the results differ; 3 they differ, but the
      query has more than one right answer, as when rows tie on a window's ORDER BY.
      """;

  final List<Path> queries = new ArrayList<>();
  int runs = 1;
  boolean plan;
  boolean json;
  boolean verbose;

  private final Map<String, String> paths = new LinkedHashMap<>();
  private final Map<String, String> formats = new HashMap<>();
  private final Map<String, String> schemas = new HashMap<>();
  private final Map<String, Map<String, String>> options = new HashMap<>();

  Arguments(List<String> words) {
    for (Iterator<String> rest = words.iterator(); rest.hasNext(); ) {
      String word = rest.next();
      switch (word) {
        case "--format" -> put(formats, value(word, rest), "--format NAME=FORMAT");
        case "--schema" -> put(schemas, value(word, rest), "--schema NAME=DDL");
        case "--option" -> addOption(value(word, rest));
        case "--runs" -> runs = count(value(word, rest));
        case "--plan" -> plan = true;
        case "--json" -> json = true;
        case "--verbose" -> verbose = true;
        default -> addOperand(word);
      }
    }
    if (queries.isEmpty()) {
      throw new CompareException("no SQL file was given; see --help");
    }
    List<String> unknown =
        Stream.of(formats.keySet(), schemas.keySet(), options.keySet())
            .flatMap(names -> names.stream().filter(name -> !paths.containsKey(name)))
            .toList();
    if (!unknown.isEmpty()) {
      throw new CompareException(
          "an option names the table %s, but there is no %1$s=PATH".formatted(unknown.get(0)));
    }
  }

  List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    paths.forEach((name, path) -> {
      Map<String, String> settings = options.getOrDefault(name, Map.of());
      tables.add(new Table(name, path, formats.get(name), schemas.get(name), settings));
    });
    return tables;
  }

  private void addOperand(String word) {
    if (word.startsWith("-")) {
      throw new CompareException("unknown option " + word + "; see --help");
    }
    // A name holds no slash, so day=1/query.sql needs only a leading ./ to be a file.
    if (word.matches("[^/=]*=.*")) {
      put(paths, word, "NAME=PATH");
    } else {
      queries.add(Path.of(word));
    }
  }

  private void addOption(String option) {
    String form = "--option NAME.KEY=VALUE";
    String[] parts = split(option, "\\.", form);
    put(options.computeIfAbsent(parts[0], name -> new HashMap<>()), parts[1], form);
  }

  private static void put(Map<String, String> map, String pair, String form) {
    String[] parts = split(pair, "=", form);
    if (map.put(parts[0], parts[1]) != null) {
      throw new CompareException(form + " is given twice for " + parts[0]);
    }
  }

  private static String[] split(String text, String separator, String form) {
    String[] parts = text.split(separator, 2);
    if (parts.length < 2 || parts[0].isEmpty()) {
      throw new CompareException("expected " + form + ", but got '" + text + "'");
    }
    return parts;
  }

  private static String value(String option, Iterator<String> rest) {
    if (!rest.hasNext()) {
      throw new CompareException(option + " needs a value; see --help");
    }
    return rest.next();
  }

  private static int count(String text) {
    if (!text.matches("[1-9]\\d{0,5}")) {
      throw new CompareException("--runs takes a whole number from 1, not '" + text + "'");
    }
    return Integer.parseInt(text);
  }
}
