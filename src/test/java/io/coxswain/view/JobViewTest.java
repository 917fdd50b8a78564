package io.coxswain.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.http.OpenApi;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.FailureLog;
import io.coxswain.model.status.JobState;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JobViewTest {
  private static final FailureLogView NO_LOGS = FailureLogView.withheld("No right.");

  @Test
  void aFailedJobNamesTheReplicaItsNodeAndItsExitCode() {
    JsonNode detail = detail(SampleJob.workers(2, "Never").alone().start().exit("worker-1", 3));

    assertThat(Json.text(detail, "state")).isEqualTo("Failed");
    assertThat(Json.text(detail, "reason")).isEqualTo("PodFailed");
    assertThat(Json.text(detail, "cause")).contains("j-worker-1", "exit code 3");
    assertThat(states(detail)).containsExactly("Running", "Failed");
    assertThat(detail.at("/replicas/0/exitCode").isNull()).isTrue();
    assertThat(detail.at("/replicas/1/exitCode").asInt()).isEqualTo(3);
    assertThat(detail.at("/replicas/1/node").asString()).isEqualTo("node-worker-1");
    assertThat(detail.at("/replicaCounts/failed").asInt()).isEqualTo(1);
  }

  @Test
  void aPodThatTheOperatorStoppedIsNotSaidToHavePassedADeadline() {
    JobScenario failed = SampleJob.workers(2, "Never").alone().start().exit("worker-1", 3);

    JsonNode detail =
        detail(failed.kubelet("worker-0", pod -> pod.failedFor("DeadlineExceeded", "too late")));

    assertThat(detail.at("/replicas/0/reason").asString()).isEqualTo("Stopped");
  }

  @Test
  void aVerdictOutlivesItsPod() {
    Job job = SampleJob.workers(2, "Never").alone().start().exit("worker-1", 0).job();

    assertThat(states(JobView.detail(job, List.of(), RetentionPolicy.KEEP_ALL, NO_LOGS)))
        .containsExactly("Absent", "Succeeded");
  }

  @Test
  void thePodsOfAnEarlierJobOfTheSameNameAreNotShown() {
    ObservedPod earlier = SampleJob.workers(1, "Never").alone().start().pod("worker-0");
    Job job = SampleJob.workers(1, "Never").alone().set("/metadata/uid", "'later'").read();

    assertThat(states(JobView.detail(job, List.of(earlier), RetentionPolicy.KEEP_ALL, NO_LOGS)))
        .containsExactly("Absent");
  }

  @Test
  void aPodThatIsBeingDeletedIsTerminating() {
    assertThat(states(detail(SampleJob.workers(2, "Never").alone().start().delete("worker-0"))))
        .containsExactly("Terminating", "Running");
  }

  @Test
  void restartsComeWithTheirCauses() {
    JsonNode detail =
        detail(SampleJob.workers(2, "ExitCode").alone().start().exit("worker-1", 137).after("1m"));

    assertThat(detail.path("restartCount").asInt()).isEqualTo(1);
    assertThat(detail.at("/restarts/0/pod").asString()).isEqualTo("j-worker-1");
    assertThat(detail.at("/restarts/0/reason").asString()).isEqualTo("KilledBySignal");
    assertThat(detail.at("/restarts/0/cause").asString()).contains("137");
    assertThat(states(detail)).containsExactly("Running", "Pending");
  }

  @Test
  void theReasonTellsAMissedDeadlineFromExhaustedRetries() {
    assertThat(Json.text(detail(SampleJobs.pastItsDeadline()), "reason"))
        .isEqualTo("DeadlineExceeded");
    assertThat(Json.text(detail(SampleJobs.outOfRetries()), "reason"))
        .isEqualTo("BackoffLimitExceeded");
  }

  @Test
  void aStatusThatWasWrittenWithoutACodeHasANullReason() {
    JsonNode summary = JobView.summary(SampleJobs.of("old", JobState.FAILED, "It failed."));

    assertThat(summary.get("reason").isNull()).isTrue();
    OpenApi.check("Job", summary);
  }

  @Test
  void eachSettingSaysWhereItCameFrom() {
    JsonNode detail =
        detail(SampleJob.workers(1, "Never").gang().byDefault("start-timeout", "1h").submit());

    assertThat(detail.path("settings").valueStream().map(Json::write))
        .contains(
            "{\"name\":\"recovery\",\"value\":\"gang\",\"origin\":\"annotation\"}",
            "{\"name\":\"start-timeout\",\"value\":\"1h\",\"origin\":\"cluster\"}",
            "{\"name\":\"stall-timeout\",\"value\":\"never\",\"origin\":\"default\"}");
  }

  @Test
  void onlyAFinishedJobHasATimeOfDeletion() {
    JobScenario scenario =
        SampleJob.workers(1, "Never").runPolicy("ttlSecondsAfterFinished", 90).start();

    assertThat(detail(scenario).path("deleteTime").isNull()).isTrue();
    assertThat(detail(scenario.exit("worker-0", 0)).path("deleteTime").asString())
        .isEqualTo(JobScenario.START.plusSeconds(90).toString());
  }

  @Test
  void anInvalidJobHasDetailsToo() {
    assertThat(Json.text(detail(SampleJob.tfJob().submit()), "cause")).contains("tfReplicaSpecs");
  }

  @Test
  void aKubeletsRestartsAreListedAndCountedApartFromRetries() {
    Job job = SampleJobs.restartedInPlace(JobState.FAILED, 2);

    JsonNode detail = JobView.detail(job, List.of(), RetentionPolicy.KEEP_ALL, NO_LOGS);

    OpenApi.check("Story", detail);
    assertThat(detail.path("retries").asInt()).isZero();
    assertThat(detail.path("containerRestarts").asInt()).isEqualTo(2);
    assertThat(detail.at("/restarts/1/container").asString()).isEqualTo("tensorflow");
    assertThat(detail.at("/restarts/1/step").asInt()).isEqualTo(5);
    assertThat(detail.at("/restarts/1/epoch").isNull()).isTrue();
  }

  @Test
  void anErrorIsShownWithoutTerminalControls() {
    FailureLog log =
        new FailureLog(List.of(SampleJobs.keyError("p", 0, true, "\33[2J'lr'")), List.of());

    JsonNode logs = new FailureLogView(true, log, null).toJson();

    OpenApi.check("FailureLogs", logs);
    OpenApi.check("ProgramError", logs.at("/first/0/error"));
    assertThat(logs.at("/first/0/error/message").asString()).isEqualTo("'lr'");
  }

  @Test
  void progressGivesTheTimeAtWhichTheLastEpochShouldEnd() {
    Job job =
        SampleJobs.withRecovery(
            JobState.RUNNING,
            "{'progress': {'step': 40, 'total': 100, 'epoch': 1, 'lastEpoch': 3, 'stepsPerSecond':"
                + " 2, 'time': '2030-01-01T00:00:00Z'}}");

    JsonNode progress = JobView.summary(job).path("progress");

    OpenApi.check("Progress", progress);
    assertThat(Json.text(progress, "estimatedEndTime")).isEqualTo("2030-01-01T00:02:10Z");
    assertThat(Json.text(progress, "estimateScope")).isEqualTo("training");
  }

  @Test
  void labelsAreShownAndSelectedBy() {
    Job job = SampleJob.workers(1, "Never").set("/metadata/labels", "{'sweep': 'lr'}").read();

    assertThat(JobView.summary(job).path("labels")).isEqualTo(SampleJob.json("{'sweep': 'lr'}"));
    assertThat(JobFilter.parse(Map.of("labelSelector", "sweep in (lr)")).matches(job)).isTrue();
    assertThat(JobFilter.parse(Map.of("labelSelector", "!sweep")).matches(job)).isFalse();
    assertThatThrownBy(() -> JobFilter.parse(Map.of("labelSelector", "sweep in")))
        .isInstanceOf(BadParameterException.class)
        .hasMessageStartingWith("labelSelector cannot be");
  }

  @Test
  void thePodAtFaultIsNamedWhileItsFailureIsHeldOrRecoveredFromAndAfterItHasGone() {
    JobScenario held = SampleJob.workers(2, "Never").start().exit("worker-1", 1);
    JobScenario restarting = SampleJob.workers(2, "ExitCode").start().exit("worker-1", 137);

    assertThat(Json.text(detail(held), "podAtFault")).isEqualTo("j-worker-1");
    assertThat(Json.text(detail(held.after("2m").gone("worker-1")), "podAtFault"))
        .isEqualTo("j-worker-1");
    assertThat(Json.text(detail(restarting), "podAtFault")).isEqualTo("j-worker-1");
    assertThat(detail(restarting.runAll()).get("podAtFault").isNull()).isTrue();
  }

  private static JsonNode detail(JobScenario scenario) {
    List<ObservedPod> pods = scenario.pods().stream().map(scenario::pod).toList();
    JsonNode detail = JobView.detail(scenario.job(), pods, RetentionPolicy.KEEP_ALL, NO_LOGS);
    OpenApi.check("Story", detail);
    return detail;
  }

  private static List<String> states(JsonNode detail) {
    return detail.path("replicas").valueStream().map(each -> Json.text(each, "state")).toList();
  }
}
