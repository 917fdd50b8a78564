package io.coxswain.plan.resources;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.PodStateBuilder;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.ChildKind;
import io.coxswain.model.observed.PodState;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A command reads like {@code "stop 1 0 5"}: its action, attempt, run and grace period. */
class InPlaceRestartTest {
  private static final int STOPPED = 250;

  private static SampleJob pair() {
    return workers(2, "ExitCode").inPlace();
  }

  private static JobScenario restartedOnce(SampleJob job) {
    return job.start().failInPlace("worker-1", 137).failInPlace("worker-0", STOPPED);
  }

  @Test
  void aProgramStartsOnceItsWrapperIsSeenToRun() {
    JobScenario scenario = pair().submit();
    assertThat(scenario.commands()).containsOnly("wait 0 0 0");

    scenario.run("worker-0");

    assertThat(scenario.commands()).containsExactly("start 0 0 0", "wait 0 0 0");
    assertThat(scenario.run("worker-1").state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void noProgramStartsUntilEveryPeerHasStopped() {
    JobScenario scenario = pair().start().failInPlace("worker-1", 137).after("30s");
    assertThat(scenario.commands()).containsOnly("stop 1 0 5");
    assertThat(scenario.state()).isEqualTo(JobState.RESTARTING);
    assertThat(scenario.cause())
        .contains("j-worker-1", "exit code 137", "to stop, that of j-worker-0");

    scenario.failInPlace("worker-0", STOPPED);

    assertThat(scenario.commands()).containsOnly("start 1 1 0");
    assertThat(scenario.state()).isEqualTo(JobState.RUNNING);
    assertThat(scenario.actions()).noneMatch(ChildAction.Delete.class::isInstance);
  }

  @Test
  void aRestartCostsOneRetryAndNoneOfTheKubeletsRestartsCount() {
    JobScenario scenario = restartedOnce(pair().runPolicy("backoffLimit", 1));

    assertThat(scenario.state()).isEqualTo(JobState.RUNNING);
    assertThat(scenario.recovery().retries()).isOne();
    assertThat(scenario.recovery().restarts()).isOne();
    assertThat(scenario.recovery().containerExits()).isZero();
  }

  @Test
  void theVerdictGoesByTheLogOfTheRunThatFailed() {
    JobScenario scenario =
        restartedOnce(pair())
            .logError("worker-0", ReasonCode.PYTHON_EXCEPTION, "KeyError at train.py:43")
            .failInPlace("worker-0", 1)
            .failInPlace("worker-1", 1);

    assertThat(scenario.state()).isEqualTo(JobState.FAILED);
    assertThat(scenario.cause()).contains("j-worker-0", "KeyError at train.py:43");
  }

  @Test
  void aContainerThatItsKubeletStoppedForAnEvictionIsNoFailure() {
    JobScenario scenario =
        pair()
            .start()
            .kubelet("worker-1", pod -> pod.wrapperExits(137))
            .after("2s")
            .kubelet("worker-1", PodStateBuilder::evictedForPressure);

    assertThat(scenario.reason()).isEqualTo(ReasonCode.NODE_PRESSURE);
    assertThat(scenario.recovery().retries()).isZero();
    assertThat(scenario.recovery().evictions()).isOne();
    assertThat(scenario.recovery().badNodes()).isNull();
  }

  @Test
  void thePeersAreStoppedWithoutWaitingForTheKubeletWhoseReasonIsAddedLater() {
    JobScenario scenario = pair().start().kubelet("worker-1", pod -> pod.wrapperExits(143));
    assertThat(scenario.commands()).containsOnly("stop 1 0 5");

    scenario
        .failInPlace("worker-0", STOPPED)
        .kubelet("worker-1", pod -> pod.failedFor("Evicted", "over its ephemeral-storage limit"));

    assertThat(scenario.recovery().retries()).isOne();
    assertThat(scenario.recovery().history())
        .singleElement()
        .satisfies(
            restart -> assertThat(restart.cause()).contains("over its ephemeral-storage limit"));
  }

  @Test
  void theLastRetryIsNotSpentBeforeTheKubeletHasHadItsSay() {
    JobScenario scenario =
        pair()
            .runPolicy("backoffLimit", 0)
            .start()
            .kubelet("worker-1", pod -> pod.wrapperExits(137));
    assertThat(scenario.recovery().attempt().held()).isNull();

    scenario.kubelet("worker-1", PodStateBuilder::evictedForPressure);

    assertThat(scenario.state()).isEqualTo(JobState.RESTARTING);
  }

  @Test
  void thePeersOfAnEvictedPodWaitUntilItsReplacementHasStarted() {
    JobScenario scenario =
        pair()
            .start()
            .evict("worker-1")
            .failInPlace("worker-0", STOPPED)
            .gone("worker-1")
            .kubelet("worker-1", pod -> pod.unschedulable("no GPU"))
            .after("5h");
    assertThat(scenario.commands()).containsExactly("wait 1 1 0", "wait 1 0 0");
    assertThat(scenario.cause()).contains("no GPU");
    assertThat(scenario.counts("Worker")).isEqualTo("1/0/0");

    scenario.kubelet("worker-1", pod -> pod.initRuns("stage"));

    assertThat(scenario.commands()).containsExactly("start 1 1 0", "wait 1 0 0");
    assertThat(List.of(scenario.created("worker-0"), scenario.created("worker-1")))
        .containsExactly(1L, 2L);
  }

  @Test
  void aPodThatIsStillStagingItsDataIsKeptThroughTheNextFault() {
    JobScenario scenario =
        pair()
            .submit()
            .kubelet("worker-1", pod -> pod.initRuns("stage"))
            .run("worker-0")
            .failInPlace("worker-0", 137);

    assertThat(scenario.commands()).containsExactly("start 1 1 0", "wait 1 0 0");
    assertThat(scenario.created("worker-1")).isOne();
  }

  @Test
  void aPodThatHasFinishedIsReplaced() {
    JobScenario scenario =
        workers(3, "ExitCode")
            .inPlace()
            .start()
            .exit("worker-2", 0)
            .failInPlace("worker-1", 137)
            .failInPlace("worker-0", STOPPED)
            .run("worker-2");

    assertThat(scenario.commands()).containsExactly("start 1 1 0", "start 1 1 0", "start 1 0 0");
  }

  @Test
  void aShortBackOffIsWaitedOut() {
    JobScenario scenario =
        restartedOnce(pair())
            .kubelet("worker-0", pod -> pod.wrapperExits(137).backsOff("40s"))
            .failInPlace("worker-1", STOPPED)
            .after("40s");
    assertThat(scenario.state()).isEqualTo(JobState.RESTARTING);
    assertThat(scenario.cause()).contains("back-off 40s");
    assertThat(scenario.commands()).containsOnly("wait 2 2 0");

    scenario.kubelet("worker-0", PodStateBuilder::restarts);

    assertThat(scenario.state()).isEqualTo(JobState.RUNNING);
    assertThat(scenario.commands()).containsOnly("start 2 2 0");
  }

  @Test
  void aLongBackOffGetsThePodReplacedAndSaysSo() {
    JobScenario scenario =
        restartedOnce(pair())
            .failInPlace("worker-0", 137)
            .kubelet("worker-1", pod -> pod.wrapperExits(STOPPED))
            .after("1s")
            .kubelet("worker-1", pod -> pod.backsOff("1m20s"));

    assertThat(scenario.created("worker-1")).isEqualTo(2);
    assertThat(scenario.recovery().attempt().number()).isEqualTo(2);
    assertThat(scenario.recovery().warnings())
        .anyMatch(
            warning -> warning.contains("j-worker-1") && warning.contains("back-off of 1m20s"));
  }

  @Test
  void aProgramThatDoesNotStopGetsItsPodReplacedForFree() {
    JobScenario scenario = pair().start().failInPlace("worker-1", 137).after("64s");
    assertThat(scenario.created("worker-0")).isOne();

    scenario.after("1s");

    assertThat(scenario.created("worker-0")).isEqualTo(2);
    assertThat(scenario.created("worker-1")).isOne();
    assertThat(scenario.recovery().retries()).isOne();
    assertThat(scenario.events()).contains("InPlaceTimeout");
  }

  @Test
  void anImageWithoutAShellGetsNewPodsForFreeEvenWhereDisruptionsAreNot() {
    JobScenario scenario =
        workers(2, "Never")
            .inPlace()
            .setting("on-disruption", "fail")
            .submit()
            .kubelet(
                "worker-0",
                pod ->
                    pod.exit(128, "StartError", "exec: \"/bin/sh\": no such file")
                        .phase(PodState.Phase.RUNNING)
                        .backsOff("10s"))
            .runAll();

    assertThat(scenario.state()).isEqualTo(JobState.RUNNING);
    assertThat(scenario.recovery().retries()).isZero();
    assertThat(scenario.commands()).containsOnly("");
    assertThat(scenario.manifest("worker-1").at("/spec/containers/0/command/0").asString())
        .isEqualTo("train");
    assertThat(scenario.recovery().warnings())
        .containsExactly(
            "The job restarts with new pods and not in place, because the image of pod j-worker-0"
                + " has no /bin/sh");
  }

  @Test
  void anInitContainerThatFailsIsJudgedAsInAGangAlthoughItsKubeletRetriesIt() {
    JobScenario scenario =
        workers(2, "Never")
            .inPlace()
            .submit()
            .kubelet("worker-1", pod -> pod.initCrashLoops("stage", 1));

    assertThat(scenario.state()).isEqualTo(JobState.FAILED);
    assertThat(scenario.cause()).contains("container stage had exit code 1");
    assertThat(scenario.stoppedPods()).containsExactly("worker-1");
  }

  @Test
  void timersGoByTheAttemptAndNotByThePod() {
    JobScenario scenario =
        pair()
            .setting("start-timeout", "5m")
            .start()
            .after("1d")
            .failInPlace("worker-1", 137)
            .kubelet("worker-0", pod -> pod.wrapperExits(STOPPED))
            .after("10s")
            .kubelet("worker-0", PodStateBuilder::restarts);

    assertThat(scenario.state()).isEqualTo(JobState.RUNNING);
  }

  @Test
  void theTimeThatAWrapperWaitedIsNoStall() {
    JobScenario scenario =
        pair()
            .setting("stall-timeout", "10m")
            .start()
            .evict("worker-1")
            .failInPlace("worker-0", STOPPED)
            .gone("worker-1")
            .after("1h")
            .kubelet("worker-1", pod -> pod.initRuns("stage"))
            .after("9m");
    assertThat(scenario.recovery().retries()).isZero();

    assertThat(scenario.after("2m").reason()).isEqualTo(ReasonCode.STALLED);
  }

  @Test
  void startOrderHoldsInEachAttempt() {
    JobScenario scenario =
        workers(1, "ExitCode")
            .role("Chief", 1, "ExitCode")
            .inPlace()
            .setting("start-order", "Chief,Worker")
            .start()
            .run("worker-0")
            .failInPlace("worker-0", 137)
            .kubelet("chief-0", pod -> pod.wrapperExits(STOPPED));
    assertThat(scenario.commands()).containsExactly("start 1 1 0", "stop 1 0 5");

    scenario.kubelet("chief-0", PodStateBuilder::restarts);

    assertThat(scenario.commands()).containsOnly("start 1 1 0");
  }

  @Test
  void anEditOfTheTemplateReachesThePodsAtTheNextRestartAndOneOfTheRunPolicyKeepsThem() {
    JobScenario scenario =
        pair()
            .start()
            .edit(job -> job.runPolicy("backoffLimit", 9))
            .failInPlace("worker-1", 137)
            .failInPlace("worker-0", STOPPED);
    assertThat(scenario.created("worker-0")).isOne();

    scenario
        .edit(job -> job.pod("Worker", "priorityClassName", "'high'"))
        .failInPlace("worker-0", 137)
        .after("1s");

    assertThat(List.of(scenario.created("worker-0"), scenario.created("worker-1")))
        .containsOnly(2L);
  }

  @Test
  void aSuspensionGivesUpThePodsWithTheirOwnGracePeriod() {
    JobScenario scenario =
        pair().start().failInPlace("worker-1", 137).edit(job -> job.runPolicy("suspend", true));

    assertThat(scenario.pods()).isEmpty();
    assertThat(gracePeriodsOfDeletes(scenario)).containsOnlyNulls();
  }

  @Test
  void anInvalidEditDoesNotKeepAPodThatExistsFromStarting() {
    JobScenario scenario =
        pair().submit().edit(job -> job.setting("stall-timeout", "soon")).runAll();

    assertThat(scenario.commands()).containsOnly("start 0 0 0");
  }

  @Test
  void aPodThatWasStillStartingWhenItsJobSucceededRunsItsProgram() {
    JobScenario scenario =
        pair()
            .submit()
            .kubelet("worker-1", pod -> pod.initRuns("stage"))
            .run("worker-0")
            .exit("worker-0", 0);
    assertThat(scenario.state()).isEqualTo(JobState.SUCCEEDED);

    scenario.run("worker-1");

    assertThat(scenario.commands()).containsOnly("start 0 0 0");
    assertThat(scenario.after("10m").stoppedPods()).containsExactly("worker-1");
  }

  @Test
  void aFailedJobStopsAndKeepsAPodWhoseHelperRunsAndOneThatWasStagingItsData() {
    String containers =
        "[{'name': 'tensorflow', 'command': ['train']}, {'name': 'helper', 'command': ['help']}]";
    JobScenario scenario =
        pair()
            .pod("Worker", "containers", containers.replace("'command'", "'image': 'i', 'command'"))
            .runPolicy("cleanPodPolicy", "'None'")
            .submit()
            .kubelet("worker-1", pod -> pod.initRuns("stage"))
            .kubelet("worker-0", pod -> pod.running().sidecar("helper"))
            .failInPlace("worker-0", 1);

    assertThat(scenario.state()).isEqualTo(JobState.FAILED);
    assertThat(scenario.stoppedPods()).containsExactly("worker-0", "worker-1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "None", "Running"})
  void aJobThatFailsForGoodEndsAndKeepsThePodsThatWait(String cleanPodPolicy) {
    JobScenario scenario =
        pair()
            .runPolicy("cleanPodPolicy", "'" + cleanPodPolicy + "'")
            .start()
            .failInPlace("worker-1", 1)
            .failInPlace("worker-0", 1);

    assertThat(scenario.state()).isEqualTo(JobState.FAILED);
    assertThat(scenario.stoppedPods()).containsExactly("worker-0", "worker-1");
  }

  @ParameterizedTest
  @CsvSource({",, 5", "60,, 60", "60, 2s, 2", ", 0s, 0"})
  void theGraceInPlaceIsTheSettingsOrTheTemplatesOrFiveSeconds(
      Integer ofTemplate, String setting, int expected) {
    SampleJob job = pair().setting("restart-grace", setting == null ? "auto" : setting);
    if (ofTemplate != null) {
      job.pod("Worker", "terminationGracePeriodSeconds", ofTemplate);
    }

    assertThat(job.start().failInPlace("worker-1", 137).commands())
        .containsOnly("stop 1 0 " + expected);
  }

  @ParameterizedTest
  @CsvSource({"auto,", "7s, PT7S", "0s, PT1S"})
  void withNewPodsTheGraceIsThePodsUnlessItIsSetAndNeverForcesADelete(
      String setting, Duration expected) {
    JobScenario scenario =
        workers(2, "ExitCode").setting("restart-grace", setting).start().exit("worker-1", 137);

    assertThat(gracePeriodsOfDeletes(scenario)).containsExactly(expected, expected);
  }

  private static List<Duration> gracePeriodsOfDeletes(JobScenario scenario) {
    return scenario.actions().stream()
        .filter(action -> action instanceof ChildAction.Delete && action.kind() == ChildKind.POD)
        .map(action -> ((ChildAction.Delete) action).grace())
        .toList();
  }
}
