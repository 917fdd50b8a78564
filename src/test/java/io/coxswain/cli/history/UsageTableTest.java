package io.coxswain.cli.history;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class UsageTableTest {
  private static final JsonNode REPORT =
      SampleJob.json(
          """
          {'from': 'then', 'to': 'now', 'groupBy': 'node', 'gaps': [{'from': 'dusk', 'to': 'dawn'}],
           'items': [{'key': null, 'jobs': 2, 'acceleratorHours': {'total': 8, 'training': 7.5, 'stalled': 0.5}, 'podHours': {'total': 1}}],
           'total': {'jobs': 2, 'acceleratorHours': {'total': 8, 'training': 7.5, 'stalled': 0.5}, 'podHours': {'total': 1}}}\
          """);

  @Test
  void showsAcceleratorHoursAndSaysWhatMayBeMissing() {
    assertThat(UsageTable.of(REPORT, false))
        .containsExactly(
            "Accelerator hours from then to now",
            "",
            "NODE     JOBS   TOTAL   STARTING   TRAINING   STALLED   RECOVERING",
            "(none)   2      8.00    0.00       7.50       0.50      0.00",
            "(all)    2      8.00    0.00       7.50       0.50      0.00",
            "Jobs may be missing from dusk to dawn, when nothing was recorded.");
  }

  @Test
  void showsPodHoursOnRequest() {
    assertThat(UsageTable.of(REPORT, true))
        .startsWith("Pod hours from then to now")
        .anyMatch(line -> line.matches("\\(all\\) +2 +1.00 .*"));
  }
}
