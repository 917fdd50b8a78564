package io.coxswain.plan.lifecycle;

import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.ChildKind.SERVICE;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.PENDING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SuspensionTest {

  @Test
  void aJobCreatedSuspendedHasNothingAndNoStartTime() {
    JobScenario scene =
        workers(2, "Never").runPolicy("suspend", true).gangScheduler("volcano").submit();

    assertThat(scene.conditions()).isEqualTo("Created Suspended");
    assertThat(scene.actions()).isEmpty();
    assertThat(scene.status().startTime()).isNull();
  }

  @Test
  void activeFallsOnlyAsPodsReallyGo() {
    JobScenario scene = suspend(workers(2, "Never").start().slowToStop("worker-1"), true);

    assertThat(scene.conditions()).isEqualTo("Created Running=False Suspended");
    assertThat(scene.counts("Worker")).isEqualTo("1/0/0");
    assertThat(scene.names(SERVICE)).isEmpty();
    assertThat(scene.gone("worker-1").counts("Worker")).isEqualTo("0/0/0");
  }

  @Test
  void aQuickResumeWaitsForTheOldPodsAndIgnoresHowTheyExit() {
    JobScenario scene =
        suspend(suspend(workers(2, "Never").start().slowToStop("worker-0"), true), false);

    scene.exit("worker-0", 1).gone("worker-0");

    assertThat(scene.conditions()).isEqualTo("Running=False Suspended=False Created");
    assertThat(scene.runAll().conditions()).isEqualTo("Created Suspended=False Running");
    assertThat(scene.ledger().restarts()).isZero();
    assertThat(scene.events()).containsExactly("TFJobSuspended", "TFJobResumed");
  }

  @Test
  void aResumeStartsAllReplicasAfreshFromTheLatestTemplate() {
    JobScenario scene = suspend(workers(2, "Never").start().exit("worker-1", 0), true);

    scene.edit(
        job -> job.runPolicy("suspend", false).pod("Worker", "nodeSelector", "{'gpu': 'a'}"));

    assertThat(scene.manifest("worker-1").at("/spec/nodeSelector")).isEqualTo(json("{'gpu': 'a'}"));
  }

  @Test
  void noDeadlineRunsAndAResumeRestartsTheClock() {
    JobScenario scene =
        workers(1, "Never")
            .runPolicy("activeDeadlineSeconds", 60)
            .setting("start-timeout", "2m")
            .submit()
            .after("50s");

    suspend(suspend(scene, true).after("1d"), false);

    assertThat(scene.status().startTime()).isEqualTo(JobScenario.START.plusSeconds(86_450));
    assertThat(scene.after("59s").state()).isEqualTo(PENDING);
    assertThat(scene.after("1s").state()).isEqualTo(FAILED);
  }

  @Test
  void suspensionEndsARestartButKeepsItsCost() {
    JobScenario scene = suspend(workers(1, "ExitCode").start().exit("worker-0", 137), true);

    assertThat(scene.conditions()).isEqualTo("Created Suspended");
    assertThat(scene.ledger().retries()).isEqualTo(1);
  }

  @Test
  void aCreateThatLandsLateIsRemoved() {
    JobScenario scene = workers(1, "Never").submit();
    JsonNode pod = scene.manifest("worker-0");

    assertThat(suspend(scene, true).appear(POD, pod, "job-uid").pods()).isEmpty();
  }

  private static JobScenario suspend(JobScenario scene, boolean suspend) {
    return scene.edit(job -> job.runPolicy("suspend", suspend));
  }
}
