package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.status.JobState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BackoffLimitPolicyTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 3})
  void theLimitAllowsThatManyReplacements(int limit) {
    JobScenario scenario = workers(1, "ExitCode").runPolicy("backoffLimit", limit).start();

    for (int i = 0; i <= limit; i++) {
      scenario.exit("worker-0", 137).after("1m");
    }

    assertThat(scenario.created("worker-0")).isEqualTo(limit + 1);
    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("backoffLimit " + limit, "exit code 137");
  }

  @ParameterizedTest
  @CsvSource({"3, RESTARTING", "2, FAILED"})
  void failuresSeenTogetherEachCost(int limit, JobState state) {
    JobScenario scenario = workers(3, "ExitCode").alone().runPolicy("backoffLimit", limit).start();

    scenario.unseen(it -> it.pods().forEach(pod -> it.exit(pod, 137)));

    assertThat(scenario.state()).isEqualTo(state);
  }

  @Test
  void aFailureIsChargedOnceHoweverLongItsPodStays() {
    JobScenario scenario =
        workers(1, "ExitCode").start().slowToStop("worker-0").exit("worker-0", 137);

    assertThat(scenario.after("1h").settle().gone("worker-0").recovery().retries()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          OnFailure | 0 | 1 | FAILED
          OnFailure | 1 | 1 | FAILED
          OnFailure | 3 | 2 | RUNNING
          Always    | 3 | 3 | FAILED
          Never     | 1 | 5 | RUNNING
          """)
  void restartsInPlaceCountAsKubeflowCountsThem(
      String policy, int limit, int restarts, JobState state) {
    JobScenario scenario = workers(1, policy).runPolicy("backoffLimit", limit).start();

    assertThat(scenario.kubelet("worker-0", pod -> pod.restartedInPlace(restarts)).state())
        .isEqualTo(state);
  }

  @Test
  void anInitContainerThatCrashesAgainAndAgainSpendsTheLimit() {
    JobScenario scenario = workers(1, "OnFailure").runPolicy("backoffLimit", 2).submit();

    scenario.kubelet("worker-0", pod -> pod.initCrashLoops("fetch", 2));

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause())
        .contains("container fetch had exit code 1")
        .doesNotContain("no data");
  }

  @Test
  void restartsInPlaceOutliveTheirPodAndAreCountedApartFromReplacements() {
    JobScenario scenario = workers(1, "OnFailure").runPolicy("backoffLimit", 3).start();

    scenario.kubelet("worker-0", pod -> pod.restartedInPlace(2)).exit("worker-0", 1).runAll();
    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.recovery().restarts()).isEqualTo(3);

    assertThat(scenario.kubelet("worker-0", pod -> pod.restartedInPlace(1)).state())
        .isEqualTo(FAILED);
  }
}
