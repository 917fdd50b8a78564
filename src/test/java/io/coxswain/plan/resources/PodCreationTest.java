package io.coxswain.plan.resources;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.ChildKind.SERVICE;
import static io.coxswain.model.status.JobState.FAILED;
import static io.coxswain.model.status.JobState.PENDING;
import static io.coxswain.model.status.JobState.RESTARTING;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.observed.CreateRefusal;
import io.coxswain.text.Json;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PodCreationTest {

  @Test
  void servicesComeNoLaterThanTheirPodsAndAnEmptyRoleGetsNeither() {
    JobScenario scene = tfJob().roles("PS=0 Worker=2").submit();

    assertThat(scene.actions())
        .extracting(action -> action.kind() + " " + action.name())
        .containsExactly(
            "SERVICE j-worker-0", "SERVICE j-worker-1", "POD j-worker-0", "POD j-worker-1");
  }

  @Test
  void aMissingServiceIsCreatedAgain() {
    assertThat(workers(1, "Never").start().vanish(SERVICE, "j-worker-0").names(SERVICE)).hasSize(1);
  }

  @Test
  void aWideJobIsLaunchedOverSeveralPassesAndKeepsASmallStatus() {
    JobScenario scene = new JobScenario(job("JAXJob").roles("Worker=1000"));

    scene.pass();
    assertThat(scene.pods()).hasSize(256);

    assertThat(scene.settle().pods()).hasSize(1000);
    assertThat(Json.write(scene.status())).hasSizeLessThan(1000);
  }

  @Test
  void aPodOfAnEarlierJobIsWaitedForAndNeverTouched() {
    JsonNode old = workers(2, "Never").submit().manifest("worker-0");

    JobScenario scene =
        new JobScenario(workers(2, "Never")).appear(POD, old, "earlier").exit("worker-0", 1);

    assertThat(scene.state()).isEqualTo(PENDING);
    assertThat(scene.cause()).contains("j-worker-0", "earlier job");
    assertThat(scene.created("worker-0")).isZero();
    assertThat(scene.gone("worker-0").created("worker-0")).isEqualTo(1);
  }

  @Test
  void aRefusalThatCanPassIsExplainedAndTriedAgainAlone() {
    JobScenario scene =
        new JobScenario(workers(3, "Never"))
            .refuse(CreateRefusal.Cause.PASSING, "worker-1", "exceeded quota");

    assertThat(scene.after("3s").pods()).isEmpty();
    assertThat(scene.cause()).contains("j-worker-1", "exceeded quota");
    assertThat(scene.after("1s").pods()).hasSize(3);
    assertThat(scene.actions().get(0).name()).isEqualTo("j-worker-1");
  }

  @Test
  void aPodThatTheServerCallsInvalidFailsAJobThatHasNotStarted() {
    JobScenario scene =
        new JobScenario(workers(2, "Never"))
            .refuse(CreateRefusal.Cause.INVALID, "worker-1", "no such volume");

    assertThat(scene.state()).isEqualTo(FAILED);
    assertThat(scene.cause()).contains("no such volume");
  }

  @Test
  void aPodThatTheServerCallsInvalidNeverFailsAStartedJob() {
    JobScenario scene = workers(2, "ExitCode").start();

    scene.unseen(
        it ->
            it.exit("worker-1", 137)
                .refuse(CreateRefusal.Cause.INVALID, "worker-1", "no such volume"));

    assertThat(scene.state()).isEqualTo(RESTARTING);
    assertThat(scene.cause()).contains("no such volume");
  }
}
