package io.coxswain.plan.failure;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.RUNNING;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static io.coxswain.model.status.ReasonCode.COLLECTIVE_TIMEOUT;
import static io.coxswain.model.status.ReasonCode.PEER_LOST;
import static io.coxswain.model.status.ReasonCode.PYTHON_EXCEPTION;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiagnosisWaitTest {
  private static final String KEY_ERROR = "KeyError at train.py:43";
  private static final String LOST = "lost its connection to a peer";

  @Test
  void theErrorInTheLogIsTheCause() {
    JobScenario scenario = crash(workers(1, "Never").start(), "worker-0");

    assertThat(scenario.cause())
        .isEqualTo(
            "Pod j-worker-0 on node node-worker-0 failed: KeyError at train.py:43 (exit code 1)");
  }

  @Test
  void whatKubernetesKnowsOutranksTheLog() {
    JobScenario scenario =
        workers(1, "Never")
            .start()
            .logError("worker-0", PEER_LOST, LOST)
            .kubelet("worker-0", pod -> pod.exit(1, "OOMKilled", ""));

    assertThat(scenario.reason()).isEqualTo(ReasonCode.OUT_OF_MEMORY);
  }

  @ParameterizedTest
  @CsvSource({"gang, OnFailure", "gang, Never", "replica, Never"})
  void aVictimThatEndedFirstDoesNotHideItsCulprit(String recovery, String policy) {
    JobScenario scenario = workers(2, policy).setting("recovery", recovery).start();
    int writes = scenario.writes();

    losePeer(scenario, "worker-0").after("9s");
    assertThat(scenario.writes()).isEqualTo(writes);
    crash(scenario, "worker-1");

    assertThat(scenario.cause())
        .startsWith("Pod j-worker-1 ")
        .contains(KEY_ERROR)
        .doesNotContain("j-worker-0");
  }

  @Test
  void theCulpritsExitCodeDecidesAndNotTheVictims() {
    JobScenario scenario =
        losePeer(workers(2, "ExitCode").start(), "worker-0").after("1s").exit("worker-1", 137);

    assertThat(scenario.state()).isEqualTo(RESTARTING);
    assertThat(scenario.reason()).isEqualTo(ReasonCode.KILLED_BY_SIGNAL);
  }

  @Test
  void aCulpritThatShowsDuringTheHoldReplacesTheVictim() {
    JobScenario scenario = losePeer(workers(2, "Never").start(), "worker-0").after("30s");
    assertThat(scenario.reason()).isEqualTo(ReasonCode.FAILURE_HELD);

    crash(scenario, "worker-1");

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.lastStoredPlan().podAtFault()).isEqualTo("j-worker-1");
  }

  @Test
  void ifAllThatFailedAreVictimsTheOthersAreNamed() {
    JobScenario scenario = workers(3, "OnFailure").start();
    for (String pod : List.of("worker-0", "worker-2")) {
      scenario.logError(pod, COLLECTIVE_TIMEOUT, "a collective timed out").exit(pod, 1);
    }

    assertThat(scenario.after("9s").state()).isEqualTo(RUNNING);
    assertThat(scenario.after("1s").cause())
        .contains("a collective timed out", "more likely in j-worker-1, which did not fail");
    assertThat(scenario.reason()).isEqualTo(COLLECTIVE_TIMEOUT);
  }

  @Test
  void victimsDoNotWaitOnceEveryPeerHasEnded() {
    assertThat(losePeer(losePeer(workers(2, "OnFailure").start(), "worker-0"), "worker-1").state())
        .isEqualTo(RESTARTING);
  }

  @Test
  void aDisruptionOfTheGangWaitsForNoLog() {
    JobScenario scenario =
        workers(2, "Never").start().logSlow("worker-0").exit("worker-0", 1).evict("worker-1");

    assertThat(scenario.reason()).isEqualTo(ReasonCode.EVICTED);
  }

  @Test
  void aCulpritIsFoundBehindAnyNumberOfVictims() {
    JobScenario scenario = workers(300, "OnFailure").start();

    scenario.unseen(each -> crash(loseAllBut(each, "worker-290").after("1s"), "worker-290"));

    assertThat(scenario.cause()).startsWith("Pod j-worker-290 ").contains(KEY_ERROR);
  }

  @Test
  void aCulpritThatFailedFirstSparesTheReadsOfAWideGang() {
    JobScenario scenario = workers(300, "OnFailure").start();

    scenario.unseen(each -> loseAllBut(crash(each, "worker-290").after("1s"), "worker-290"));

    assertThat(scenario.cause()).startsWith("Pod j-worker-290 ");
    assertThat(scenario.logReads()).isLessThan(50);
  }

  @Test
  void aWideJobSucceedsThoughAllItsOtherRanksLoseTheOneThatFinished() {
    JobScenario gang =
        workers(100, "OnFailure")
            .start()
            .unseen(each -> loseAllBut(each.exit("worker-0", 0), "worker-0"));
    JobScenario alone = workers(20, "OnFailure").alone().start().exit("worker-0", 0);
    for (String pod : alone.pods().subList(1, 20)) {
      alone
          .after("5s")
          .logError(pod, PEER_LOST, LOST)
          .kubelet(pod, status -> status.restartedInPlace(1));
    }

    assertThat(List.of(gang.state(), alone.state())).containsOnly(SUCCEEDED);
  }

  @ParameterizedTest
  @CsvSource({"1s, FAILED", "5m, SUCCEEDED"})
  void aCollectiveThatWasStuckBeforeTheSuccessIsNotForgiven(String delay, JobState state) {
    JobScenario scenario = workers(2, "Never").start().exit("worker-0", 0).after(delay);

    scenario.logError("worker-1", COLLECTIVE_TIMEOUT, "timed out").exit("worker-1", 1);

    assertThat(scenario.state()).isEqualTo(state);
  }

  @Test
  void peersThatHangAfterACrashDoNotTurnItIntoAStall() {
    JobScenario scenario =
        crash(workers(2, "Never").setting("stall-timeout", "10s").start(), "worker-1");

    assertThat(scenario.after("1m").state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains(KEY_ERROR);
  }

  @Test
  void aFatalLineWinsATieWithAFailureThatHasNoExplanation() {
    JobScenario scenario = withPatterns(workers(2, "OnFailure")).start();

    scenario.unseen(
        each -> each.exit("worker-0", 1).logText("worker-1", "bad dataset").exit("worker-1", 1));

    assertThat(scenario.state()).isEqualTo(FAILED);
  }

  @ParameterizedTest
  @CsvSource({"0s, true", "2s, true", "3s, false"})
  void aReplicaThatLosesThePeerThatSucceededDoesNotFailTheJob(String lead, boolean succeeds) {
    JobScenario scenario =
        losePeer(workers(2, "Never").start(), "worker-1").after(lead).exit("worker-0", 0);

    assertThat(scenario.state()).isEqualTo(succeeds ? SUCCEEDED : FAILED);
  }

  @Test
  void afterTrainingOnlyAVictimIsForgiven() {
    Supplier<JobScenario> finishing =
        () -> workers(2, "Never").start().exit("worker-0", 0).after("1m");

    assertThat(losePeer(finishing.get(), "worker-1").cause())
        .isEqualTo(
            "Pod j-worker-0 succeeded. Failed only after losing the peers that had finished:"
                + " j-worker-1");
    assertThat(crash(finishing.get(), "worker-1").cause())
        .contains(KEY_ERROR, "Training had already ended");
  }

  @Test
  void aVictimThatItsKubeletRestartsAfterTrainingIsNotWaitedFor() {
    JobScenario scenario = workers(2, "OnFailure").alone().start().exit("worker-0", 0).after("1s");

    scenario
        .logError("worker-1", PEER_LOST, LOST)
        .kubelet("worker-1", pod -> pod.restartedInPlace(1));

    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
  }

  @ParameterizedTest
  @CsvSource({
    "ExitCode, 1, storage is busy, RESTARTING",
    "ExitCode, 1, something else, FAILED",
    "ExitCode, 137, bad dataset, FAILED",
    "ExitCode, 1, storage is busy with a bad dataset, FAILED",
    "OnFailure, 1, bad dataset, FAILED",
    "Never, 1, storage is busy, FAILED"
  })
  void aPatternOutranksTheExitCode(String policy, int code, String line, JobState state) {
    JobScenario scenario =
        withPatterns(workers(1, policy))
            .gang()
            .start()
            .logText("worker-0", line)
            .exit("worker-0", code);

    assertThat(scenario.state()).isEqualTo(state);
  }

  @Test
  void aJobsOwnRetryPatternOutranksADefaultFatalOne() {
    JobScenario scenario =
        workers(1, "ExitCode")
            .byDefault("fatal-on-log", "busy")
            .setting("retry-on-log", "busy")
            .start();

    assertThat(scenario.logText("worker-0", "busy").exit("worker-0", 1).cause())
        .contains("Its log matches coxswain.io/retry-on-log");
  }

  @Test
  void aFatalLineEndsAJobWhoseKubeletWouldRetry() {
    JobScenario scenario =
        withPatterns(workers(1, "OnFailure")).start().logText("worker-0", "bad dataset");

    scenario.kubelet("worker-0", pod -> pod.restartedInPlace(1));

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("Its log matches coxswain.io/fatal-on-log");
  }

  @Test
  void aFatalLineOfAWorkerIsHeldInCaseItsParameterServerWasLost() {
    Supplier<JobScenario> crashed =
        () ->
            withPatterns(workers(2, "OnFailure").role("PS", 1, "Never"))
                .start()
                .logText("worker-1", "bad dataset")
                .kubelet("worker-1", pod -> pod.restartedInPlace(1));

    assertThat(crashed.get().after("50s").nodeDown("ps-0").reason())
        .isEqualTo(ReasonCode.NODE_LOST);
    JobScenario failed = crashed.get().after("1m");
    assertThat(failed.state()).isEqualTo(FAILED);
    assertThat(failed.lastStoredPlan().podAtFault()).isEqualTo("j-worker-1");
    assertThat(failed.recovery().history()).hasSize(1);
  }

  @Test
  void aLogThatComesInTimeDecides() {
    JobScenario scenario = slowFatalFailure().after("1s");
    assertThat(scenario.state()).isEqualTo(RUNNING);

    assertThat(scenario.logArrives("worker-0").state()).isEqualTo(FAILED);
  }

  @Test
  void afterTwoSecondsTheExitCodeDecidesForGood() {
    JobScenario scenario = slowFatalFailure().after("2s");
    assertThat(scenario.state()).isEqualTo(RESTARTING);

    assertThat(scenario.logArrives("worker-0").state()).isEqualTo(RESTARTING);
  }

  private static JobScenario slowFatalFailure() {
    return withPatterns(workers(1, "ExitCode"))
        .start()
        .slowToStop("worker-0")
        .logText("worker-0", "bad dataset")
        .logSlow("worker-0")
        .exit("worker-0", 137);
  }

  private static SampleJob withPatterns(SampleJob job) {
    return job.setting("retry-on-log", "storage is busy").setting("fatal-on-log", "bad data");
  }

  private static JobScenario crash(JobScenario scenario, String pod) {
    return scenario.logError(pod, PYTHON_EXCEPTION, KEY_ERROR).exit(pod, 1);
  }

  private static JobScenario loseAllBut(JobScenario scenario, String spared) {
    scenario.pods().stream()
        .filter(pod -> !pod.equals(spared))
        .forEach(pod -> losePeer(scenario, pod));
    return scenario;
  }

  private static JobScenario losePeer(JobScenario scenario, String pod) {
    return scenario.logError(pod, PEER_LOST, LOST).exit(pod, 1);
  }
}
