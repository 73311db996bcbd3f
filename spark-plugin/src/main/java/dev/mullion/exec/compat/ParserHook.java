package dev.mullion.exec.compat;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.function.BiConsumer;
import org.apache.commons.lang3.ClassUtils;
import org.apache.spark.sql.catalyst.parser.ParserInterface;

/** Watches what a session parses, where no analyzer hook runs before function lookup. */
final class ParserHook {
  private ParserHook() {}

  /**
   * The parser, with a listener that gets each text and what it was parsed to. The result has every
   * interface of the parser, because extensions such as Iceberg find theirs with instanceof.
   */
  static ParserInterface around(ParserInterface parser, BiConsumer<String, Object> listener) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          Object result;
          try {
            result = method.invoke(parser, arguments);
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
          if (method.getName().startsWith("parse")
              && arguments != null
              && arguments[0] instanceof String text) {
            listener.accept(text, result);
          }
          return result;
        };
    Class<?>[] interfaces =
        ClassUtils.getAllInterfaces(parser.getClass()).stream()
            .filter(type -> Modifier.isPublic(type.getModifiers()))
            .toArray(Class<?>[]::new);
    return (ParserInterface)
        Proxy.newProxyInstance(parser.getClass().getClassLoader(), interfaces, handler);
  }
}
