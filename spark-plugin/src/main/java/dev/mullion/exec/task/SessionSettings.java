package dev.mullion.exec.task;

import java.io.Serializable;
import java.util.HashMap;
import java.util.function.Supplier;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * A session's SQL settings as the driver has them, for code that a task generates where Spark's
 * driver would have. Spark sends them along only within an SQL execution, which a job on {@code
 * Dataset.rdd} is not, and never sends a default that depends on the JVM, as the time zone does.
 */
public final class SessionSettings implements Serializable {
  private static final long serialVersionUID = 1L;

  private final HashMap<String, String> values;
  private transient @Nullable SQLConf conf;

  public SessionSettings(SQLConf session) {
    synchronized (session.settings()) {
      values = new HashMap<>(session.settings());
    }
    values.put(SQLConf.SESSION_LOCAL_TIMEZONE().key(), session.sessionLocalTimeZone());
    values.put(SQLConf.ANSI_ENABLED().key(), String.valueOf(session.ansiEnabled()));
  }

  /** Runs {@code work} with these settings in force. */
  public <T extends @Nullable Object> T during(Supplier<T> work) {
    if (conf == null) {
      conf = new SQLConf();
      conf.settings().putAll(values);
    }
    return SQLConf.withExistingConf(conf, work::get);
  }
}
