package io.coxswain.model;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetentionPolicyTest {
  private static final RetentionPolicy RULES =
      new RetentionPolicy(
          CleanPodPolicy.NONE,
          Duration.ofSeconds(10),
          Duration.ofSeconds(20),
          Duration.ofSeconds(100),
          5);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0 | null | 10  | true
          1 | null | 20  | true
          0 | 0    | 0   | false
          0 | 50   | 50  | false
          1 | 500  | 100 | false
          """)
  void aJobsOwnTtlWinsUpToTheLongest(int code, String ttl, int seconds, boolean counted) {
    Job job =
        workers(1, "Never")
            .runPolicy("ttlSecondsAfterFinished", ttl)
            .start()
            .exit("worker-0", code)
            .edit(edited -> edited.runPolicy("suspend", true))
            .job();

    assertThat(RULES.expiryOf(job)).contains(JobScenario.START.plusSeconds(seconds));
    assertThat(RULES.counts(job)).isEqualTo(counted);
  }

  @Test
  void nothingExpiresAsShippedWhileItRunsOrIfItIsManagedElsewhere() {
    JobScenario scenario = workers(1, "Never").start();
    assertThat(RULES.expiryOf(scenario.job())).isEmpty();
    assertThat(RetentionPolicy.KEEP_ALL.expiryOf(scenario.exit("worker-0", 0).job())).isEmpty();

    scenario.edit(job -> job.runPolicy("managedBy", "'kueue.x-k8s.io/multikueue'"));
    assertThat(RULES.expiryOf(scenario.job())).isEmpty();
    assertThat(RULES.counts(scenario.job())).isFalse();
  }

  @Test
  void aJobThatKubeflowLeftWithNoCompletionTimeExpiresByItsCondition() {
    Job job =
        workers(1, "Never")
            .set(
                "/status/conditions",
                """
                [{'type': 'Failed', 'status': 'True', 'lastTransitionTime': '2026-01-01T00:00:00Z'},
                 {'type': 'Restarting', 'status': 'True'}]
                """)
            .read();

    assertThat(RULES.expiryOf(job)).contains(JobScenario.START.plusSeconds(20));
  }
}
