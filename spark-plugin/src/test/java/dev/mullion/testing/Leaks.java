package dev.mullion.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;

/** Checks that finished queries hold nothing. It sees the whole JVM, so no query may be running. */
public final class Leaks {
  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private Leaks() {}

  /** Waits first, because the tasks of a failed or cancelled job outlive it briefly. */
  public static void assertNone() {
    await(() -> executionMemory() == 0 && spillFiles().isEmpty());
    assertThat(executionMemory()).as("execution memory still held").isZero();
    assertThat(spillFiles()).as("spill files left behind").isEmpty();
  }

  /** Returns once the condition holds, or when it plainly never will. */
  public static void await(BooleanSupplier condition) {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (!condition.getAsBoolean() && Instant.now().isBefore(deadline)) {
      LockSupport.parkNanos(Duration.ofMillis(10).toNanos());
    }
  }

  /** Spills, and shuffle output that was never finished. */
  public static List<File> spillFiles() {
    return localFiles().stream()
        .filter(file -> file.getName().matches("temp_.*|shuffle_.*\\.data\\..+"))
        .toList();
  }

  /** All that Spark keeps on local disk: shuffle output, spills and cached blocks. */
  public static List<File> localFiles() {
    return Arrays.stream(SparkEnv.get().blockManager().diskBlockManager().localDirs())
        .flatMap(Leaks::children)
        .flatMap(Leaks::children)
        .toList();
  }

  private static Stream<File> children(File directory) {
    return Stream.ofNullable(directory.listFiles()).flatMap(Arrays::stream);
  }

  private static long executionMemory() {
    return SparkEnv.get().memoryManager().executionMemoryUsed();
  }
}
