package dev.mullion.rules;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;

/** The names under which users register kernels. */
public final class KernelNames {
  private static final Pattern IDENTIFIER = Pattern.compile("[a-z_][a-z0-9_]*");

  private KernelNames() {}

  /** The name in lower case, as Spark looks it up. */
  public static String check(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    if (!IDENTIFIER.matcher(lower).matches()) {
      throw new IllegalArgumentException(
          "A kernel's name is letters, digits and underscores, not '" + name + "'");
    }
    // Whether it would hide the built-in function or be hidden by it depends on the Spark line.
    if (FunctionRegistry$.MODULE$.expressions().contains(lower)) {
      throw new IllegalArgumentException("Kernel " + name + " has the name of a built-in function");
    }
    return lower;
  }

  /** The class of each name in text such as {@code a=com.x.A, b=com.x.B}. */
  public static Map<String, String> parse(String text) {
    Map<String, String> classes = new HashMap<>();
    for (String entry : text.isEmpty() ? new String[0] : text.split(",", -1)) {
      String[] sides = entry.split("=", -1);
      if (sides.length != 2 || sides[1].isBlank()) {
        throw new IllegalArgumentException("'" + entry + "' is not of the form name=class");
      } else if (classes.put(check(sides[0].trim()), sides[1].trim()) != null) {
        throw new IllegalArgumentException("Kernel " + sides[0].trim() + " is named twice");
      }
    }
    return classes;
  }
}
