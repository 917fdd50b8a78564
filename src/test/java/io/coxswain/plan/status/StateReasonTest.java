package io.coxswain.plan.status;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateReasonTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ImagePullBackOff           | Back-off pulling image
          InvalidImageName           | invalid reference format
          CreateContainerConfigError | secret "token" not found
          """)
  void aWaitingPodIsNamedWithItsReasonAndRelayedOnce(String reason, String message) {
    JobScenario scenario =
        workers(2, "Never").submit().kubelet("worker-1", pod -> pod.waiting(reason, message));

    scenario.run("worker-0");

    assertThat(scenario.cause()).contains("j-worker-1", reason, message);
    assertThat(scenario.events()).containsExactly(reason);
  }

  @Test
  void anUnschedulablePodIsExplainedInTheSchedulersWords() {
    JobScenario scenario =
        workers(1, "Never")
            .submit()
            .kubelet("worker-0", pod -> pod.unschedulable("0/3 nodes are available"));

    assertThat(scenario.cause())
        .isEqualTo("Pod j-worker-0 is waiting: Unschedulable: 0/3 nodes are available");
  }

  @Test
  void aPullThatAlternatesWithItsBackOffCausesNoWrites() {
    JobScenario scenario = workers(1, "Never").submit();
    Runnable turn =
        () ->
            scenario
                .kubelet("worker-0", pod -> pod.waiting("ErrImagePull", "not found"))
                .kubelet("worker-0", pod -> pod.waiting("ImagePullBackOff", "Back-off: not found"));
    turn.run();
    int writes = scenario.writes();

    turn.run();

    assertThat(scenario.writes()).isEqualTo(writes);
  }

  @Test
  void aCrashLoopIsExplainedByTheCrash() {
    JobScenario scenario =
        workers(1, "OnFailure").submit().kubelet("worker-0", pod -> pod.initCrashLoops("fetch", 3));

    assertThat(scenario.cause())
        .contains("CrashLoopBackOff: container fetch had exit code 1 (Error). Last restart: ")
        .doesNotContain("no data");
  }

  @Test
  void aJobThatWaitsForNothingReportsItsProgress() {
    JobScenario scenario = workers(3, "Never").submit();
    assertThat(scenario.cause())
        .isEqualTo("0 of 3 replicas running; pod j-worker-0 is not scheduled yet");

    scenario.run("worker-0").exit("worker-1", 0).kubelet("worker-2", pod -> pod.initRuns("fetch"));
    assertThat(scenario.cause())
        .startsWith(
            "1 of 3 replicas running, 1 succeeded; pod j-worker-2 is waiting for init container"
                + " fetch");
  }

  @Test
  void aRestartGivesItsCauseAndWhatHoldsItUp() {
    JobScenario scenario = workers(1, "ExitCode").start().exit("worker-0", 137);

    assertThat(scenario.kubelet("worker-0", pod -> pod.unschedulable("no GPU")).cause())
        .containsSubsequence("exit code 137", "no GPU");
  }

  @Test
  void aMessageIsOneBoundedLine() {
    JobScenario scenario =
        workers(1, "Never")
            .start()
            .kubelet("worker-0", pod -> pod.exit(1, "Error", "a\n".repeat(9999)));

    assertThat(scenario.cause()).hasLineCount(1).hasSizeLessThanOrEqualTo(4096);
  }
}
