package dev.mullion.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.ShutdownHookManager;
import org.apache.spark.util.VersionUtils;

/**
 * A session with the extension and its judge, which has never loaded it.
 *
 * <p>Both use the JVM's one SparkContext, whose defaults {@code -Dspark.*} overrides. They share no
 * catalog and no cache, so neither can read what the other computed.
 */
public record Sessions(SparkSession mullion, SparkSession stock) {
  public static final String EXTENSION = "dev.mullion.MullionExtensions";

  /** The pair that every test starts from. */
  public static Sessions shared() {
    return Shared.PAIR;
  }

  /** A pair with settings, temporary views and functions of its own. */
  public static Sessions isolated() {
    return new Sessions(shared().mullion.newSession(), shared().stock.newSession());
  }

  /** A pair built from two values of {@code spark.sql.extensions}. */
  public static Sessions withExtensions(String ours, String judges) {
    return new Sessions(open(ours), open(judges));
  }

  /** Whether the Spark under test is this line or a later one. */
  public static boolean sparkAtLeast(int major, int minor) {
    String version = Context.INSTANCE.version();
    int actualMajor = VersionUtils.majorVersion(version);
    return actualMajor == major ? VersionUtils.minorVersion(version) >= minor : actualMajor > major;
  }

  /** A new directory that is removed when the JVM ends. */
  public static Path temporaryDirectory() {
    try {
      Path directory = Files.createTempDirectory("mullion-test");
      ShutdownHookManager.registerShutdownDeleteDir(directory.toFile());
      return directory;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Sessions onBoth(Consumer<SparkSession> action) {
    action.accept(stock);
    action.accept(mullion);
    return this;
  }

  public Sessions execute(String... statements) {
    for (String statement : statements) {
      onBoth(session -> session.sql(statement));
    }
    return this;
  }

  /** Writes a query's rows as Parquet once, and names them as a view in both sessions. */
  public Sessions parquetView(String name, String sql) {
    String path = temporaryDirectory().resolve(name).toString();
    stock.sql(sql).write().parquet(path);
    return onBoth(session -> session.read().parquet(path).createOrReplaceTempView(name));
  }

  /** Takes the route that users take: Spark reads the setting as it builds a session. */
  private static synchronized SparkSession open(String extensions) {
    SparkConf conf = Context.INSTANCE.conf();
    if (extensions.isEmpty()) {
      conf.remove("spark.sql.extensions");
    } else {
      conf.set("spark.sql.extensions", extensions);
    }
    SparkSession.clearActiveSession();
    SparkSession.clearDefaultSession();
    return SparkSession.builder()
        .config("spark.sql.warehouse.dir", temporaryDirectory().toString())
        .getOrCreate();
  }

  private static final class Shared {
    static final Sessions PAIR = withExtensions(EXTENSION, "");
  }

  private static final class Context {
    static final SparkContext INSTANCE =
        new SparkContext(
            new SparkConf()
                .setAppName("mullion-tests")
                .setIfMissing("spark.master", "local[2]")
                .setIfMissing("spark.driver.host", "127.0.0.1")
                .setIfMissing("spark.driver.bindAddress", "127.0.0.1")
                .setIfMissing("spark.plugins", Faults.Plugin.class.getName())
                .setIfMissing("spark.ui.enabled", "false")
                .setIfMissing("spark.unsafe.exceptionOnMemoryLeak", "true")
                .setIfMissing("spark.sql.shuffle.partitions", "3")
                .setIfMissing("spark.sql.session.timeZone", "UTC")
                .setIfMissing("spark.sql.datetime.java8API.enabled", "true")
                .setIfMissing("spark.sql.parquet.outputTimestampType", "TIMESTAMP_MICROS")
                .setIfMissing("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED")
                .setIfMissing("spark.sql.timeType.enabled", "true")
                .setIfMissing("spark.sql.geospatial.enabled", "true")
                .setIfMissing("spark.sql.timestampNanosTypes.enabled", "true")
                .setIfMissing("spark.sql.ui.explainMode", "simple")
                .setIfMissing("spark.sql.ui.retainedExecutions", "10")
                // Stock's radix sort moves null keys out of arrival order, which hides tie order.
                .setIfMissing("spark.sql.sort.enableRadixSort", "false")
                // From 4.3, stock may break one window's ties by the longer order of the next.
                .setIfMissing("spark.sql.execution.pushDownLocalSort", "false")
                // Stock would otherwise clear a 64 MB page for each tiny task.
                .setIfMissing("spark.buffer.pageSize", "1m"));
  }
}
