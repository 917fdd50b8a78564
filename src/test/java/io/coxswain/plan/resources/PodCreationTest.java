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
    JobScenario scenario = tfJob().roles("PS=0 Worker=2").submit();

    assertThat(scenario.actions())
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
    JobScenario scenario = new JobScenario(job("JAXJob").roles("Worker=1000"));

    scenario.pass();
    assertThat(scenario.pods()).hasSize(256);

    assertThat(scenario.settle().pods()).hasSize(1000);
    assertThat(Json.write(scenario.status())).hasSizeLessThan(1000);
  }

  @Test
  void aPodOfAnEarlierJobIsWaitedForAndNeverTouched() {
    JsonNode old = workers(2, "Never").submit().manifest("worker-0");

    JobScenario scenario =
        new JobScenario(workers(2, "Never")).appear(POD, old, "earlier").exit("worker-0", 1);

    assertThat(scenario.state()).isEqualTo(PENDING);
    assertThat(scenario.cause()).contains("j-worker-0", "earlier job");
    assertThat(scenario.created("worker-0")).isZero();
    assertThat(scenario.gone("worker-0").created("worker-0")).isEqualTo(1);
  }

  @Test
  void aRefusalThatCanPassIsExplainedAndTriedAgainAlone() {
    JobScenario scenario =
        new JobScenario(workers(3, "Never"))
            .refuse(CreateRefusal.Cause.TRANSIENT, "worker-1", "exceeded quota");

    assertThat(scenario.after("3s").pods()).isEmpty();
    assertThat(scenario.cause()).contains("j-worker-1", "exceeded quota");
    assertThat(scenario.after("1s").pods()).hasSize(3);
    assertThat(scenario.actions().get(0).name()).isEqualTo("j-worker-1");
  }

  @Test
  void aPodThatTheServerCallsInvalidFailsAJobThatHasNotStarted() {
    JobScenario scenario =
        new JobScenario(workers(2, "Never"))
            .refuse(CreateRefusal.Cause.INVALID, "worker-1", "no such volume");

    assertThat(scenario.state()).isEqualTo(FAILED);
    assertThat(scenario.cause()).contains("no such volume");
  }

  @Test
  void aPodThatTheServerCallsInvalidNeverFailsAStartedJob() {
    JobScenario scenario = workers(2, "ExitCode").start();

    scenario.unseen(
        it ->
            it.exit("worker-1", 137)
                .refuse(CreateRefusal.Cause.INVALID, "worker-1", "no such volume"));

    assertThat(scenario.state()).isEqualTo(RESTARTING);
    assertThat(scenario.cause()).contains("no such volume");
  }
}
