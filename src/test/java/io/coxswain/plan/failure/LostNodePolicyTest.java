package io.coxswain.plan.failure;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.status.JobState;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LostNodePolicyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          5m | []                                                                    | 300
          4s | []                                                                    | 4
          1m | [{'key': 'node.kubernetes.io/unreachable', 'tolerationSeconds': 600}] | 600
          1m | [{'key': 'node.kubernetes.io/not-ready', 'tolerationSeconds': 10}]    | 60
          1m | [{'key': 'gpu', 'operator': 'Exists'}]                                | 60
          1m | [{'operator': 'Exists', 'effect': 'NoSchedule'}]                      | 60
          """)
  void aPodIsForcedOutAfterTheTimeoutOrItsOwnLongerToleration(
      String timeout, String tolerations, int seconds) {
    JobScenario scenario =
        workers(2, "Never")
            .setting("lost-node-timeout", timeout)
            .pod("Worker", "tolerations", tolerations)
            .start();

    scenario.nodeDown("worker-1").after((seconds - 1) + "s");
    assertThat(scenario.created("worker-1")).isEqualTo(1);
    assertThat(scenario.cause())
        .contains("node-worker-1", "by force at " + JobScenario.START.plusSeconds(seconds));

    assertThat(scenario.after("1s").created("worker-1")).isEqualTo(2);
    assertThat(scenario.recovery().retries()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {"never | []", "1m | [{'operator': 'Exists'}]"})
  void aJobMayWaitWithoutLimit(String timeout, String tolerations) {
    JobScenario scenario =
        workers(1, "Never")
            .setting("lost-node-timeout", timeout)
            .pod("Worker", "tolerations", tolerations)
            .start();

    assertThat(scenario.nodeDown("worker-0").after("999d").cause()).contains("without limit");
  }

  @Test
  void aNodeThatComesBackKeepsItsPod() {
    JobScenario scenario =
        workers(2, "Never").start().nodeDown("worker-1").after("4m").nodeUp("worker-1");

    assertThat(scenario.after("1h").created("worker-1")).isEqualTo(1);
    assertThat(scenario.cause()).isEqualTo("2 of 2 replicas running");
  }

  @Test
  void aNodeThatDoesNotExistIsTimedFromWhenItWasFirstMissed() {
    JobScenario scenario =
        workers(2, "Never")
            .setting("lost-node-timeout", "5m")
            .start()
            .after("1h")
            .nodeMissing("worker-1");

    assertThat(scenario.after("299s").settle().created("worker-1")).isEqualTo(1);
    assertThat(scenario.after("1s").created("worker-1")).isEqualTo(2);
    assertThat(scenario.recovery().missingNodes()).isEmpty();
  }

  @Test
  void aPodThatKubernetesEvictsFromALostNodeIsStillForcedOut() {
    JobScenario scenario =
        workers(2, "Never")
            .setting("lost-node-timeout", "5m")
            .start()
            .nodeDown("worker-1")
            .after("10s")
            .evict("worker-1");

    assertThat(scenario.after("289s").created("worker-1")).isEqualTo(1);
    assertThat(scenario.after("1s").created("worker-1")).isEqualTo(2);
    assertThat(scenario.recovery().restarts()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource({"2, 2", "3, 1", "4, 2"})
  void nothingIsForcedWhileMostOfThreeOrMoreNodesAreDown(int nodes, int pods) {
    JobScenario scenario =
        workers(nodes, "Never")
            .setting("lost-node-timeout", "5m")
            .start()
            .nodeDown("worker-0")
            .nodeDown("worker-1");

    assertThat(scenario.after("1h").created("worker-0")).isEqualTo(pods);
    assertThat(scenario.cause().contains("partition")).isEqualTo(pods == 1);
  }

  @Test
  void aNodeLostAfterItsPodEndedChangesNothing() {
    JobScenario scenario =
        workers(1, "Never")
            .start()
            .unseen(it -> it.exit("worker-0", 0).after("1s").nodeDown("worker-0").after("1h"));

    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void underOnDisruptionFailAPodThatNeverStartedIsStillLostWithItsNode() {
    JobScenario scenario =
        workers(1, "Never")
            .setting("lost-node-timeout", "5m")
            .setting("on-disruption", "fail")
            .submit()
            .kubelet("worker-0", pod -> pod);

    assertThat(scenario.nodeDown("worker-0").after("5m").state()).isEqualTo(JobState.FAILED);
  }

  @Test
  void aPodThatHasStoppedButNotGoneIsForcedOffANodeThatDoesNotExist() {
    JobScenario scenario =
        workers(2, "Never")
            .setting("lost-node-timeout", "5m")
            .start()
            .evict("worker-1")
            .exit("worker-1", 143)
            .nodeMissing("worker-1");

    assertThat(scenario.after("299s").created("worker-1")).isEqualTo(1);
    assertThat(scenario.after("1s").created("worker-1")).isEqualTo(2);
  }
}
