package dev.mullion;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The picture of the packages in {@code docs/architecture.md}. */
@Tag("smoke")
class ArchitectureTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(
              location -> !location.contains("test-classes") && !location.contains("-tests.jar"))
          .importPackages("dev.mullion");

  @Test
  void importsGoOneWay() {
    slices().matching("dev.mullion.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "column, ''",
    "api, ''",
    "block, column",
    "sort, column",
    "memory, column block",
    "partition, column block sort memory"
  })
  void theEngineKnowsNothingOfOperators(String layer, String beneath) {
    String allowed = String.join("|", (layer + " " + beneath).trim().split(" ", -1));
    noClasses()
        .that()
        .resideInAPackage("dev.mullion.kernels." + layer)
        .should()
        .dependOnClassesThat()
        .haveNameMatching("dev\\.mullion\\.(?!kernels\\.(" + allowed + ")\\.).*")
        .check(PRODUCT);
  }

  @Test
  void compatHoldsOnlyShims() {
    noClasses()
        .that()
        .resideInAPackage("dev.mullion.exec.compat")
        .should()
        .dependOnClassesThat()
        .haveNameMatching("dev\\.mullion\\.exec\\.(?!compat\\.).*")
        .check(PRODUCT);
  }
}
