package dev.mullion.tpcds;

import static java.util.stream.Collectors.joining;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.spark.sql.SparkSession;

/**
 * The tables that the window queries of TPC-DS read, as Parquet. The tests and the benchmark both
 * compile this class.
 *
 * @param salesPercent the share of the sales that is kept. Scales below 1 lack stores that the
 *     queries name
 */
public record TpcdsTables(Path folder, int scale, int salesPercent) {
  /** Sales are generated in date order, so they are sampled in this many stretches. */
  private static final int STRETCHES = 200;

  private static final List<Table> TABLES =
      List.of(
          Table.DATE_DIM,
          Table.ITEM,
          Table.STORE,
          Table.CALL_CENTER,
          Table.STORE_SALES,
          Table.CATALOG_SALES,
          Table.WEB_SALES);

  /** Makes a view of each table, first generating those that are not yet in the folder. */
  public void register(SparkSession spark) {
    for (Table table : TABLES) {
      List<Table> made = table.hasChild() ? List.of(table.getChild(), table) : List.of(table);
      if (!Files.exists(path(table, "").resolve("_SUCCESS"))) {
        try {
          generate(table);
          for (Table each : made) {
            convert(spark, each);
          }
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      made.forEach(each ->
          spark.read().parquet(path(each, "").toString()).createOrReplaceTempView(each.getName()));
    }
  }

  private Path path(Table table, String suffix) {
    return folder.resolve(table.getName() + suffix);
  }

  /** A sales table's generator makes its returns table as well. */
  private void generate(Table table) throws IOException {
    boolean sampled = table.hasChild() && salesPercent < 100;
    Session session = Session.getDefaultSession().withScale(scale);
    long count = session.getScaling().getRowCount(table);
    long stride = sampled ? count / STRETCHES : count;
    Files.createDirectories(folder);
    try (Writer rows = Files.newBufferedWriter(path(table, ".csv"));
        Writer childRows =
            table.hasChild()
                ? Files.newBufferedWriter(path(table.getChild(), ".csv"))
                : Writer.nullWriter()) {
      for (long before = 0; before + stride <= count; before += stride) {
        long last = before + (sampled ? stride * salesPercent / 100 : stride);
        for (List<List<String>> made : Results.constructResults(table, before + 1, last, session)) {
          rows.write(line(made.get(0)));
          if (made.size() > 1) {
            childRows.write(line(made.get(1)));
          }
        }
      }
    }
  }

  private static String line(List<String> values) {
    return values.stream().map(v -> Objects.toString(v, "")).collect(joining("|", "", "\n"));
  }

  private void convert(SparkSession spark, Table table) throws IOException {
    String schema =
        Arrays.stream(table.getColumns())
            .map(column -> column.getName() + " " + sqlType(column.getType()))
            .collect(joining(", "));
    spark
        .read()
        .schema(schema)
        .option("delimiter", "|")
        .option("mode", "FAILFAST")
        .csv(path(table, ".csv").toString())
        .write()
        .mode("overwrite")
        .parquet(path(table, "").toString());
    Files.delete(path(table, ".csv"));
  }

  private static String sqlType(ColumnType type) {
    return switch (type.getBase()) {
      case INTEGER, IDENTIFIER -> "INT";
      case DATE -> "DATE";
      case DECIMAL -> "DECIMAL(%d, %d)".formatted(type.getPrecision().get(), type.getScale().get());
      case CHAR, VARCHAR, TIME -> "STRING";
    };
  }
}
