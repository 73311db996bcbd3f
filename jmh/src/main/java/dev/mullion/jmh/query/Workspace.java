package dev.mullion.jmh.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.mullion.tpcds.TpcdsTables;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * The tables of one size and seed, and the files that a run keeps under {@code target}. A kept
 * file's name holds a digest of the SQL behind it, so an edit never meets stale data.
 *
 * @param home the folder of the jmh module
 */
record Workspace(Path home, long rows, long seed) {
  static final String TPCDS = "tpcds";
  private static final long STORE_SALES_PER_SCALE = 2_880_000;

  SqlFile read(Path query) {
    return SqlFile.read(query, rows, seed);
  }

  /** The tables that a query or another table reads directly. */
  List<SqlFile> tablesOf(SqlFile reader) {
    return SqlFile.readAll(home.resolve("tables"), rows, seed).stream()
        .filter(table -> !table.equals(reader) && reader.mentions(table.name()))
        .toList();
  }

  /** Makes a view of each table that the query reads, first generating those not yet on disk. */
  void register(SparkSession spark, SqlFile reader) {
    if (reader.path().resolveSibling("").getFileName().toString().startsWith(TPCDS)) {
      int scale = (int) Math.max(1, rows / STORE_SALES_PER_SCALE);
      new TpcdsTables(home.resolve("target/data/" + TPCDS + "-" + scale), scale, 100)
          .register(spark);
      return;
    }
    for (SqlFile table : tablesOf(reader)) {
      register(spark, table);
      Path folder = folder(table);
      if (!Files.exists(folder.resolve("_SUCCESS"))) {
        System.err.println("Generating " + folder.getFileName());
        spark.sql(table.sql()).write().format(format(table)).mode("overwrite").save("" + folder);
      }
      StructType schema = spark.sql(table.sql()).schema();
      spark
          .read()
          .format(format(table))
          .schema(schema)
          .load(folder.toString())
          .createOrReplaceTempView(table.name());
    }
  }

  static String format(SqlFile table) {
    return table.directive("format").orElse("parquet");
  }

  Path folder(SqlFile table) {
    return home.resolve("target/data").resolve(uniqueName(table));
  }

  /** Where the fingerprint of stock Spark's answer is kept. */
  Path answer(SqlFile query) {
    String spark = org.apache.spark.package$.MODULE$.SPARK_VERSION();
    return home.resolve("target/answers").resolve(spark).resolve(uniqueName(query));
  }

  private String uniqueName(SqlFile file) {
    StringBuilder sources = new StringBuilder(file.text());
    tablesOf(file).forEach(table -> sources.append(uniqueName(table)));
    String digest = UUID.nameUUIDFromBytes(sources.toString().getBytes(UTF_8)).toString();
    return file.name() + "-" + rows + "-" + digest.substring(0, 8);
  }
}
