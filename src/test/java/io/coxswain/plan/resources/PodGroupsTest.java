package io.coxswain.plan.resources;

import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.fixture.SampleJob.tfJob;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.PLUGIN_GROUP;
import static io.coxswain.model.ChildKind.POD;
import static io.coxswain.model.ChildKind.SERVICE;
import static io.coxswain.model.ChildKind.VOLCANO_GROUP;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.model.ChildKind;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PodGroupsTest {

  @Test
  void volcanoHoldsPodsBackUntilItAdmitsTheGroupAndTheJobMakesNoWrites() {
    JobScenario scenario =
        workers(2, "Never")
            .gangScheduler("Volcano")
            .set("/metadata/annotations", "{'team': 'a'}")
            .runPolicy("schedulingPolicy", "{'queue': 'gpu', 'priorityClass': 'high'}")
            .submit()
            .groupPhase("Pending");
    int writes = scenario.writes();

    assertThat(scenario.after("1d").settle().writes()).isEqualTo(writes);
    assertThat(scenario.pods()).isEmpty();
    assertThat(scenario.cause()).contains("queue gpu");
    assertThat(scenario.manifest(VOLCANO_GROUP, "j").at("/metadata/annotations/team").asString())
        .isEqualTo("a");
    assertThat(spec(scenario, VOLCANO_GROUP))
        .isEqualTo(
            json(
                "{'minMember': 2, 'minResources': {}, 'queue': 'gpu', 'priorityClassName':"
                    + " 'high'}"));

    JsonNode pod = scenario.groupPhase("Inqueue").manifest("worker-1");
    assertThat(pod.at("/spec/schedulerName").asString()).isEqualTo("volcano");
    assertThat(pod.at("/metadata/annotations/scheduling.k8s.io~1group-name").asString())
        .isEqualTo("j");
    assertThat(pod.at("/metadata/annotations/volcano.sh~1task-spec").asString())
        .isEqualTo("worker");
  }

  @Test
  void schedulerPluginsGetsTheGroupFirstAndThePodsAtOnce() {
    JobScenario scenario =
        workers(3, "Never")
            .gangScheduler("co")
            .runPolicy(
                "schedulingPolicy",
                "{'minAvailable': 2, 'minResources': {'cpu': 9}, 'scheduleTimeoutSeconds': 30}")
            .submit();

    assertThat(scenario.actions().get(0).kind()).isEqualTo(PLUGIN_GROUP);
    assertThat(spec(scenario, PLUGIN_GROUP))
        .isEqualTo(
            json("{'minMember': 2, 'minResources': {'cpu': 9}, 'scheduleTimeoutSeconds': 30}"));
    JsonNode pod = scenario.manifest("worker-2");
    assertThat(pod.at("/spec/schedulerName").asString()).isEqualTo("co");
    assertThat(pod.at("/metadata/labels/scheduling.x-k8s.io~1pod-group").asString()).isEqualTo("j");
  }

  @Test
  void withNoGangSchedulerThePolicyIsIgnored() {
    JobScenario scenario =
        workers(1, "Never").runPolicy("schedulingPolicy", "{'queue': 'gpu'}").submit();

    assertThat(scenario.actions()).extracting(ChildAction::kind).containsExactly(SERVICE, POD);
  }

  @Test
  void aTemplateKeepsItsOwnSchedulerWithAWarning() {
    JobScenario scenario =
        workers(1, "Never").gangScheduler("co").pod("Worker", "schedulerName", "'mine'").submit();

    assertThat(scenario.manifest("worker-0").at("/spec/schedulerName").asString())
        .isEqualTo("mine");
    assertThat(scenario.events()).containsExactly("SetPodTemplateSchedulerName");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          null | 0 | {'cpu': '4500m', 'memory': '1Gi', 'nvidia.com/gpu': '2'}
          2    | 0 | {'cpu': '2500m', 'memory': '1Gi', 'nvidia.com/gpu': '1'}
          2    | 9 | {'cpu': '4', 'nvidia.com/gpu': '2'}
          """)
  void resourcesAreThoseOfTheFirstPodsByPriorityAndThenByName(
      String minAvailable, int workerPriority, String resources) {
    String container = "[{'name': 'tensorflow', 'image': 'i', 'resources': %s}]";
    JobScenario scenario =
        tfJob()
            .roles("Worker=2 PS=1")
            .gangScheduler("co")
            .pod(
                "PS",
                "containers",
                container.formatted(
                    "{'requests': {'cpu': '500m', 'memory': '1Gi'}, 'limits': {'cpu': 8}}"))
            .pod(
                "Worker",
                "containers",
                container.formatted("{'limits': {'cpu': 2, 'nvidia.com/gpu': 1}}"))
            .pod("Worker", "priorityClassName", "'high'")
            .runPolicy("schedulingPolicy/minAvailable", minAvailable)
            .submit()
            .priorities(Map.of("high", workerPriority));

    assertThat(spec(scenario, PLUGIN_GROUP).path("minResources")).isEqualTo(json(resources));
  }

  @ParameterizedTest
  @CsvSource({"null, 6", "5, 5"})
  void underAStartOrderTheGroupNeverAsksForPodsThatWaitForIt(String minAvailable, int atLast) {
    JobScenario scenario =
        tfJob()
            .roles("Chief=1 PS=2 Worker=3")
            .setting("start-order", "PS,Chief")
            .gangScheduler("co")
            .runPolicy("schedulingPolicy/minAvailable", minAvailable)
            .submit();

    assertThat(minMember(scenario)).isEqualTo(scenario.pods().size()).isEqualTo(2);
    assertThat(minMember(scenario.runAll())).isEqualTo(scenario.pods().size()).isEqualTo(3);
    assertThat(minMember(scenario.runAll())).isEqualTo(atLast);
  }

  @Test
  void aReplacementDoesNotWaitForAReplicaThatHasFinished() {
    JobScenario scenario =
        workers(3, "ExitCode")
            .alone()
            .gangScheduler("co")
            .start()
            .exit("worker-2", 0)
            .exit("worker-1", 137);

    assertThat(minMember(scenario)).isEqualTo(2);
  }

  @Test
  void theGroupIsWrittenOnlyWhenItChangesAndGoesWithSuspensionAndTheEnd() {
    JobScenario scenario = workers(2, "Never").gangScheduler("co").start();
    assertThat(scenario.actions()).filteredOn(action -> action.kind() == PLUGIN_GROUP).hasSize(1);

    assertThat(minMember(scenario.edit(job -> job.roles("Worker=3")))).isEqualTo(3);
    assertThat(scenario.edit(job -> job.runPolicy("suspend", true)).names(PLUGIN_GROUP)).isEmpty();
    assertThat(scenario.edit(job -> job.runPolicy("suspend", false)).names(PLUGIN_GROUP))
        .hasSize(1);
    assertThat(scenario.exit("worker-0", 0).names(PLUGIN_GROUP)).isEmpty();
  }

  @Test
  void volcanosGroupShrinksOnlyOnceThePodThatSucceededIsGone() {
    JobScenario scenario =
        workers(3, "Never").gangScheduler("volcano").submit().groupPhase("Inqueue").runAll();

    assertThat(spec(scenario.exit("worker-2", 0), VOLCANO_GROUP).path("minMember").asInt())
        .isEqualTo(3);
    assertThat(spec(scenario.gone("worker-2"), VOLCANO_GROUP).path("minMember").asInt())
        .isEqualTo(2);
  }

  @Test
  void aMinimumOf0MeansAllReplicas() {
    SampleJob job =
        workers(3, "Never").gangScheduler("co").runPolicy("schedulingPolicy/minAvailable", 0);

    assertThat(minMember(job.submit())).isEqualTo(3);
  }

  private static int minMember(JobScenario scenario) {
    return spec(scenario, PLUGIN_GROUP).path("minMember").asInt();
  }

  private static JsonNode spec(JobScenario scenario, ChildKind kind) {
    return scenario.manifest(kind, "j").path("spec");
  }
}
