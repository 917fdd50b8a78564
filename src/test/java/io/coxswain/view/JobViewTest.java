package io.coxswain.view;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.http.OpenApi;
import io.coxswain.model.Job;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.text.Json;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class JobViewTest {
  private static final FailureLogView NO_LOGS = FailureLogView.withheld("No right.");

  @Test
  void aFailedJobNamesTheReplicaItsNodeAndItsExitCode() {
    JsonNode story = story(SampleJob.workers(2, "Never").alone().start().exit("worker-1", 3));

    assertThat(Json.text(story, "state")).isEqualTo("Failed");
    assertThat(Json.text(story, "cause")).contains("j-worker-1", "exit code 3");
    assertThat(states(story)).containsExactly("Running", "Failed");
    assertThat(story.at("/replicas/0/exitCode").isNull()).isTrue();
    assertThat(story.at("/replicas/1/exitCode").asInt()).isEqualTo(3);
    assertThat(story.at("/replicas/1/node").asString()).isEqualTo("node-worker-1");
    assertThat(story.at("/replicaCounts/failed").asInt()).isEqualTo(1);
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
    assertThat(states(story(SampleJob.workers(2, "Never").alone().start().delete("worker-0"))))
        .containsExactly("Terminating", "Running");
  }

  @Test
  void restartsComeWithTheirCauses() {
    JsonNode story =
        story(SampleJob.workers(2, "ExitCode").alone().start().exit("worker-1", 137).after("1m"));

    assertThat(story.path("restartCount").asInt()).isEqualTo(1);
    assertThat(story.at("/restarts/0/pod").asString()).isEqualTo("j-worker-1");
    assertThat(story.at("/restarts/0/cause").asString()).contains("137");
    assertThat(states(story)).containsExactly("Running", "Pending");
  }

  @Test
  void eachSettingSaysWhereItCameFrom() {
    JsonNode story =
        story(SampleJob.workers(1, "Never").gang().byDefault("start-timeout", "1h").submit());

    assertThat(story.path("settings").valueStream().map(Json::write))
        .contains(
            "{\"name\":\"recovery\",\"value\":\"gang\",\"origin\":\"annotation\"}",
            "{\"name\":\"start-timeout\",\"value\":\"1h\",\"origin\":\"cluster\"}",
            "{\"name\":\"stall-timeout\",\"value\":\"never\",\"origin\":\"default\"}");
  }

  @Test
  void onlyAFinishedJobHasATimeOfDeletion() {
    JobScenario scenario =
        SampleJob.workers(1, "Never").runPolicy("ttlSecondsAfterFinished", 90).start();

    assertThat(story(scenario).path("deleteTime").isNull()).isTrue();
    assertThat(story(scenario.exit("worker-0", 0)).path("deleteTime").asString())
        .isEqualTo(JobScenario.START.plusSeconds(90).toString());
  }

  @Test
  void anInvalidJobHasAStoryToo() {
    assertThat(Json.text(story(SampleJob.tfJob().submit()), "cause")).contains("tfReplicaSpecs");
  }

  private static JsonNode story(JobScenario scenario) {
    List<ObservedPod> pods = scenario.pods().stream().map(scenario::pod).toList();
    JsonNode story = JobView.detail(scenario.job(), pods, RetentionPolicy.KEEP_ALL, NO_LOGS);
    OpenApi.check("Story", story);
    return story;
  }

  private static List<String> states(JsonNode story) {
    return story.path("replicas").valueStream().map(each -> Json.text(each, "state")).toList();
  }
}
