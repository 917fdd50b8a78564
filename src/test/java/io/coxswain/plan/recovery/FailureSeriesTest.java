package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RESTARTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.observed.ProgressReading;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus.Restart;
import io.coxswain.model.status.TrainingStep;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FailureSeriesTest {
  private static final String KEY_ERROR = "KeyError at train.py:43";

  @ParameterizedTest
  @ValueSource(strings = {"gang", "replica"})
  void aCrashAtOneStepEndsTheJobAfterTheSetRestartsHoweverLongEachRan(String recovery) {
    JobScenario scenario = followed(2).setting("recovery", recovery).start();

    crashAt(scenario, 5);
    assertThat(crashAt(scenario, 5).state()).isEqualTo(RESTARTING);
    crashAt(scenario, 5);

    assertThat(scenario.reason()).isEqualTo(ReasonCode.REPEATED_FAILURES);
    assertThat(scenario.cause())
        .contains(KEY_ERROR, "the same error at step 5, for the third time", "no progress");
    assertThat(scenario.recovery().restarts()).isEqualTo(2);
  }

  @Test
  void quickFailuresThatGetFurtherEachTimeGoOn() {
    JobScenario scenario = followed(1).start();

    for (int step = 1; step <= 10; step++) {
      scenario.after("5m").runAll().logStep("worker-0", step).exit("worker-0", 137);
    }

    assertThat(scenario.state()).isEqualTo(RESTARTING);
  }

  @Test
  void failuresThatGoBackAndForthStillEndTheJob() {
    JobScenario scenario = followed(2).start();

    List.of(9, 3, 7).forEach(step -> crashAt(scenario, step));
    assertThat(scenario.state()).isEqualTo(RESTARTING);

    assertThat(crashAt(scenario, 3).state()).isEqualTo(FAILED);
  }

  @Test
  void aLowerStepOfALaterEpochIsFurther() {
    JobScenario scenario = followed(1).start();

    crashAt(scenario, new TrainingStep(90, 1), false);

    assertThat(crashAt(scenario, new TrainingStep(5, 2), false).state()).isEqualTo(RESTARTING);
  }

  @Test
  void stepsOfUnnamedEpochsAreComparedOnlyIfTheyAreEqual() {
    JobScenario scenario = followed(1).start();

    crashAt(scenario, new TrainingStep(90, null), true);
    assertThat(crashAt(scenario, new TrainingStep(5, null), true).state()).isEqualTo(RESTARTING);
    crashAt(scenario, new TrainingStep(5, null), true);

    assertThat(crashAt(scenario, new TrainingStep(5, null), true).state()).isEqualTo(FAILED);
  }

  @Test
  void aDisruptionIsNeverFutile() {
    JobScenario scenario = crashAt(followed(1).start(), 5);

    for (int i = 0; i < 3; i++) {
      scenario.after("5m").runAll().logStep("worker-0", 2).evict("worker-0").gone("worker-0");
    }

    assertThat(scenario.state()).isEqualTo(RESTARTING);
  }

  @Test
  void aReplicaThatKeepsFailingIsNotExcusedByItsPeersProgress() {
    JobScenario scenario = followed(2).alone().start();

    for (int step = 1; step <= 3; step++) {
      scenario.after("1m").runAll().logStep("worker-0", step).exit("worker-1", 137);
    }

    assertThat(scenario.state()).isEqualTo(FAILED);
  }

  @Test
  void neverLiftsTheBound() {
    JobScenario scenario = followed("never").start();

    IntStream.range(0, 12).forEach(unused -> crashAt(scenario, 5));

    assertThat(scenario.cause()).contains("for the 12th time");
    assertThat(scenario.state()).isEqualTo(RESTARTING);
  }

  @Test
  void aBackoffLimitReplacesTheDefaultButNotTheAnnotation() {
    SampleJob byDefault =
        workers(2, "ExitCode")
            .byDefault("max-restarts-without-progress", "1")
            .setting("progress", "auto");

    assertThat(crashAt(crashAt(byDefault.runPolicy("backoffLimit", 9).start(), 5), 5).state())
        .isEqualTo(RESTARTING);
    assertThat(crashAt(crashAt(followed(1).runPolicy("backoffLimit", 9).start(), 5), 5).state())
        .isEqualTo(FAILED);
  }

  @Test
  void aRunningJobShowsARepeatedFailureForTenMinutes() {
    JobScenario scenario = crashAt(crashAt(followed(6).start(), 5), 5).after("5s").runAll();

    assertThat(scenario.cause())
        .startsWith("2 of 2 replicas running. Last restart: ")
        .endsWith("the same error at step 5, for the second time");
    assertThat(scenario.after("10m").cause()).isEqualTo("2 of 2 replicas running");
  }

  @Test
  void aKubeletsRestartsAreRecordedExplainedAndCounted() {
    JobScenario scenario =
        workers(1, "OnFailure")
            .setting("progress", "auto")
            .setting("max-restarts-without-progress", "2")
            .start();

    restartInPlace(restartInPlace(scenario, 1), 2);
    assertThat(scenario.cause())
        .contains(
            "1 of 1 replica running", KEY_ERROR, "the same error at step 5, for the second time");
    assertThat(scenario.recovery().history())
        .map(Restart::container)
        .containsExactly("tensorflow", "tensorflow");
    assertThat(scenario.recovery().history())
        .allMatch(restart -> restart.charged() && restart.reason() == ReasonCode.PYTHON_EXCEPTION);
    assertThat(scenario.events()).filteredOn("TFJobRestarting"::equals).hasSize(2);

    assertThat(restartInPlace(scenario, 3).reason()).isEqualTo(ReasonCode.REPEATED_FAILURES);
  }

  @Test
  void aKubeletsRestartsAreRecordedUnderABackoffLimitToo() {
    JobScenario scenario = workers(1, "OnFailure").runPolicy("backoffLimit", 2).start();

    restartInPlace(restartInPlace(scenario, 1), 2);

    assertThat(scenario.reason()).isEqualTo(ReasonCode.BACKOFF_LIMIT_EXCEEDED);
    assertThat(scenario.cause()).contains(KEY_ERROR);
    assertThat(scenario.recovery().containerExits()).isEqualTo(2);
    assertThat(scenario.recovery().history()).hasSize(2);
  }

  @Test
  void aKubeletsRestartsArePutDownToTheirCulprit() {
    JobScenario scenario =
        workers(3, "OnFailure").alone().setting("max-restarts-without-progress", "1").start();

    for (int round = 1; round <= 2; round++) {
      int times = round;
      scenario
          .after("2m")
          .unseen(
              each -> {
                each.logError("worker-0", ReasonCode.PEER_LOST, "lost")
                    .logError("worker-2", ReasonCode.PEER_LOST, "lost");
                each.logError("worker-1", ReasonCode.PYTHON_EXCEPTION, KEY_ERROR);
                each.pods()
                    .forEach(pod -> each.kubelet(pod, status -> status.restartedInPlace(times)));
              });
      assertThat(scenario.cause()).contains("j-worker-1", KEY_ERROR);
    }
    assertThat(scenario.state()).isEqualTo(FAILED);
  }

  @Test
  void anOldReadingDoesNotMakeAJobThatAdvancesSeemToStandStill() {
    JobScenario scenario = workers(8, "OnFailure").alone().setting("progress", "auto").start();
    scenario.pods().forEach(pod -> scenario.logStep(pod, 10));
    scenario.logStep("worker-6", 10).kubelet("worker-6", status -> status.restartedInPlace(1));

    for (int round = 2; round <= 10; round++) {
      int times = round;
      scenario
          .after("1h")
          .unseen(
              each ->
                  each.pods()
                      .forEach(
                          pod ->
                              each.logStep(pod, times * 1000L)
                                  .kubelet(pod, status -> status.restartedInPlace(times))));
    }

    assertThat(scenario.state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void theRestartsOfAnInitContainerDoNotHideThoseOfTheMainOne() {
    JobScenario scenario =
        workers(1, "OnFailure").submit().kubelet("worker-0", pod -> pod.initCrashLoops("proxy", 2));

    restartInPlace(scenario.kubelet("worker-0", pod -> pod.initRuns("proxy").running()), 1);

    assertThat(scenario.recovery().history())
        .map(Restart::container)
        .containsExactly("proxy", "proxy", "proxy", "tensorflow");
    assertThat(scenario.lastStoredPlan().mustStoreFirst()).isTrue();
  }

  @Test
  void peersThatHangDoNotWinAFutileFailureAnotherRetry() {
    JobScenario scenario =
        workers(2, "ExitCode")
            .setting("stall-timeout", "15m")
            .setting("max-restarts-without-progress", "1")
            .start();

    scenario.exit("worker-0", 137).runAll().exit("worker-0", 137).after("20m");

    assertThat(scenario.reason()).isEqualTo(ReasonCode.REPEATED_FAILURES);
  }

  private static SampleJob followed(Object limit) {
    return workers(2, "ExitCode")
        .setting("progress", "auto")
        .setting("max-restarts-without-progress", limit.toString());
  }

  private static JobScenario restartInPlace(JobScenario scenario, int times) {
    return scenario
        .after("1h")
        .logStep("worker-0", 5)
        .logError("worker-0", ReasonCode.PYTHON_EXCEPTION, KEY_ERROR)
        .kubelet("worker-0", pod -> pod.restartedInPlace(times));
  }

  private static JobScenario crashAt(JobScenario scenario, int step) {
    return crashAt(scenario, new TrainingStep(step, null), false);
  }

  private static JobScenario crashAt(JobScenario scenario, TrainingStep step, boolean wrapped) {
    scenario.after("5m").runAll().after("1h");
    return scenario
        .logProgress("worker-0", new ProgressReading(step, 0, 0, 0, wrapped, null, scenario.now()))
        .logError("worker-0", ReasonCode.PYTHON_EXCEPTION, KEY_ERROR)
        .exit("worker-0", 134)
        .after("1m");
  }
}
