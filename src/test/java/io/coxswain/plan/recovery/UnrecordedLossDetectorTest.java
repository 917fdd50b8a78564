package io.coxswain.plan.recovery;

import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.RESTARTING;
import static io.coxswain.model.status.JobState.SUCCEEDED;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.status.ReasonCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnrecordedLossDetectorTest {

  @Test
  void aLossThatNoOperatorSawVoidsSuccessThoughTheStatusNeverListedThePod() {
    JobScenario scenario = workers(2, "Never").submit();

    scenario.unseen(
        it ->
            it.edit(job -> job.set("/status", "{}")).vanish(POD, "j-worker-1").exit("worker-0", 0));

    assertThat(scenario.state()).isEqualTo(RESTARTING);
  }

  @ParameterizedTest
  @CsvSource({"j-worker-0, chief-0", "j-chief-0, worker-0"})
  void aLossThatNoOperatorSawVoidsSuccessUnderAStartOrderToo(String lost, String saved) {
    JobScenario scenario = chiefThenWorker().submit().run("chief-0");

    scenario.unseen(
        it -> it.edit(job -> job.set("/status", "{}")).vanish(POD, lost).exit(saved, 0));

    assertThat(scenario.state()).isEqualTo(RESTARTING);
  }

  @Test
  void aRoleThatWaitsForItsTurnIsNotTakenForLost() {
    JobScenario scenario = chiefThenWorker().setting("start-order", "Worker,Chief").submit();

    scenario.exit("worker-0", 0);

    assertThat(scenario.recovery().restarts()).isZero();
    assertThat(scenario.pods()).contains("chief-0");
  }

  @Test
  void aLaterRoleIsTakenForLostThoughTheStatusShowsAnEarlierOneRunning() {
    JobScenario scenario = chiefThenWorker().submit().withoutPlanning().run("chief-0");
    // This pass stores that the Chief runs, and creates the Worker's pod.
    scenario.pass();

    scenario.vanish(POD, "j-worker-0").exit("chief-0", 0).withPlanning().settle();

    assertThat(scenario.state()).isEqualTo(RESTARTING);
  }

  @Test
  void anUnrecordedLossFailsAJobThatAskedForDisruptionsToFailIt() {
    JobScenario scenario = workers(2, "Never").setting("on-disruption", "fail").submit();

    scenario.unseen(
        it ->
            it.edit(job -> job.set("/status", "{}")).vanish(POD, "j-worker-1").exit("worker-0", 0));

    assertThat(scenario.state()).isEqualTo(FAILED);
  }

  @Test
  void theLossOfALaterRoleVoidsSuccessThoughDisruptionsAreNotFree() {
    JobScenario scenario =
        chiefThenWorker()
            .setting("on-disruption", "fail")
            .submit()
            .withoutPlanning()
            .run("chief-0");
    scenario.pass();

    scenario.vanish(POD, "j-worker-0").exit("chief-0", 0).withPlanning().settle();

    assertThat(scenario.state()).isEqualTo(FAILED);
  }

  @Test
  void aFirstRoleThatEndsBeforeItIsSeenToRunDoesNotFailTheJob() {
    JobScenario scenario = chiefThenWorker().setting("on-disruption", "fail").submit();

    scenario.unseen(it -> it.exit("chief-0", 0));

    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void aRoleThatWasSeenToWaitUntilTrainingEndedIsNotTakenForLost() {
    JobScenario scenario =
        chiefThenWorker().submit().kubelet("chief-0", pod -> pod.running().notReady());
    assertThat(scenario.reason()).isEqualTo(ReasonCode.START_ORDER);

    assertThat(scenario.exit("chief-0", 0).state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void aReplicaThatWasScaledAwayAndBackIsNotTakenForLost() {
    JobScenario scenario =
        workers(2, "Never")
            .submit()
            .slowToStop("worker-1")
            .edit(job -> job.role("Worker", "replicas", 1));

    scenario.edit(job -> job.role("Worker", "replicas", 2)).exit("worker-0", 0);

    assertThat(scenario.recovery().restarts()).isZero();
  }

  private static SampleJob chiefThenWorker() {
    return tfJob().roles("Chief=1 Worker=1").gang().setting("start-order", "Chief,Worker");
  }
}
