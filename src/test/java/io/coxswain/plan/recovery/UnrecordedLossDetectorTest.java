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
import io.coxswain.model.Replica;
import io.coxswain.model.status.ReasonCode;
import io.coxswain.plan.Plan;
import io.coxswain.plan.Planner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UnrecordedLossDetectorTest {

  @Test
  void aLossThatNoOperatorSawVoidsSuccessThoughTheStatusNeverListedThePod() {
    JobScenario scenario = workers(2, "Never").submit();

    scenario.unseen(
        it ->
            it.edit(job -> job.set("/status", "{}")).vanish(POD, "j-worker-1").exit("worker-0", 0));

    assertThat(scenario.state()).isEqualTo(RESTARTING);
  }

  @Test
  void theLossOfTheFirstRoleVoidsSuccessThoughTheStatusNeverListedThePod() {
    JobScenario scenario = chiefThenWorker().submit().run("chief-0");

    scenario.unseen(
        it ->
            it.edit(job -> job.set("/status", "{}")).vanish(POD, "j-chief-0").exit("worker-0", 0));

    assertThat(scenario.state()).isEqualTo(RESTARTING);
  }

  @Test
  void aLaterRoleIsStoredAsRequestedBeforeItsPodIsCreated() {
    JobScenario scenario =
        chiefThenWorker().submit().kubelet("chief-0", pod -> pod.running().notReady());
    scenario.withoutPlanning().run("chief-0");

    Plan plan = Planner.plan(scenario.job(), scenario.observe(), scenario.now());

    assertThat(plan.mustStoreFirst()).isTrue();
    assertThat(plan.status().recovery().attempt().requested().members())
        .containsExactly(new Replica("worker", 0));
    assertThat(scenario.withPlanning().settle().recovery().attempt().requested().members())
        .isEmpty();
  }

  @Test
  void theLossOfALaterRoleVoidsSuccessThoughTheFirstWasSlowToBecomeReady() {
    JobScenario scenario =
        chiefThenWorker().submit().kubelet("chief-0", pod -> pod.running().notReady());
    scenario.withoutPlanning().run("chief-0").pass();

    scenario.vanish(POD, "j-worker-0").exit("chief-0", 0).withPlanning().settle();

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

  @ParameterizedTest
  @ValueSource(strings = {"replace", "fail"})
  void aFirstRoleThatEndsBeforeItIsSeenToRunSucceedsAtOnce(String onDisruption) {
    JobScenario scenario = chiefThenWorker().setting("on-disruption", onDisruption).submit();

    scenario.exit("chief-0", 0);

    assertThat(scenario.state()).isEqualTo(SUCCEEDED);
    assertThat(scenario.recovery().restarts()).isZero();
  }

  @Test
  void aRoleThatWaitsIsNotTakenForLostWhileTheStatusGivesAnotherReason() {
    JobScenario scenario = chiefThenWorker().submit().evict("chief-0").gone("chief-0").after("5s");
    scenario.kubelet("chief-0", pod -> pod.running().notReady());
    assertThat(scenario.reason()).isNotEqualTo(ReasonCode.START_ORDER);

    assertThat(scenario.exit("chief-0", 0).state()).isEqualTo(SUCCEEDED);
  }

  @Test
  void aPodThatWaitsForTheNextBatchIsNotTakenForLost() {
    JobScenario scenario =
        new JobScenario(workers(300, "Never").setting("on-disruption", "fail")).withoutPlanning();
    scenario.pass();

    scenario.exit("worker-1", 0).withPlanning().settle();

    assertThat(scenario.state().isFinal()).isFalse();
    assertThat(scenario.pods()).contains("worker-299");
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
