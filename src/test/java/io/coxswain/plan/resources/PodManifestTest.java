package io.coxswain.plan.resources;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.Labels;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class PodManifestTest {

  @Test
  void aPodIsItsTemplatePlusWhatTheOperatorAdds() {
    JobScenario scenario =
        workers(1, "ExitCode")
            .gang()
            .set("/metadata/labels", "{'job': 'only'}")
            .role(
                "Worker",
                "template",
                """
                {'metadata': {'name': 'ignored', 'finalizers': ['a.io/b'], 'annotations': {'c': 'd'},
                              'labels': {'e': 'f', 'training.kubeflow.org/job-name': 'forged'}},
                 'spec': {'fromTheFuture': [2, 1], 'restartPolicy': 'Always', 'initContainers': [{'name': 'fetch'}],
                          'containers': [{'name': 'tensorflow', 'image': 'i', 'terminationMessagePolicy': 'File',
                                          'env': [{'name': 'Z', 'value': '$(A)'}]}]}}
                """)
            .submit();

    assertThat(scenario.manifest("worker-0"))
        .isEqualTo(
            json(
                """
                {'apiVersion': 'v1', 'kind': 'Pod',
                 'metadata': {'name': 'j-worker-0', 'namespace': 'ml', 'finalizers': ['a.io/b'],
                   'annotations': {'c': 'd', 'coxswain.io/incarnation': '0.0', 'coxswain.io/gang-member': 'true'},
                   'labels': {'e': 'f', 'training.kubeflow.org/job-name': 'j',
                     'training.kubeflow.org/operator-name': 'tfjob-controller',
                     'training.kubeflow.org/replica-type': 'worker',
                     'training.kubeflow.org/replica-index': '0', 'training.kubeflow.org/job-role': 'master'},
                   'ownerReferences': [{'apiVersion': 'kubeflow.org/v1', 'kind': 'TFJob', 'name': 'j',
                     'uid': 'job-uid', 'controller': true, 'blockOwnerDeletion': true}]},
                 'spec': {'fromTheFuture': [2, 1], 'restartPolicy': 'Never',
                   'initContainers': [{'name': 'fetch'}],
                   'containers': [{'name': 'tensorflow', 'image': 'i', 'terminationMessagePolicy': 'File',
                     'env': [{'name': 'Z', 'value': '$(A)'}, {'name': 'COXSWAIN_ATTEMPT', 'value': '0'}],
                     'ports': [{'name': 'tfjob-port', 'containerPort': 2222}]}]}}
                """));
    assertThat(scenario.events()).containsExactly("SetPodTemplateRestartPolicy");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TFJob      | Chief=2 Worker=1  | chief-0 chief-1   | Never     | tfjob-port 2222
          TFJob      | PS=1 Worker=2     | worker-0          | Never     | tfjob-port 2222
          PyTorchJob | Master=1 Worker=1 | master-0          | OnFailure | pytorchjob-port 23456
          PyTorchJob | Worker=2          | worker-0          | OnFailure | pytorchjob-port 23456
          PaddleJob  | Master=2 Worker=1 | master-0 master-1 | OnFailure | master 36543
          PaddleJob  | Worker=2          | worker-0          | OnFailure | master 36543
          XGBoostJob | Master=1 Worker=1 | master-0          | Never     | xgboostjob-port 9999
          JAXJob     | Worker=2          | worker-0          | Never     | jaxjob-port 6666
          """)
  void eachKindHasItsLeadPodsRestartPolicyAndPort(
      String kind, String roles, String leads, String policy, String port) {
    JobScenario scenario = job(kind).roles(roles).alone().submit();
    JsonNode spec = scenario.manifest("worker-0").path("spec");

    assertThat(scenario.pods())
        .filteredOn(pod -> scenario.manifest(pod).at("/metadata/labels").has(Labels.JOB_ROLE))
        .containsExactly(leads.split(" "));
    assertThat(spec.path("restartPolicy").asString()).isEqualTo(policy);
    assertThat(spec.at("/containers/0/ports/0").valueStream().map(JsonNode::asString))
        .containsExactly(port.split(" "));
  }

  @Test
  void aTemplateEditReachesOnlyLaterPods() {
    JobScenario scenario =
        workers(2, "ExitCode").alone().start().edit(job -> job.pod("Worker", "priority", 7));

    scenario.exit("worker-1", 137);

    assertThat(scenario.manifest("worker-0").path("spec").has("priority")).isFalse();
    assertThat(scenario.manifest("worker-1").path("spec").has("priority")).isTrue();
  }
}
