package io.coxswain.plan.lifecycle;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.PENDING;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.status.JobState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlinePolicyTest {

  @Test
  void theDeadlineWakesAQuietJobAndCountsTimeSpentPending() {
    JobScenario scenario = workers(1, "Never").runPolicy("activeDeadlineSeconds", 60).submit();

    assertThat(scenario.after("30s").runAll().after("29s").state()).isEqualTo(RUNNING);
    assertThat(scenario.after("1s").state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("activeDeadlineSeconds: 60");
    assertThat(scenario.pods()).containsExactly("worker-0");
  }

  @ParameterizedTest
  @CsvSource({"60s, SUCCEEDED", "61s, FAILED"})
  void aSuccessSeenLateCountsIfItCameInTime(String at, JobState outcome) {
    JobScenario scenario = workers(1, "Never").runPolicy("activeDeadlineSeconds", 60).start();

    assertThat(scenario.unseen(it -> it.after(at).exit("worker-0", 0).after("1h")).state())
        .isEqualTo(outcome);
  }

  @Test
  void theLongestDeadlineDoesNotOverflow() {
    JobScenario scenario =
        workers(1, "Never").runPolicy("activeDeadlineSeconds", Long.MAX_VALUE).start();

    assertThat(scenario.after("999d").settle().state()).isEqualTo(RUNNING);
  }

  @Test
  void aJobThatCannotStartFailsWithTheCauseAndGivesUpItsPods() {
    JobScenario scenario =
        withStartTimeout()
            .submit()
            .run("worker-0")
            .kubelet("worker-1", pod -> pod.waiting("ErrImagePull", "no such image"));

    assertThat(scenario.after("299s").state()).isEqualTo(RUNNING);
    assertThat(scenario.after("1s").state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("1 replica did not start", "j-worker-1", "no such image");
    assertThat(scenario.pods()).isEmpty();
  }

  @Test
  void theStartTimeoutStopsApplyingOnceEachReplicaHasRun() {
    JobScenario scenario =
        withStartTimeout()
            .alone()
            .start()
            .exit("worker-1", 137)
            .edit(job -> job.role("Worker", "replicas", 3));

    assertThat(scenario.after("1h").settle().state()).isEqualTo(RESTARTING);
  }

  @Test
  void eachAttemptOfAGangHasItsOwnStartTimeout() {
    JobScenario scenario = withStartTimeout().gang().start().after("1h").exit("worker-1", 137);

    assertThat(scenario.after("299s").state()).isEqualTo(RESTARTING);
    assertThat(scenario.after("1s").state()).isEqualTo(FAILED);
  }

  @Test
  void noClockRunsInAQueue() {
    JobScenario scenario =
        withStartTimeout()
            .runPolicy("activeDeadlineSeconds", 600)
            .gangScheduler("volcano")
            .submit();

    assertThat(scenario.after("1d").groupPhase("Inqueue").after("299s").state()).isEqualTo(PENDING);
    assertThat(scenario.after("1s").state()).isEqualTo(FAILED);
  }

  private static SampleJob withStartTimeout() {
    return workers(2, "ExitCode").setting("start-timeout", "5m");
  }
}
