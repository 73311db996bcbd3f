package dev.mullion.compare;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ReportTest {
  @Test
  void printsADeclinedWindowWithItsReason() {
    Report report =
        new Report(
            "q.sql",
            1,
            new Agreement(Agreement.Kind.IDENTICAL, "identical"),
            List.of(),
            null,
            List.of(new Report.Decision("declined", "mean(x) OVER ()", "a Python UDF")),
            null);

    assertThat(report.toText())
        .containsPattern("declined +mean\\(x\\) OVER \\(\\)\\n +a Python UDF\\n");
  }
}
