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
    JobScenario scene =
        workers(1, "Never").start().nodeDown("worker-0").after("5m").evict("worker-0");

    assertThat(scene.after("30d").created("worker-0")).isEqualTo(1);
    assertThat(scene.cause()).contains(RELEASE);
    assertThat(scene.ledger().awaitedNodes()).containsExactly("node-worker-0");

    assertThat(scene.nodeOutOfService("worker-0").created("worker-0")).isEqualTo(2);
    assertThat(scene.ledger().awaitedNodes()).isEmpty();
    assertThat(scene.ledger().retries()).isZero();
  }

  @Test
  void aWorkerBesideParameterServersIsWaitedForWhileAnotherIsReplaced() {
    JobScenario scene =
        workers(3, "ExitCode").roles("PS=1").start().nodeDown("worker-0").evict("worker-0");

    scene.after("1h").exit("worker-1", 137);

    assertThat(scene.created("worker-0")).isEqualTo(1);
    assertThat(scene.created("worker-1")).isEqualTo(2);
    assertThat(scene.cause()).contains(RELEASE);
  }

  @Test
  void aDeletedNodeReleasesItsPodAtOnce() {
    JobScenario scene =
        workers(2, "Never").pod("Worker", "tolerations", "[{'operator': 'Exists'}]").start();

    assertThat(scene.nodeDeleted("worker-0").created("worker-0")).isEqualTo(2);
  }

  @Test
  void theTaintAloneForcesNothingOffANodeThatIsReady() {
    JobScenario scene = workers(1, "Never").start().nodeOutOfService("worker-0").evict("worker-0");

    assertThat(scene.after("1h").created("worker-0")).isEqualTo(1);
  }

  @Test
  void aNodeThatWasNeverSeenGetsAMinuteToAppear() {
    JobScenario scene = workers(1, "Never").start().nodeMissing("worker-0");

    assertThat(scene.after("59s").created("worker-0")).isEqualTo(1);
    assertThat(scene.after("1s").created("worker-0")).isEqualTo(2);
  }

  @Test
  void aMemberOfAGangIsForcedFiveMinutesAfterItsPeersHaveStopped() {
    JobScenario scene = workers(2, "Never").start().slowToStop("worker-1").nodeDown("worker-0");

    assertThat(scene.after("299s").ledger().attempt().number()).isZero();
    assertThat(scene.after("1s").ledger().attempt().number()).isEqualTo(1);
    assertThat(scene.after("1h").cause()).contains("5m after its peers have stopped");

    assertThat(scene.gone("worker-1").after("299s").created("worker-0")).isEqualTo(1);
    assertThat(scene.after("1s").created("worker-0")).isEqualTo(2);
    assertThat(scene.ledger().peersStoppedAt()).isNull();
  }

  @Test
  void aGangWhosePeersWentBeforeTheNodeWasReportedIsForcedToo() {
    JobScenario scene = workers(2, "OnFailure").start().slowToStop("worker-0").exit("worker-1", 1);

    scene.after("50s").nodeDown("worker-0").after("5m");

    assertThat(scene.created("worker-0")).isEqualTo(2);
  }

  @Test
  void aGangThatIsCutOffAsAWholeMayStillBeTraining() {
    JobScenario scene = tfJob().roles("Evaluator=1 Worker=2").start();

    scene.spareNodes(4).unseen(it -> it.nodeDown("worker-0").nodeDown("worker-1"));
    scene.after("1h").edit(job -> job.role("Worker", "replicas", 3)).after("30d");

    assertThat(scene.created("worker-0")).isEqualTo(1);
    assertThat(scene.cause()).contains(RELEASE).doesNotContain("partition");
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
    JobScenario scene = workers(1, "Never").start().evict("worker-0").exit("worker-0", 143);

    assertThat(scene.nodeDown("worker-0").created("worker-0")).isEqualTo(2);
  }

  @Test
  void anExitWith0AfterTheNodeStoppedBeingReadyIsNoSuccess() {
    JobScenario scene =
        workers(1, "Never").start().nodeDown("worker-0").after("2s").exit("worker-0", 0);

    assertThat(scene.state()).isEqualTo(JobState.RESTARTING);
    assertThat(scene.ledger().retries()).isZero();
  }

  @Test
  void aPodPastItsGracePeriodOnADeadNodeIsNotActive() {
    JobScenario scene =
        workers(1, "Never")
            .start()
            .nodeDown("worker-0")
            .edit(job -> job.runPolicy("suspend", true));

    assertThat(scene.after("29s").counts("Worker")).isEqualTo("1/0/0");
    assertThat(scene.after("1s").counts("Worker")).isEqualTo("0/0/0");
  }
}
