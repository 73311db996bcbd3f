package dev.mullion.jmh.query;

import dev.mullion.compare.Fingerprint;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;

/** A query on Spark, with or without an accelerator. Planning is part of each run. */
final class SparkContender implements Contender {
  private final SparkSession spark;
  private final Engine engine;
  private final SqlFile query;
  private final Path output;
  private final List<Dataset<Row>> scans = new ArrayList<>();

  SparkContender(
      SparkSession spark, Engine engine, SqlFile query, Workspace workspace, Path scratch) {
    this.spark = spark;
    this.engine = engine;
    this.query = query;
    this.output = scratch.resolve("output");
    workspace.register(spark, query);
    query.directive("cache").ifPresent(table -> spark.sql("CACHE TABLE " + table));
    if (engine == Engine.SCAN) {
      workspace.tablesOf(query).forEach(table -> scans.add(columnsRead(table.name())));
    }
  }

  @Override
  public void run() {
    if (engine == Engine.SCAN) {
      scans.forEach(scan -> write(scan, "noop"));
    } else {
      write(spark.sql(query.sql()), query.directive("sink").orElse("noop"));
    }
  }

  @Override
  public Fingerprint answer() {
    Dataset<Row> result = spark.sql(query.sql());
    Fingerprint answer = Fingerprint.of(result);
    SparkPlan plan = result.queryExecution().executedPlan();
    String ran =
        (plan instanceof AdaptiveSparkPlanExec adaptive ? adaptive.executedPlan() : plan)
            .treeString();
    if (engine == Engine.MULLION
        && query.mentions("OVER")
        && !ran.contains("MullionWindow")
        && !ran.contains("MullionLookup")) {
      throw new IllegalStateException("no MullionWindow in the plan");
    }
    if (engine == Engine.COMET && !ran.contains("Comet")) {
      throw new IllegalStateException("no Comet operator in the plan");
    }
    return answer;
  }

  @Override
  public void cancel() {
    spark.sparkContext().cancelAllJobs();
  }

  private void write(Dataset<Row> rows, String format) {
    rows.write().format(format).mode("overwrite").save(output.toString());
  }

  private Dataset<Row> columnsRead(String table) {
    List<String> read = new ArrayList<>();
    spark
        .sql(query.sql())
        .queryExecution()
        .sparkPlan()
        .collectLeaves()
        .foreach(leaf -> read.addAll(List.of(leaf.schema().fieldNames())));
    Dataset<Row> rows = spark.table(table);
    return rows.select(
        Arrays.stream(rows.columns()).filter(read::contains).map(rows::col).toArray(Column[]::new));
  }
}
