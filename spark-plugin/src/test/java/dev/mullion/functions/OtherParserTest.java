package dev.mullion.functions;

import static org.assertj.core.api.Assertions.assertThat;

import dev.mullion.testing.Query;
import dev.mullion.testing.Sessions;
import java.lang.reflect.Proxy;
import org.apache.spark.sql.SparkSessionExtensions;
import org.apache.spark.sql.SparkSessionExtensionsProvider;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import scala.runtime.BoxedUnit;

/** Another extension finds its parser as Iceberg does: by a test of the session's parser. */
public class OtherParserTest {
  /** Stands in for Iceberg's interface. */
  public interface ExtendedParser extends ParserInterface {
    String parseSortOrder(String text);
  }

  /** Adds an {@link ExtendedParser}. */
  public static final class Other implements SparkSessionExtensionsProvider {
    @Override
    public BoxedUnit apply(SparkSessionExtensions extensions) {
      extensions.injectParser((session, parser) ->
          (ParserInterface)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {ExtendedParser.class},
                  (proxy, method, arguments) ->
                      method.getDeclaringClass() == ExtendedParser.class
                          ? "sorted by " + arguments[0]
                          : method.invoke(parser, arguments)));
      return BoxedUnit.UNIT;
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"%1$s,%2$s", "%2$s,%1$s"})
  void itsParserStaysVisibleInEitherOrder(String order) {
    String other = Other.class.getName();
    Sessions sessions = Sessions.withExtensions(order.formatted(other, Sessions.EXTENSION), other);
    assertThat(sessions.mullion().sessionState().sqlParser())
        .isInstanceOfSatisfying(
            ExtendedParser.class,
            parser -> assertThat(parser.parseSortOrder("id")).isEqualTo("sorted by id"));
    Query.sql("SELECT rank() OVER (ORDER BY id) FROM range(3)").on(sessions).assertSameAsStock();
  }
}
