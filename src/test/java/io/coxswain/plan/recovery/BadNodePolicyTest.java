package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.PodStateBuilder;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.status.ReasonCode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadNodePolicyTest {
  private static final String PREFERRED =
      "/spec/affinity/nodeAffinity/preferredDuringSchedulingIgnoredDuringExecution";

  private static SampleJob independent() {
    return workers(2, "ExitCode").alone();
  }

  /** Runs a pod on a node, kills it there, and lets the retry delay pass. */
  private static JobScenario killOn(JobScenario scenario, String pod, String node) {
    return scenario.kubelet(pod, node, PodStateBuilder::running).exit(pod, 137).after("1m");
  }

  private static JobScenario failOn(
      JobScenario scenario, String pod, String node, ReasonCode code, String error) {
    return scenario
        .kubelet(pod, node, PodStateBuilder::running)
        .logError(pod, code, error)
        .exit(pod, 134)
        .after("1m");
  }

  @Test
  void theSecondFailureOnANodeAddsAPreferenceBesideTheUsersAffinity() {
    String own =
        "{'weight': 1, 'preference': {'matchExpressions': [{'key': 'gpu', 'operator': 'Exists'}]}}";
    JobScenario scenario =
        independent()
            .pod("Worker", PREFERRED.substring("/spec/".length()), "[" + own + "]")
            .submit();
    killOn(scenario, "worker-1", "a");
    assertThat(scenario.manifest("worker-1").at(PREFERRED)).hasSize(1);

    killOn(scenario, "worker-1", "a");

    assertThat(scenario.manifest("worker-1").at(PREFERRED))
        .containsExactly(
            SampleJob.json(own),
            SampleJob.json(
                "{'weight': 100, 'preference': {'matchFields': [{'key': 'metadata.name',"
                    + " 'operator': 'NotIn', 'values': ['a']}]}}"));
    assertThat(scenario.manifest("worker-1").toString()).doesNotContain("requiredDuring");
    assertThat(scenario.events()).containsOnlyOnce("NodeAvoided");
  }

  @Test
  void failuresOfDifferentReplicasOnOneNodeAddUp() {
    JobScenario scenario = killOn(killOn(independent().submit(), "worker-0", "a"), "worker-1", "a");

    assertThat(scenario.recovery().avoidedNodes()).containsExactly("a");
  }

  @ParameterizedTest
  @CsvSource({"2, true", "never, false"})
  void aDeviceFaultCountsAtOnce(String limit, boolean avoided) {
    JobScenario scenario = independent().setting("avoid-node-after", limit).submit();

    failOn(scenario, "worker-1", "a", ReasonCode.DEVICE_FAULT, "an uncorrectable ECC error");

    assertThat(scenario.recovery().avoidedNodes().contains("a")).isEqualTo(avoided);
  }

  @Test
  void anErrorThatFollowsTheReplicaClearsTheNodeThatItLeft() {
    JobScenario scenario = killOn(killOn(independent().submit(), "worker-1", "a"), "worker-1", "a");

    killOn(killOn(scenario, "worker-1", "b"), "worker-1", "b");

    assertThat(scenario.recovery().avoidedNodes()).isEmpty();
    assertThat(scenario.manifest("worker-1").path("spec").has("affinity")).isFalse();
  }

  @Test
  void aBugThatEveryReplicaHasBlamesNoNodeButKillsOnTwoNodesBlameBoth() {
    JobScenario buggy = independent().submit();
    JobScenario killed = independent().submit();

    for (int round = 0; round < 2; round++) {
      failOn(buggy, "worker-0", "a", ReasonCode.PYTHON_EXCEPTION, "KeyError at train.py:43");
      failOn(buggy, "worker-1", "b", ReasonCode.PYTHON_EXCEPTION, "KeyError at train.py:43");
      killOn(killOn(killed, "worker-0", "a"), "worker-1", "b");
    }

    assertThat(buggy.recovery().avoidedNodes()).isEmpty();
    assertThat(killed.recovery().avoidedNodes()).containsExactly("a", "b");
  }

  @Test
  void victimsPreemptionsAndStallsSayNothingAboutANode() {
    JobScenario scenario =
        independent().setting("avoid-node-after", "1").setting("stall-timeout", "10m").submit();

    failOn(scenario, "worker-1", "a", ReasonCode.PEER_LOST, "a lost connection");
    scenario.run("worker-1").kubelet("worker-1", pod -> pod.marked("PreemptionByScheduler"));
    scenario.after("1m").runAll().after("11m");

    assertThat(scenario.recovery().restarts()).isEqualTo(3);
    assertThat(scenario.recovery().badNodes()).isNull();
  }

  @Test
  void anErrorThatAllRanksHaveAtOnceBlamesNoNode() {
    JobScenario scenario =
        workers(2, "ExitCode")
            .setting("avoid-node-after", "1")
            .start()
            .unseen(all -> all.exit("worker-0", 137).exit("worker-1", 137));

    assertThat(scenario.recovery().retries()).isOne();
    assertThat(scenario.recovery().badNodes()).isNull();
  }

  @ParameterizedTest
  @CsvSource({"PYTHON_EXCEPTION, KeyError at train.py:43, 0", "PEER_LOST, a lost connection, 1"})
  void inPlaceAPeerThatIsReportedLaterWithTheSameErrorClearsTheNode(
      ReasonCode code, String errorOfPeer, int counted) {
    JobScenario scenario =
        workers(2, "OnFailure")
            .inPlace()
            .start()
            .logError("worker-1", ReasonCode.PYTHON_EXCEPTION, "KeyError at train.py:43")
            .logError("worker-0", code, errorOfPeer)
            .failInPlace("worker-1", 1)
            .kubelet("worker-0", pod -> pod.wrapperExits(1));

    assertThat(scenario.recovery().badNodesOrNone().failures()).hasSize(counted);
  }

  @Test
  void aFailureThatIsRefundedIsTakenBack() {
    JobScenario scenario =
        workers(2, "ExitCode")
            .setting("avoid-node-after", "1")
            .start()
            .spareNodes(3)
            .slowToStop("worker-0")
            .exit("worker-1", 137);
    assertThat(scenario.recovery().avoidedNodes()).containsExactly("node-worker-1");

    scenario.nodeDown("worker-0");

    assertThat(scenario.recovery().retries()).isZero();
    assertThat(scenario.recovery().badNodes()).isNull();
  }

  @Test
  void aKubeletsRestartsCountToo() {
    JobScenario scenario =
        workers(2, "OnFailure")
            .alone()
            .start()
            .kubelet("worker-1", pod -> pod.restartedInPlace(1))
            .kubelet("worker-1", pod -> pod.restartedInPlace(2));

    assertThat(scenario.recovery().avoidedNodes()).containsExactly("node-worker-1");
  }

  @Test
  void inPlaceOnlyThePodOnTheBadNodeIsReplaced() {
    JobScenario scenario = workers(2, "ExitCode").inPlace().start();

    for (int round = 0; round < 2; round++) {
      scenario.failInPlace("worker-1", 137).failInPlace("worker-0", 250).after("1s");
    }

    assertThat(List.of(scenario.created("worker-0"), scenario.created("worker-1")))
        .containsExactly(1L, 2L);
    assertThat(scenario.manifest("worker-1").at(PREFERRED).toString()).contains("node-worker-1");
  }

  @Test
  void theEvidenceIsBoundedAndKeepsTheNodesThatAreAvoided() {
    JobScenario scenario = independent().runPolicy("backoffLimit", 100).submit();
    failOn(scenario, "worker-0", "bad", ReasonCode.DEVICE_FAULT, "a fallen GPU");

    for (int index = 0; index < 70; index++) {
      killOn(scenario, "worker-1", "node-" + index).after("10m");
    }

    assertThat(scenario.recovery().badNodes().failures()).hasSize(64);
    assertThat(scenario.recovery().avoidedNodes()).containsExactly("bad");
  }
}
