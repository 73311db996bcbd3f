package dev.mullion;

import dev.mullion.exec.catalog.Functions;
import dev.mullion.kernels.api.Kernel;
import dev.mullion.kernels.function.NamedKernel;
import org.apache.spark.sql.SparkSession;

/** What an application can ask of Mullion in Java. */
public final class Mullion {
  private Mullion() {}

  /**
   * Makes a kernel callable in the session, as {@code name(...) OVER (...)}.
   *
   * @throws IllegalArgumentException if the kernel's class has no {@code Signature}, or the name is
   *     that of one of Spark's built-in functions
   */
  public static void register(SparkSession session, String name, Kernel<?> kernel) {
    NamedKernel named = new NamedKernel(name, kernel);
    Functions.register(session, name, () -> named);
  }
}
