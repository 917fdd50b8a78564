package io.coxswain.plan.failure;

import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.status.JobState;
import org.junit.jupiter.api.Test;

/** {@code lost-node-timeout: auto}, which must never let two processes of one replica train. */
class AutomaticLostNodesTest {
  private static final String RELEASE =
      "kubectl taint node node-worker-0 node.kubernetes.io/out-of-service=nodeshutdown:NoSchedule";

  @Test
  void aPodThatNeedsNoPeerIsNotReplacedUntilItsNodeIsOutOfService() {
    JobScenario scenario =
        workers(1, "Never").start().nodeDown("worker-0").after("5m").evict("worker-0");

    assertThat(scenario.after("30d").created("worker-0")).isEqualTo(1);
    assertThat(scenario.cause()).contains(RELEASE);
    assertThat(scenario.recovery().awaitedNodes()).containsExactly("node-worker-0");

    assertThat(scenario.nodeOutOfService("worker-0").created("worker-0")).isEqualTo(2);
    assertThat(scenario.recovery().awaitedNodes()).isEmpty();
    assertThat(scenario.recovery().retries()).isZero();
  }

  @Test
  void aWorkerBesideParameterServersIsWaitedForWhileAnotherIsReplaced() {
    JobScenario scenario =
        workers(3, "ExitCode").roles("PS=1").start().nodeDown("worker-0").evict("worker-0");

    scenario.after("1h").exit("worker-1", 137);

    assertThat(scenario.created("worker-0")).isEqualTo(1);
    assertThat(scenario.created("worker-1")).isEqualTo(2);
    assertThat(scenario.cause()).contains(RELEASE);
  }

  @Test
  void aDeletedNodeReleasesItsPodAtOnce() {
    JobScenario scenario =
        workers(2, "Never").pod("Worker", "tolerations", "[{'operator': 'Exists'}]").start();

    assertThat(scenario.nodeDeleted("worker-0").created("worker-0")).isEqualTo(2);
  }

  @Test
  void theTaintAloneForcesNothingOffANodeThatIsReady() {
    JobScenario scenario =
        workers(1, "Never").start().nodeOutOfService("worker-0").evict("worker-0");

    assertThat(scenario.after("1h").created("worker-0")).isEqualTo(1);
  }

  @Test
  void aNodeThatWasNeverSeenGetsAMinuteToAppear() {
    JobScenario scenario = workers(1, "Never").start().nodeMissing("worker-0");

    assertThat(scenario.after("59s").created("worker-0")).isEqualTo(1);
    assertThat(scenario.after("1s").created("worker-0")).isEqualTo(2);
  }

  @Test
  void aMemberOfAGangIsForcedFiveMinutesAfterItsPeersHaveStopped() {
    JobScenario scenario = workers(2, "Never").start().slowToStop("worker-1").nodeDown("worker-0");

    assertThat(scenario.after("299s").recovery().attempt().number()).isZero();
    assertThat(scenario.after("1s").recovery().attempt().number()).isEqualTo(1);
    assertThat(scenario.after("1h").cause()).contains("5m after its peers have stopped");

    assertThat(scenario.gone("worker-1").after("299s").created("worker-0")).isEqualTo(1);
    assertThat(scenario.after("1s").created("worker-0")).isEqualTo(2);
    assertThat(scenario.recovery().peersStoppedAt()).isNull();
  }

  @Test
  void aGangWhosePeersWentBeforeTheNodeWasReportedIsForcedToo() {
    JobScenario scenario =
        workers(2, "OnFailure").start().slowToStop("worker-0").exit("worker-1", 1);

    scenario.after("50s").nodeDown("worker-0").after("5m");

    assertThat(scenario.created("worker-0")).isEqualTo(2);
  }

  @Test
  void aGangThatIsCutOffAsAWholeMayStillBeTraining() {
    JobScenario scenario = tfJob().roles("Evaluator=1 Worker=2").start();

    scenario.spareNodes(4).unseen(it -> it.nodeDown("worker-0").nodeDown("worker-1"));
    scenario.after("1h").edit(job -> job.role("Worker", "replicas", 3)).after("30d");

    assertThat(scenario.created("worker-0")).isEqualTo(1);
    assertThat(scenario.cause()).contains(RELEASE).doesNotContain("partition");
  }

  @Test
  void aLongerTolerationAndAPartitionHoldAGangBackToo() {
    JobScenario tolerant =
        workers(2, "OnFailure")
            .pod(
                "Worker",
                "tolerations",
                "[{'key': 'node.kubernetes.io/unreachable', 'tolerationSeconds': 900}]")
            .start()
            .nodeDown("worker-0")
            .exit("worker-1", 1);
    JobScenario divided =
        workers(3, "OnFailure")
            .start()
            .nodeDown("worker-0")
            .nodeDown("worker-1")
            .exit("worker-2", 1);

    assertThat(tolerant.after("899s").created("worker-0")).isEqualTo(1);
    assertThat(tolerant.after("1s").created("worker-0")).isEqualTo(2);
    assertThat(divided.after("30d").created("worker-0")).isEqualTo(1);
    assertThat(divided.cause()).contains("partition", RELEASE);
  }

  @Test
  void aPodThatIsKnownToHaveStoppedIsForcedAtOnce() {
    JobScenario scenario = workers(1, "Never").start().evict("worker-0").exit("worker-0", 143);

    assertThat(scenario.nodeDown("worker-0").created("worker-0")).isEqualTo(2);
  }

  @Test
  void anExitWith0AfterTheNodeStoppedBeingReadyIsNoSuccess() {
    JobScenario scenario =
        workers(1, "Never").start().nodeDown("worker-0").after("2s").exit("worker-0", 0);

    assertThat(scenario.state()).isEqualTo(JobState.RESTARTING);
    assertThat(scenario.recovery().retries()).isZero();
  }

  @Test
  void aPodPastItsGracePeriodOnADeadNodeIsNotActive() {
    JobScenario scenario =
        workers(1, "Never")
            .start()
            .nodeDown("worker-0")
            .edit(job -> job.runPolicy("suspend", true));

    assertThat(scenario.after("29s").counts("Worker")).isEqualTo("1/0/0");
    assertThat(scenario.after("1s").counts("Worker")).isEqualTo("0/0/0");
  }
}
