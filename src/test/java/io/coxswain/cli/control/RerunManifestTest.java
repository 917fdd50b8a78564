package io.coxswain.cli.control;

import static io.coxswain.fixture.SampleJob.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.SampleJob;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RerunManifestTest {
  @Test
  void nothingOfTheOldJobsLifeIsCarriedOver() {
    JsonNode old =
        json(
            """
            {'metadata': {'name': 'j', 'uid': 'u', 'resourceVersion': '9', 'finalizers': ['f'], 'ownerReferences': [{}],
               'labels': {'sweep': 'lr', 'kueue.x-k8s.io/queue-name': 'q', 'kueue.x-k8s.io/prebuilt-workload-name': 'w',
                 'app.kubernetes.io/instance': 'app', 'kustomize.toolkit.fluxcd.io/name': 'k'},
               'annotations': {'coxswain.io/recovery': 'gang', 'coxswain.io/restart-attempt': 'u/0',
                 'kubectl.kubernetes.io/last-applied-configuration': '{}', 'meta.helm.sh/release-name': 'r'}},
             'spec': {'runPolicy': {'suspend': true, 'backoffLimit': 3}, 'tfReplicaSpecs': {'Worker': {'template': {
               'metadata': {'annotations': {'kueue.x-k8s.io/workload': 'w', 'kueue.x-k8s.io/podset-required-topology': 'rack'}},
               'spec': {'schedulingGates': [{'name': 'kueue.x-k8s.io/topology'}]}}}}},
             'status': {'conditions': []}}\
            """);

    assertThat((JsonNode) RerunManifest.copyOf(SampleJob.tfJob().read().id(), old))
        .isEqualTo(
            json(
                """
                {'apiVersion': 'kubeflow.org/v1', 'kind': 'TFJob',
                 'metadata': {'name': 'j', 'namespace': 'ml', 'labels': {'sweep': 'lr', 'kueue.x-k8s.io/queue-name': 'q'},
                   'annotations': {'coxswain.io/recovery': 'gang'}},
                 'spec': {'runPolicy': {'backoffLimit': 3}, 'tfReplicaSpecs': {'Worker': {'template': {
                   'metadata': {'annotations': {'kueue.x-k8s.io/podset-required-topology': 'rack'}},
                   'spec': {'schedulingGates': []}}}}}}\
                """));
  }

  @Test
  void aNameGetsOneSuffixAndLeavesRoomForThePods() {
    String once = newName("train");

    assertThat(newName(once)).matches("train-r\\w{4}");
    assertThat(newName("x".repeat(53)) + "-worker-11").hasSize(63);
  }

  @Test
  void aTrainJobLosesKueuesPatchAndALongNameDoesNotGrow() {
    SampleJob job = SampleJob.job("TrainJob").spec("runtimeRef", "{'name': 'rt'}");
    JsonNode old =
        json(
            "{'spec': {'suspend': true, 'runtimePatches': [{'manager': 'kueue.x-k8s.io/manager'},"
                + " {'manager': 'team'}]}}");

    assertThat(RerunManifest.copyOf(job.read().id(), old).path("spec"))
        .isEqualTo(json("{'runtimePatches': [{'manager': 'team'}]}"));
    assertThat(
            RerunManifest.newName(
                job.set("/metadata/name", "'" + "x".repeat(39) + "'").read(), new Random(1)))
        .hasSize(39);
  }

  private static String newName(String name) {
    return RerunManifest.newName(
        SampleJob.workers(12, "Never").set("/metadata/name", "'" + name + "'").read(),
        new Random(1));
  }
}
