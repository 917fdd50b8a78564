package io.coxswain.plan.resources;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.model.ChildKind.AUTOSCALER;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import org.junit.jupiter.api.Test;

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
}
