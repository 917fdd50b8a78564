package io.coxswain.cli.status;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.Job;
import io.coxswain.model.status.JobState;
import io.coxswain.view.JobView;
import io.coxswain.view.SampleJobs;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Follows a stored progress through the view to its text, ten seconds after it was recorded. */
class ProgressFormatterTest {
  private static final Instant RECORDED = Instant.parse("2030-01-01T00:00:00Z");

  @ParameterizedTest(name = "{5}")
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          RUNNING    | 100 | null | 0 | 2     | step 40 of 100, 2.0 steps/s, 20s left
          RUNNING    | 100 | 1    | 3 | 2     | step 40 of 100, epoch 1 of 3, 2.0 steps/s, 2m left
          RUNNING    | 100 | 0    | 0 | 2     | step 40 of 100, epoch 0, 2.0 steps/s, 20s left in this epoch
          RUNNING    | 100 | 4    | 3 | 2     | step 40 of 100, epoch 4, 2.0 steps/s, 20s left in this epoch
          RUNNING    | 100 | null | 0 | 0.01  | step 40 of 100, 100.0 s/step, 1h39m left
          RUNNING    | 100 | null | 0 | 30    | step 40 of 100, 30.0 steps/s
          RUNNING    | 0   | null | 0 | 2     | step 40, 2.0 steps/s
          RUNNING    | 30  | null | 0 | 2     | step 40 of 30, 2.0 steps/s
          RUNNING    | 100 | null | 0 | 0     | step 40 of 100
          RESTARTING | 100 | null | 0 | 2     | step 40 of 100
          RUNNING    | 9000000000000000000 | 1 | 9 | 1 | step 40 of 9000000000000000000, epoch 1 of 9, 1.0 steps/s
          """)
  void onlyWhatIsKnownIsShown(
      JobState state, long total, String epoch, int lastEpoch, String rate, String text) {
    Job job =
        SampleJobs.withRecovery(
            state,
            "{'progress': {'step': 40, 'total': %d, 'epoch': %s, 'lastEpoch': %d, 'stepsPerSecond': %s, 'time': '%s'}}"
                .formatted(total, epoch, lastEpoch, rate, RECORDED));

    assertThat(
            ProgressFormatter.of(JobView.summary(job).path("progress"), RECORDED.plusSeconds(10)))
        .isEqualTo(text);
  }
}
