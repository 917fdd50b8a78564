package io.coxswain.plan.reason;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.PodStateBuilder;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.ChildKind;
import io.coxswain.model.Job;
import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.model.status.RecoveryStatus.Restart;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReasonCodeTest {

  @ParameterizedTest
  @EnumSource
  void eachCodeIsStoredWithItsCause(ReasonCode code) {
    JobScenario scenario = scenarioFor(code);

    assertThat(scenario.reason()).as(scenario.cause()).isEqualTo(code);
  }

  @ParameterizedTest
  @CsvSource({
    "REPEATED_FAILURES, j-worker-0",
    "BACKOFF_LIMIT_EXCEEDED, j-worker-0",
    "OUT_OF_MEMORY, j-worker-0",
    "FAILED_AFTER_TRAINING, j-worker-1",
    "DEADLINE_EXCEEDED, ''",
    "INVALID_SPEC, ''",
    "COMPLETED, ''"
  })
  void thePlanThatEndsAJobNamesThePodAtFault(ReasonCode code, String pod) {
    JobScenario scenario = scenarioFor(code).after("1m");

    assertThat(scenario.state().isFinal()).isTrue();
    assertThat(scenario.lastStoredPlan().podAtFault()).isEqualTo(pod);
  }

  @Test
  void aPodWhoseContainerReachesTheBackoffLimitIsAtFault() {
    JobScenario scenario =
        workers(2, "OnFailure")
            .runPolicy("backoffLimit", 2)
            .start()
            .kubelet("worker-1", pod -> pod.restartedInPlace(2));

    assertThat(scenario.lastStoredPlan().podAtFault()).isEqualTo("j-worker-1");
  }

  @Test
  void aPodThatCannotStartWithinTheStartTimeoutIsAtFault() {
    JobScenario scenario =
        pair()
            .setting("start-timeout", "5m")
            .submit()
            .kubelet("worker-1", pod -> pod.waiting("ErrImagePull", "no image"))
            .after("6m");

    assertThat(scenario.lastStoredPlan().podAtFault()).isEqualTo("j-worker-1");
  }

  @Test
  void aRestartKeepsItsCodeInTheHistoryAfterTheJobHasRecovered() {
    JobScenario scenario = pair().start().evict("worker-1").gone("worker-1").runAll();

    assertThat(scenario.reason()).isEqualTo(ReasonCode.RUNNING);
    assertThat(scenario.recovery().history())
        .map(Restart::reason)
        .containsExactly(ReasonCode.EVICTED);
  }

  @Test
  void aRestartKeepsTheCodeOfItsCauseWhileItBacksOff() {
    JobScenario scenario =
        workers(1, "ExitCode").start().exit("worker-0", 137).runAll().exit("worker-0", 137);

    assertThat(scenario.cause()).contains("Backing off");
    assertThat(scenario.reason()).isEqualTo(ReasonCode.KILLED_BY_SIGNAL);
  }

  @Test
  void anInvalidEditHidesTheCodeOfARestart() {
    JobScenario scenario = workers(1, "ExitCode").start().exit("worker-0", 137);
    assertThat(scenario.state()).isEqualTo(JobState.RESTARTING);

    scenario.edit(job -> job.spec("successPolicy", "'NoSuchPolicy'"));

    assertThat(scenario.state()).isEqualTo(JobState.RESTARTING);
    assertThat(scenario.reason()).isEqualTo(ReasonCode.INVALID_SPEC);
  }

  @Test
  void theFirstWaitingPodChoosesBetweenUnschedulableAndContainerWaiting() {
    JobScenario scenario =
        pair()
            .submit()
            .kubelet("worker-1", pod -> pod.unschedulable("no GPU"))
            .kubelet("worker-0", pod -> pod.waiting("ErrImagePull", "no image"));

    assertThat(scenario.reason()).isEqualTo(ReasonCode.CONTAINER_WAITING);
  }

  @Test
  void aHeldFailureKeepsItsCodeUntilItEndsTheJob() {
    JobScenario scenario =
        pair().start().kubelet("worker-1", pod -> pod.exit(137, "OOMKilled", "")).gone("worker-1");

    assertThat(scenario.after("1m").state()).isEqualTo(JobState.FAILED);
    assertThat(scenario.reason()).isEqualTo(ReasonCode.OUT_OF_MEMORY);
  }

  @Test
  void aRefundCorrectsTheCodeOfTheRestart() {
    JobScenario scenario =
        workers(2, "ExitCode").start().slowToStop("worker-1").exit("worker-0", 137);

    scenario.kubelet("worker-1", pod -> pod.marked("PreemptionByScheduler"));

    assertThat(scenario.recovery().history())
        .map(Restart::reason)
        .containsExactly(ReasonCode.PREEMPTED);
  }

  @Test
  void aCodeOfALaterReleaseIsReadAsUnknownAndLosesNothingElse() {
    Job job = pair().set("/status/coxswain", "{'reason': 'NotInventedYet', 'retries': 2}").read();

    assertThat(job.status().recovery().reason()).isEqualTo(ReasonCode.UNKNOWN);
    assertThat(job.status().recovery().retries()).isEqualTo(2);
    assertThat(job.spec().warnings()).isEmpty();
  }

  @Test
  void theDocsListExactlyTheCodesThatExist() throws IOException {
    Stream<String> documented =
        Pattern.compile("(?m)^\\| `(\\w+)` \\|")
            .matcher(Files.readString(Path.of("docs/reasons.md")))
            .results()
            .map(row -> row.group(1));

    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(ReasonCode.values()).map(ReasonCode::toString).toList());
  }

  private static JobScenario scenarioFor(ReasonCode code) {
    return switch (code) {
      case POD_FAILED -> workers(1, "Never").start().exit("worker-0", 1);
      case PYTHON_EXCEPTION,
          TENSORFLOW_ERROR,
          JAX_ERROR,
          XGBOOST_ERROR,
          NCCL_ERROR,
          CUDA_ERROR,
          GPU_OUT_OF_MEMORY,
          DEVICE_FAULT,
          PEER_LOST,
          COLLECTIVE_TIMEOUT ->
          workers(1, "Never").start().logError("worker-0", code, "an error").exit("worker-0", 1);
      case KILLED_BY_SIGNAL -> workers(1, "Never").start().exit("worker-0", 139);
      case OUT_OF_MEMORY ->
          workers(1, "Never").start().kubelet("worker-0", pod -> pod.exit(137, "OOMKilled", ""));
      case SERVER_EXITED -> workers(1, "Never").role("PS", 1, "Always").start().exit("ps-0", 0);
      case STALLED -> pair().setting("stall-timeout", "10m").start().after("10m");
      case PREEMPTED ->
          pair().start().kubelet("worker-1", pod -> pod.marked("PreemptionByScheduler"));
      case EVICTED -> pair().start().evict("worker-1");
      case DISRUPTED -> pair().start().kubelet("worker-1", pod -> pod.marked("DeletionByPodGC"));
      case NODE_PRESSURE -> pair().start().kubelet("worker-1", PodStateBuilder::evictedForPressure);
      case POD_REJECTED ->
          pair().submit().kubelet("worker-1", pod -> pod.failedFor("OutOfcpu", "no room"));
      case NODE_RESTARTED ->
          pair().start().kubelet("worker-1", pod -> pod.exit(255, "Unknown", ""));
      case NODE_LOST -> pair().start().nodeDeleted("worker-1");
      case POD_DELETED -> pair().start().delete("worker-1");
      case POD_VANISHED -> pair().start().vanish(ChildKind.POD, "j-worker-1");
      case IN_PLACE_UNAVAILABLE ->
          pair().inPlace().submit().kubelet("worker-1", pod -> pod.wrapperExits(251).restarts());
      case IN_PLACE_TIMEOUT ->
          workers(2, "ExitCode")
              .inPlace()
              .start()
              .failInPlace("worker-1", 137)
              .kubelet("worker-0", pod -> pod.wrapperExits(250))
              .after("2m");
      case EXITED_AFTER_DISRUPTION ->
          pair().spec("enableDynamicWorker", true).start().evict("worker-1").exit("worker-0", 0);
      case COMPLETED -> pair().start().exit("worker-0", 0).exit("worker-1", 0);
      case FINISH_TIMEOUT_EXCEEDED -> pair().start().exit("worker-0", 0).after("10m");
      case INVALID_SPEC -> workers(-1, "Never").submit();
      case INVALID_CHILD ->
          new JobScenario(pair()).refuse(CreateRefusal.Cause.INVALID, "worker-0", "bad name");
      case DEADLINE_EXCEEDED -> pair().runPolicy("activeDeadlineSeconds", 60).start().after("1m");
      case START_TIMEOUT_EXCEEDED -> pair().setting("start-timeout", "5m").submit().after("6m");
      case BACKOFF_LIMIT_EXCEEDED ->
          workers(1, "ExitCode").runPolicy("backoffLimit", 0).start().exit("worker-0", 137);
      case REPEATED_FAILURES ->
          workers(1, "OnFailure").start().kubelet("worker-0", pod -> pod.restartedInPlace(7));
      case FAILED_AFTER_TRAINING ->
          pair().start().exit("worker-0", 0).after("5s").exit("worker-1", 1);
      case FAILURE_HELD -> pair().start().exit("worker-1", 1);
      case CREATE_REFUSED ->
          new JobScenario(pair()).refuse(CreateRefusal.Cause.TRANSIENT, "worker-0", "quota");
      case NODE_NOT_READY -> pair().start().nodeDown("worker-1");
      case FINISHING -> pair().start().exit("worker-0", 0);
      case NAME_TAKEN -> besidePodOwnedBy("earlier-job").settle();
      case REFERENCE_MISSING -> SampleJob.trainJob(null).submit();
      case ADOPTING -> onePass(besidePodOwnedBy(""));
      case QUEUED -> pair().gangScheduler("volcano").submit();
      case OLD_CHILDREN_REMAIN ->
          pair()
              .start()
              .slowToStop("worker-0")
              .edit(job -> job.runPolicy("suspend", true))
              .edit(job -> job.runPolicy("suspend", false));

      case UNSCHEDULABLE -> pair().submit().kubelet("worker-0", pod -> pod.unschedulable("no GPU"));
      case CONTAINER_WAITING ->
          pair().submit().kubelet("worker-0", pod -> pod.waiting("ErrImagePull", "no image"));
      case START_ORDER -> pair().role("PS", 1, "Never").setting("start-order", "PS").submit();
      case LOG_UNREADABLE ->
          pair().setting("stall-timeout", "10m").start().logUnreadable("worker-1").after("1h");
      case STARTING -> pair().submit();
      case RUNNING -> pair().start();
      case FAILURE_TOLERATED ->
          pair().spec("enableDynamicWorker", true).start().exit("worker-1", 1);
      case RESTART_REQUESTED -> pair().start().edit(job -> job.requestRestart(0));
      case SUSPENDED -> pair().runPolicy("suspend", true).submit();
      case UNKNOWN -> restartThatAnEarlierReleaseStored();
    };
  }

  private static SampleJob pair() {
    return workers(2, "Never");
  }

  private static JobScenario besidePodOwnedBy(String owner) {
    return new JobScenario(pair())
        .withoutPlanning()
        .appear(ChildKind.POD, pair().submit().manifest("worker-0"), owner)
        .withPlanning();
  }

  private static JobScenario onePass(JobScenario scenario) {
    scenario.pass();
    return scenario;
  }

  private static JobScenario restartThatAnEarlierReleaseStored() {
    return pair()
        .set(
            "/status/coxswain",
            "{'attempt': {'number': 1, 'delay': {'streak': 1, 'until': '2026-01-01T00:00:00Z'}},"
                + " 'history': [{'time': '2026-01-01T00:00:00Z', 'pod': 'j-worker-0', 'cause': 'It"
                + " failed'}]}")
        .submit();
  }
}
