package dev.mullion.exec.catalog;

import dev.mullion.kernels.api.Kernel;
import dev.mullion.kernels.function.NamedKernel;
import dev.mullion.rules.Settings;
import dev.mullion.rules.compat.Refusal;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/**
 * Registers the names in a session's {@code spark.mullion.kernels}. A class is loaded only when a
 * query calls it, so that a missing one fails no other query.
 */
final class ConfiguredKernels implements Runnable {
  private final SparkSession session;
  private final Set<String> registered = new HashSet<>();
  // One instance per class, so that a query analyzed again still equals its cached plan.
  private final Map<Class<?>, Kernel<?>> instances = new HashMap<>();

  ConfiguredKernels(SparkSession session) {
    this.session = session;
  }

  @Override
  public synchronized void run() {
    for (String name : classNames().keySet()) {
      if (registered.add(name)) {
        Functions.register(session, name, () -> load(name));
      }
    }
  }

  private Map<String, String> classNames() {
    return Settings.kernels(session.sessionState().conf());
  }

  private synchronized NamedKernel load(String name) {
    String className = classNames().get(name);
    if (className == null) {
      throw Refusal.ofCall(name, "Kernel " + name + " is no longer in spark.mullion.kernels");
    }
    try {
      Class<?> type = Class.forName(className, true, Utils.getContextOrSparkClassLoader());
      if (!Kernel.class.isAssignableFrom(type)) {
        throw new IllegalArgumentException("it is neither a FrameKernel nor a RecurrenceKernel");
      }
      Kernel<?> kernel = instances.get(type);
      if (kernel == null) {
        kernel = (Kernel<?>) type.getConstructor().newInstance();
        instances.put(type, kernel);
      }
      return new NamedKernel(name, kernel);
    } catch (ReflectiveOperationException | LinkageError | IllegalArgumentException e) {
      throw Refusal.ofCall(
          name, "Kernel " + name + " cannot be loaded from " + className + ": " + reason(e), e);
    }
  }

  private static String reason(Throwable failure) {
    if (failure instanceof ClassNotFoundException) {
      return "the class is not on the class path";
    } else if (failure instanceof NoSuchMethodException
        || failure instanceof IllegalAccessException) {
      return "the class must be public, with a public constructor that has no parameters";
    }
    return Objects.requireNonNullElse(failure.getCause(), failure).toString();
  }
}
