package io.coxswain.plan;

import static io.coxswain.fixture.Sample.workers;
import static io.coxswain.job.State.FAILED;
import static io.coxswain.job.State.PENDING;
import static io.coxswain.job.State.RESTARTING;
import static io.coxswain.job.State.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.Sample;
import io.coxswain.fixture.Scene;
import io.coxswain.job.State;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeadlinesTest {

  @Test
  void theDeadlineWakesAQuietJobAndCountsTimeSpentPending() {
    Scene scene = workers(1, "Never").runPolicy("activeDeadlineSeconds", 60).submit();

    assertThat(scene.after("30s").runAll().after("29s").state()).isEqualTo(RUNNING);
    assertThat(scene.after("1s").state()).isEqualTo(FAILED);
    assertThat(scene.cause()).contains("activeDeadlineSeconds: 60");
    assertThat(scene.pods()).containsExactly("worker-0");
  }

  @ParameterizedTest
  @CsvSource({"60s, SUCCEEDED", "61s, FAILED"})
  void aSuccessSeenLateCountsIfItCameInTime(String at, State outcome) {
    Scene scene = workers(1, "Never").runPolicy("activeDeadlineSeconds", 60).start();

    assertThat(scene.unseen(it -> it.after(at).exit("worker-0", 0).after("1h")).state())
        .isEqualTo(outcome);
  }

  @Test
  void theLongestDeadlineDoesNotOverflow() {
    Scene scene = workers(1, "Never").runPolicy("activeDeadlineSeconds", Long.MAX_VALUE).start();

    assertThat(scene.after("999d").settle().state()).isEqualTo(RUNNING);
  }

  @Test
  void aJobThatCannotStartFailsWithTheCauseAndGivesUpItsPods() {
    Scene scene =
        impatient()
            .submit()
            .run("worker-0")
            .kubelet("worker-1", pod -> pod.waiting("ErrImagePull", "no such image"));

    assertThat(scene.after("299s").state()).isEqualTo(RUNNING);
    assertThat(scene.after("1s").state()).isEqualTo(FAILED);
    assertThat(scene.cause()).contains("1 replica did not start", "j-worker-1", "no such image");
    assertThat(scene.pods()).isEmpty();
  }

  @Test
  void theStartTimeoutIsDisarmedOnceEachReplicaHasRun() {
    Scene scene =
        impatient()
            .alone()
            .start()
            .exit("worker-1", 137)
            .edit(job -> job.role("Worker", "replicas", 3));

    assertThat(scene.after("1h").settle().state()).isEqualTo(RESTARTING);
  }

  @Test
  void eachAttemptOfAGangHasItsOwnStartTimeout() {
    Scene scene = impatient().gang().start().after("1h").exit("worker-1", 137);

    assertThat(scene.after("299s").state()).isEqualTo(RESTARTING);
    assertThat(scene.after("1s").state()).isEqualTo(FAILED);
  }

  @Test
  void noClockRunsInAQueue() {
    Scene scene =
        impatient().runPolicy("activeDeadlineSeconds", 600).gangScheduler("volcano").submit();

    assertThat(scene.after("1d").groupPhase("Inqueue").after("299s").state()).isEqualTo(PENDING);
    assertThat(scene.after("1s").state()).isEqualTo(FAILED);
  }

  private static Sample impatient() {
    return workers(2, "ExitCode").setting("start-timeout", "5m");
  }
}
