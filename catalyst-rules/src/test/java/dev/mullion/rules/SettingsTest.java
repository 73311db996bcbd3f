package dev.mullion.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SettingsTest {
  /** On a failure, paste the expected table into the page. */
  @Test
  void theManualHasTheTableThatTheCodeGenerates() throws IOException {
    String table =
        Settings.ALL.stream()
            .map(setting ->
                "| `%s` | %s | %s | %s |\n"
                    .formatted(
                        setting.key(),
                        setting.defaultText().isEmpty()
                            ? "none"
                            : "`" + setting.defaultText() + "`",
                        setting.accepted(),
                        setting.meaning()))
            .collect(
                Collectors.joining(
                    "", "| Setting | Default | Accepts | Meaning |\n|---|---|---|---|\n", "\n"));
    assertThat(Files.readString(Path.of("../docs/settings.md"))).contains(table);
  }
}
