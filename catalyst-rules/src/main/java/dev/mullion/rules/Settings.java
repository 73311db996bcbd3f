package dev.mullion.rules;

import dev.mullion.rules.compat.Refusal;
import java.io.Serializable;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.SparkEnv;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.internal.SQLConf$;

/** The session's settings, read when a query is planned. */
public record Settings(
    boolean enabled,
    boolean strictFloat,
    boolean failOnDecline,
    int slots,
    int sliceRows,
    long spillBytes)
    implements Serializable {
  private static final int MAX_SLICE_ROWS = 1 << 22;

  public static final Setting<Boolean> ENABLED =
      flag(
          "enabled",
          true,
          "Whether Mullion plans the session's windows and the aggregates beside them.");
  public static final Setting<Boolean> STRICT_FLOAT =
      flag(
          "strictFloat",
          false,
          "Add floating values in Spark's order on every frame, so that results match bit for bit. Wide moving frames then cost their width.");
  private static final Setting<Boolean> FAIL_ON_DECLINE =
      flag(
          "failOnDecline",
          false,
          "Fail a query in which Mullion leaves a window to Spark. Meant for tests.");
  private static final Setting<Integer> SLOTS =
      new Setting<>(
          "spark.mullion.slots",
          "0",
          "a whole number from 0 up",
          "How many tasks the application runs at once, which decides whether splitting a hot key pays. 0 asks Spark, and 1 never splits.",
          text -> (int) within(Long.parseLong(text), 0, Integer.MAX_VALUE));
  private static final Setting<Integer> SLICE_ROWS =
      new Setting<>(
          "spark.mullion.sliceRows",
          "65536",
          "a whole number from 1 to " + MAX_SLICE_ROWS,
          "The rows sorted and evaluated at once. The default suits the CPU cache; tests lower it to force slicing.",
          text -> (int) within(Long.parseLong(text), 1, MAX_SLICE_ROWS));
  private static final Setting<Long> SPILL_BYTES =
      new Setting<>(
          "spark.mullion.spillBytes",
          "1p",
          "a positive size such as 512m",
          "The most encoded rows that a task holds before it spills, even if Spark would grant more memory.",
          text -> within(JavaUtils.byteStringAsBytes(text), 1, Long.MAX_VALUE));
  private static final Setting<Map<String, String>> KERNELS =
      new Setting<>(
          "spark.mullion.kernels",
          "",
          "a list such as a=com.x.A,b=com.x.B whose names are unique and not those of built-in functions",
          "Kernels to make callable, each as a function name and a class.",
          KernelNames::parse);

  private static final Setting<Set<Rewrite>> DISABLED_REWRITES =
      new Setting<>(
          "spark.mullion.disabledRewrites",
          "",
          Stream.of(Rewrite.values())
              .map(Rewrite::settingName)
              .collect(Collectors.joining(", ", "a list of any of ", "")),
          "Rewrites to switch off. The others, and windows, stay on.",
          Rewrite::parse);

  /** Every setting, in the order of the manual. */
  public static final List<Setting<?>> ALL =
      List.of(
          ENABLED,
          STRICT_FLOAT,
          FAIL_ON_DECLINE,
          SLOTS,
          SLICE_ROWS,
          SPILL_BYTES,
          DISABLED_REWRITES,
          KERNELS);

  /**
   * One setting.
   *
   * @param parser throws {@link IllegalArgumentException} on text that is not {@code accepted}
   */
  public record Setting<T>(
      String key, String defaultText, String accepted, String meaning, Function<String, T> parser) {
    T parse(String text) {
      try {
        return parser.apply(text.trim());
      } catch (IllegalArgumentException e) {
        String message = key + " accepts " + accepted + ", not '" + text + "'";
        // That setting defines functions, so it fails as their calls do.
        throw key.equals(KERNELS.key())
            ? Refusal.ofSetting(key, text, message + ". " + e.getMessage())
            : new IllegalArgumentException(message, e);
      }
    }

    T read(SQLConf conf) {
      return parse(conf.getConfString(key, defaultText));
    }
  }

  public static Settings of(SQLConf conf) {
    return new Settings(
        ENABLED.read(conf),
        STRICT_FLOAT.read(conf),
        FAIL_ON_DECLINE.read(conf),
        SLOTS.read(conf),
        SLICE_ROWS.read(conf),
        SPILL_BYTES.read(conf));
  }

  public static Set<Rewrite> disabledRewrites(SQLConf conf) {
    return DISABLED_REWRITES.read(conf);
  }

  /** The class of each kernel that the session names. */
  public static Map<String, String> kernels(SQLConf conf) {
    return KERNELS.read(conf);
  }

  /** Makes Spark show the settings' defaults, and refuse a bad value when it is set. */
  public static synchronized void register() {
    SparkEnv application = SparkEnv.get();
    for (Setting<?> setting : ALL) {
      if (application != null) {
        // Later, Spark would hide the reason behind "Error while instantiating".
        setting.parse(application.conf().get(setting.key(), setting.defaultText()));
      }
      if (!SQLConf$.MODULE$.containsConfigKey(setting.key())) {
        SQLConf$.MODULE$
            .buildConf(setting.key())
            .doc(setting.meaning())
            .stringConf()
            .transform(text -> {
              setting.parse(text);
              return text;
            })
            .createWithDefaultString(setting.defaultText());
      }
    }
  }

  private static Setting<Boolean> flag(String name, boolean defaultValue, String meaning) {
    return new Setting<>(
        "spark.mullion." + name,
        String.valueOf(defaultValue),
        "true or false",
        meaning,
        text ->
            switch (text.toLowerCase(Locale.ROOT)) {
              case "true" -> true;
              case "false" -> false;
              default -> throw new IllegalArgumentException("not a boolean");
            });
  }

  private static long within(long value, long min, long max) {
    if (value < min || value > max) {
      throw new IllegalArgumentException("out of range");
    }
    return value;
  }
}
