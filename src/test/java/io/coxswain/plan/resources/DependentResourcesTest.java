package io.coxswain.plan.resources;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.model.ChildKind.AUTOSCALER;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.DesiredResource;
import io.coxswain.model.Job;
import io.coxswain.model.JobSpec;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.observed.ObservedLogs;
import io.coxswain.model.observed.ObservedState;
import io.coxswain.model.observed.ReferenceLookup;
import io.coxswain.plan.Planner;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DependentResourcesTest {
  private final JobScenario scenario =
      job("PyTorchJob")
          .roles("Worker=2")
          .spec(
              "elasticPolicy",
              "{'minReplicas': 1, 'maxReplicas': 4, 'metrics': [{'type': 'Resource'}]}")
          .start();

  @Test
  void anElasticJobWithMetricsHasAnAutoscalerThatFollowsItsPolicy() {
    scenario.edit(job -> job.spec("elasticPolicy/maxReplicas", 8));

    assertThat(scenario.manifest(AUTOSCALER, "j").path("spec"))
        .isEqualTo(
            json(
                """
                {'minReplicas': 1, 'maxReplicas': 8, 'metrics': [{'type': 'Resource'}],
                 'scaleTargetRef': {'apiVersion': 'kubeflow.org/v1', 'kind': 'PyTorchJob', 'name': 'j'}}
                """));
  }

  @Test
  void theAutoscalersOwnResizingIsNotClampedAndDoesNotRewriteIt() {
    scenario.edit(job -> job.roles("Worker=5"));

    assertThat(scenario.pods()).hasSize(5);
    assertThat(scenario.actions()).filteredOn(action -> action.kind() == AUTOSCALER).hasSize(1);
  }

  @Test
  void theDigestOfAResourceWithOnlyASpecIsThatOfItsSpec() {
    JsonNode manifest = scenario.manifest(AUTOSCALER, "j");
    byte[] spec = Json.write(manifest.path("spec")).getBytes(UTF_8);

    assertThat(Json.text(manifest.at("/metadata/annotations"), Labels.DIGEST))
        .isEqualTo(UUID.nameUUIDFromBytes(spec).toString());
  }

  @Test
  void everyResourceThatAKindDeclaresIsCreatedWithItsOwnNameAndBody() {
    Job job =
        declaring(
            new DesiredResource(AUTOSCALER, "one", Json.object().put("data", "1")),
            new DesiredResource(AUTOSCALER, "two", Json.object().put("data", "2")));
    ObservedState nothing =
        new ObservedState(
            List.of(), NodeHealth.UNKNOWN, Map.of(), ObservedLogs.NONE, null, ReferenceLookup.NONE);

    List<JsonNode> created =
        Planner.plan(job, nothing, JobScenario.START).actions().stream()
            .filter(action -> action.kind() == AUTOSCALER)
            .<JsonNode>map(action -> ((ChildAction.Create) action).manifest().get())
            .toList();

    assertThat(created)
        .map(each -> each.at("/metadata/name").asString() + "=" + Json.text(each, "data"))
        .containsExactly("one=1", "two=2");
    assertThat(created)
        .map(each -> Json.text(each.at("/metadata/annotations"), Labels.DIGEST))
        .doesNotHaveDuplicates();
  }

  @Test
  void theAutoscalerGoesWithItsMetrics() {
    assertThat(scenario.edit(job -> job.spec("elasticPolicy/metrics", "[]")).names(AUTOSCALER))
        .isEmpty();
  }

  @Test
  void theAutoscalerGoesWhileSuspendedAndWhenTheJobEnds() {
    assertThat(scenario.edit(job -> job.runPolicy("suspend", true)).names(AUTOSCALER)).isEmpty();
    assertThat(scenario.edit(job -> job.runPolicy("suspend", false)).names(AUTOSCALER)).hasSize(1);
    assertThat(scenario.exit("worker-1", 0).names(AUTOSCALER)).isEmpty();
  }

  private static Job declaring(DesiredResource... resources) {
    Job job = job("JAXJob").roles("Worker=1").read();
    JobSpec spec = job.spec();
    JobSpec declared =
        new JobSpec(
            spec.workload().withDependentResources(List.of(resources)),
            spec.runPolicy(),
            spec.settings(),
            spec.recovery(),
            spec.restart(),
            null,
            false,
            List.of(),
            List.of(),
            Map.of(),
            null,
            null);
    return new Job(job.id(), 1, 1, job.created(), false, declared, job.status());
  }
}
