package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.PodStateBuilder;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.RestartPolicy;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GangRecoveryTest {

  @Test
  void allPodsRestartAsOneAttemptThatCostsOneRetry() {
    JobScenario scenario = workers(2, "ExitCode").roles("Chief=1").gang().start();
    assertThat(scenario.variables("chief-0")).contains("COXSWAIN_ATTEMPT=0");

    scenario.unseen(it -> it.exit("worker-0", 137).exit("worker-1", 137));

    assertThat(scenario.pods())
        .hasSize(3)
        .allSatisfy(pod -> assertThat(scenario.variables(pod)).contains("COXSWAIN_ATTEMPT=1"));
    assertThat(scenario.recovery().retries()).isEqualTo(1);
    assertThat(scenario.recovery().restarts()).isEqualTo(1);
    assertThat(scenario.run("chief-0").state()).isEqualTo(RESTARTING);
    assertThat(scenario.runAll().state()).isEqualTo(RUNNING);
  }

  @Test
  void theKubeletRestartsNothingInPlace() {
    JobScenario scenario = workers(2, "OnFailure").gang().start();

    assertThat(scenario.pod("worker-0").restartPolicy()).isEqualTo(RestartPolicy.NEVER);
    assertThat(scenario.exit("worker-0", 1).recovery().attempt().number()).isEqualTo(1);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ExitCode | 137 | 2s | 1   | RESTARTING | j-worker-1
          ExitCode | 1   | 0s | 137 | RESTARTING | j-worker-0
          ExitCode | 1   | 2s | 137 | FAILED     | j-worker-1
          ExitCode | 2   | 2s | 1   | FAILED     | j-worker-1
          Never    | 137 | 2s | 1   | FAILED     | j-worker-1
          """)
  void theFirstFailureDecidesAndOnATieARetryableOne(
      String policy, int first, String gap, int second, JobState state, String named) {
    Consumer<JobScenario> failures =
        it -> it.exit("worker-1", first).after(gap).exit("worker-0", second);
    JobScenario together = workers(2, policy).gang().start().unseen(failures);
    JobScenario oneByOne = workers(2, policy).gang().start().slowToStop("worker-0");
    failures.accept(oneByOne);

    for (JobScenario scenario : List.of(together, oneByOne)) {
      assertThat(scenario.state()).isEqualTo(state);
      assertThat(scenario.cause()).startsWith("Pod " + named);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Never", "ExitCode"})
  void aDisruptionRestartsAllForFreeWhateverThePeersExitWith(String policy) {
    JobScenario scenario = workers(2, policy).gang().runPolicy("backoffLimit", 0).start();

    scenario.exit("worker-0", 1).after("30s").evict("worker-1").gone("worker-1");

    assertThat(scenario.recovery().retries()).isZero();
    assertThat(scenario.created("worker-0")).isEqualTo(2);
    assertThat(scenario.cause()).contains("j-worker-1", "EvictionByEvictionAPI");
  }

  @ParameterizedTest
  @CsvSource({"1, exit code 1", "137, backoffLimit 0"})
  void aFatalFailureIsHeldForAMinuteWhileAPeerRuns(int code, String cause) {
    JobScenario scenario =
        workers(2, "ExitCode").gang().runPolicy("backoffLimit", 0).start().exit("worker-0", code);

    assertThat(scenario.after("59s").state()).isEqualTo(RUNNING);
    assertThat(scenario.cause()).contains("j-worker-0", "unless a peer");
    assertThat(scenario.after("1s").state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("j-worker-0", cause);
  }

  @Test
  void aPeerThatNeverRanIsNotWaitedFor() {
    assertThat(workers(2, "Never").gang().submit().exit("worker-0", 1).state()).isEqualTo(FAILED);
  }

  @Test
  void aHeldFailureOutlivesItsPod() {
    JobScenario scenario = held().delete("worker-0").gone("worker-0");

    assertThat(scenario.pods()).containsExactly("worker-1");
    assertThat(scenario.exit("worker-1", 1).state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("j-worker-0");
  }

  @Test
  void aHeldFailureIsExcusedIfItsOwnPodTurnsOutToHaveBeenStopped() {
    JobScenario scenario =
        held().after("2s").kubelet("worker-0", pod -> pod.marked("TerminationByKubelet"));

    assertThat(scenario.state()).isEqualTo(RESTARTING);
    assertThat(scenario.recovery().retries()).isZero();
  }

  @Test
  void aHeldFailureIsNotExcusedByALaterEviction() {
    JobScenario scenario =
        workers(2, "Never")
            .gang()
            .submit()
            .run("worker-1")
            .kubelet("worker-0", pod -> pod.failedFor("DeadlineExceeded", ""));

    assertThat(scenario.after("5s").evict("worker-0").after("1m").state()).isEqualTo(FAILED);
  }

  @Test
  void aHeldFailureEndsAJobThatStopsBeingAGang() {
    assertThat(held().edit(job -> job.setting("recovery", "replica")).state()).isEqualTo(FAILED);
  }

  @Test
  void aLaterSuccessDoesNotOutrankAHeldFailure() {
    JobScenario scenario =
        workers(3, "Never").gang().start().exit("worker-1", 1).after("2s").exit("worker-0", 0);

    assertThat(scenario.after("1m").state()).isEqualTo(FAILED);
  }

  @Test
  void aPeerWhoseNodeFallsSilentWasDisruptedAndIsWaitedFor() {
    JobScenario scenario = held().after("46s").nodeDown("worker-1");
    assertThat(scenario.state()).isEqualTo(RESTARTING);
    assertThat(scenario.recovery().retries()).isZero();

    assertThat(scenario.after("299s").pods()).containsExactly("worker-1");
    assertThat(scenario.after("1s").created("worker-1")).isEqualTo(2);
  }

  @Test
  void soIsAPeerWhoseNodeWasDeletedWhileNobodyWatched() {
    JobScenario scenario = held().after("46s").nodeMissing("worker-1");

    assertThat(scenario.state()).isEqualTo(RESTARTING);
    assertThat(scenario.recovery().retries()).isZero();
  }

  @Test
  void underOnDisruptionFailASilentNodeExcusesNothing() {
    JobScenario scenario = workers(2, "Never").gang().setting("on-disruption", "fail").start();

    assertThat(scenario.exit("worker-0", 1).nodeDown("worker-1").after("1m").state())
        .isEqualTo(FAILED);
  }

  @Test
  void aPeerThatStaysSilentTurnsAHeldFailureIntoAStall() {
    JobScenario scenario = workers(3, "ExitCode").gang().setting("stall-timeout", "2m").start();

    scenario.exit("worker-0", 1).after("10s").exit("worker-1", 1).after("119s");
    assertThat(scenario.state()).isEqualTo(RUNNING);

    assertThat(scenario.after("1s").state()).isEqualTo(RESTARTING);
    assertThat(scenario.cause()).contains("stalled", "j-worker-2");
    assertThat(scenario.recovery().retries()).isEqualTo(1);
  }

  @Test
  void aPeerThatGoesOnLoggingDoesNotExcuseAHeldFailure() {
    JobScenario scenario = workers(2, "ExitCode").gang().setting("stall-timeout", "2m").start();

    scenario.exit("worker-0", 1).after("90s").log("worker-1");

    assertThat(scenario.state()).isEqualTo(RUNNING);
    assertThat(scenario.after("30s").state()).isEqualTo(FAILED);
  }

  @Test
  void aRetryIsGivenBackOnceIfADisruptionShowsBeforeThePodsAreGone() {
    JobScenario scenario =
        workers(3, "OnFailure")
            .gang()
            .start()
            .slowToStop("worker-1")
            .slowToStop("worker-2")
            .exit("worker-0", 1);
    assertThat(scenario.recovery().retries()).isEqualTo(1);

    scenario.after("40s").nodeDown("worker-1").evict("worker-2");

    assertThat(scenario.recovery().retries()).isZero();
    assertThat(scenario.recovery().history())
        .singleElement()
        .satisfies(
            restart -> {
              assertThat(restart.pod()).isEqualTo("j-worker-1");
              assertThat(restart.charged()).isFalse();
            });
  }

  @Test
  void noPodIsCreatedWhileOneOfTheAttemptBeforeExists() {
    JobScenario scenario =
        workers(3, "ExitCode").gang().start().slowToStop("worker-2").exit("worker-0", 137);

    assertThat(scenario.after("1h").exit("worker-2", 1).pods()).containsExactly("worker-2");
    assertThat(scenario.gone("worker-2").pods()).hasSize(3);
    assertThat(scenario.recovery().retries()).isEqualTo(1);
  }

  @Test
  void replicasThatHadSucceededStartAfresh() {
    JobScenario scenario =
        workers(3, "ExitCode").gang().start().exit("worker-1", 0).exit("worker-2", 137);

    assertThat(scenario.created("worker-1")).isEqualTo(2);
    assertThat(scenario.counts("Worker")).isEqualTo("0/0/0");
  }

  private static JobScenario held() {
    return workers(2, "ExitCode").gang().start().exit("worker-0", 1);
  }

  @Test
  void aPeerThatIsRecordedToHaveRunIsWaitedForThoughTheCacheIsBehind() {
    JobScenario scenario = held().kubelet("worker-1", pod -> pod.phase(PodState.Phase.PENDING));

    assertThat(scenario.after("59s").state()).isEqualTo(RUNNING);
  }

  @Test
  void aRetryIsGivenBackToAJobThatHasBeenSuspendedMeanwhile() {
    JobScenario scenario =
        workers(2, "ExitCode").gang().start().slowToStop("worker-1").exit("worker-0", 137);
    scenario.edit(job -> job.runPolicy("suspend", true));
    assertThat(scenario.recovery().retries()).isEqualTo(1);

    assertThat(scenario.after("40s").nodeDown("worker-1").recovery().retries()).isZero();
  }

  @Test
  void aSuccessInTheSameSecondDoesNotOutrankAHeldDisruption() {
    JobScenario scenario =
        workers(1, "Never").role("PS", 1, "Never").setting("on-disruption", "fail").gang().start();

    scenario.evict("ps-0").gone("ps-0").exit("worker-0", 0);

    assertThat(scenario.state()).isEqualTo(JobState.FAILED);
    assertThat(scenario.reason()).isEqualTo(ReasonCode.EVICTED);
  }

  @Test
  void aSuccessDoesNotOutrankADisruptionThatIsSeenOnlyAfterAllMembersHaveEnded() {
    JobScenario scenario =
        SampleJob.job("TrainingJob")
            .spec("fault_tolerant", true)
            .spec("pserver", "{'min-instance': 1}")
            .spec("trainer", "{'entrypoint': 'train', 'min-instance': 2, 'max-instance': 2}")
            .runPolicy("backoffLimit", 0)
            .setting("on-disruption", "fail")
            .gang()
            .start()
            .runAll()
            .runAll();

    scenario.unseen(
        it ->
            it.vanish(POD, "j-trainer-1")
                .exit("trainer-0", 0)
                .exit("pserver-0", 0)
                .exit("master-0", 0));

    assertThat(scenario.state()).isEqualTo(JobState.FAILED);
  }

  @Test
  void aSuccessDoesNotOutrankAnEvictionThatIsNoLongerFree() {
    JobScenario scenario =
        workers(1, "Never").role("PS", 1, "Never").runPolicy("backoffLimit", 0).gang().start();
    for (int eviction = 0; eviction < 3; eviction++) {
      scenario.kubelet("ps-0", PodStateBuilder::evictedForPressure).after("1m").runAll();
    }

    scenario.kubelet("ps-0", PodStateBuilder::evictedForPressure).exit("worker-0", 0);

    assertThat(scenario.state()).isEqualTo(JobState.FAILED);
    assertThat(scenario.reason()).isEqualTo(ReasonCode.BACKOFF_LIMIT_EXCEEDED);
  }
}
