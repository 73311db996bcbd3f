package dev.mullion;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.mullion.kernels.api.Kernel;
import dev.mullion.testing.Resources;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Programs that were compiled against a release keep working. {@code public-api.txt} has a line for
 * each type and member that has been released: add to it, and never take from it.
 */
@Tag("smoke")
class PublicApiTest {
  private static final List<String> RELEASED = Resources.text("public-api.txt").lines().toList();

  private static List<String> current() {
    return Stream.concat(
            Stream.of(Mullion.class),
            new ClassFileImporter().importPackagesOf(Kernel.class).stream().map(JavaClass::reflect))
        .filter(type -> Modifier.isPublic(type.getModifiers()))
        .flatMap(PublicApiTest::describe)
        .filter(line -> line.startsWith("public ") || line.startsWith("protected "))
        .sorted()
        .toList();
  }

  private static Stream<String> describe(Class<?> type) {
    return Stream.of(
            Stream.of(type.toGenericString()),
            Stream.concat(
                    Stream.ofNullable(type.getGenericSuperclass()),
                    Stream.of(type.getGenericInterfaces()))
                .map(parent -> "public " + type.getName() + " extends " + parent.getTypeName()),
            Stream.of(type.getDeclaredConstructors()).map(Constructor::toGenericString),
            Stream.of(type.getDeclaredMethods()).map(Method::toGenericString),
            Stream.of(type.getDeclaredFields()).map(Field::toGenericString))
        .flatMap(lines -> lines)
        // Later JDKs print these.
        .map(line -> line.replaceAll("(non-)?sealed ", ""));
  }

  @Test
  void nothingThatWasReleasedHasGoneOrChanged() {
    assertThat(current()).containsAll(RELEASED);
  }

  /** Users implement the kernel interfaces, and {@code Input} and {@code Output} in their tests. */
  @Test
  void noReleasedTypeHasANewAbstractMethod() {
    assertThat(current())
        .filteredOn(line -> line.startsWith("public abstract ") && line.contains("("))
        .filteredOn(line ->
            RELEASED.stream()
                .anyMatch(type -> type.matches(".* " + Pattern.quote(owner(line)) + "(<.*)?")))
        .isSubsetOf(RELEASED);
  }

  private static String owner(String method) {
    String name = method.substring(0, method.indexOf('('));
    return name.substring(name.lastIndexOf(' ') + 1, name.lastIndexOf('.'));
  }
}
