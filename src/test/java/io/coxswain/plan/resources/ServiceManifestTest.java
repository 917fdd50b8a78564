package io.coxswain.plan.resources;

import static io.coxswain.fixture.SampleJob.job;
import static io.coxswain.fixture.SampleJob.json;
import static io.coxswain.fixture.SampleJob.workers;
import static io.coxswain.model.ChildKind.SERVICE;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.fixture.JobScenario;
import io.coxswain.model.Labels;
import io.coxswain.text.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServiceManifestTest {

  @Test
  void aServiceIsHeadlessSelectsOneReplicaAndPublishesItAtOnce() {
    assertThat(workers(2, "Never").submit().manifest(SERVICE, "j-worker-0").path("spec"))
        .isEqualTo(
            json(
                """
                {'clusterIP': 'None', 'publishNotReadyAddresses': true,
                 'selector': {'training.kubeflow.org/operator-name': 'tfjob-controller',
                   'training.kubeflow.org/job-name': 'j', 'training.kubeflow.org/replica-type': 'worker',
                   'training.kubeflow.org/replica-index': '0'},
                 'ports': [{'name': 'tfjob-port', 'port': 2222, 'protocol': 'TCP'}]}
                """));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          {'name': 'tfjob-port', 'containerPort': 9}                  | tfjob-port:9/TCP
          {'containerPort': 2222}, {'containerPort': 6006}            | tfjob-port:2222/TCP tcp-6006:6006/TCP
          {'name': 'grpc', 'containerPort': 2222}                     | grpc:2222/TCP
          {'containerPort': 2222, 'protocol': 'UDP'}                  | udp-2222:2222/UDP tfjob-port:2222/TCP
          {'name': 'tcp-2', 'containerPort': 1}, {'containerPort': 2} | tcp-2:1/TCP tcp-2-1:2/TCP tfjob-port:2222/TCP
          """)
  void portsAreNamedAndDistinctAndKeepTheirProtocol(String declared, String served) {
    JobScenario scenario =
        workers(1, "Never")
            .pod(
                "Worker",
                "containers",
                "[{'name': 'tensorflow', 'image': 'i', 'ports': [" + declared + "]}]")
            .submit();

    assertThat(
            scenario
                .manifest(SERVICE, "j-worker-0")
                .at("/spec/ports")
                .valueStream()
                .map(
                    port ->
                        "%s:%s/%s"
                            .formatted(
                                Json.text(port, "name"),
                                port.path("port"),
                                Json.text(port, "protocol"))))
        .containsExactly(served.split(" "));
  }

  @Test
  void oneSharedServiceGivesEveryPodItsName() {
    JobScenario scenario = job("JAXJob").roles("Worker=2").setting("service", "shared").submit();

    assertThat(scenario.names(SERVICE)).containsExactly("j");
    assertThat(scenario.manifest(SERVICE, "j").at("/spec/selector").propertyNames())
        .containsExactly(Labels.OPERATOR, Labels.JOB);
    assertThat(scenario.manifest("worker-1").at("/spec/hostname").asString())
        .isEqualTo("j-worker-1");
    assertThat(scenario.manifest("worker-1").at("/spec/subdomain").asString()).isEqualTo("j");
    assertThat(scenario.variables("worker-1")).contains("COORDINATOR_ADDRESS=j-worker-0.j.ml.svc");
  }

  @Test
  void theChoiceOfServiceIsFixedWhenTheJobStarts() {
    JobScenario scenario =
        workers(1, "Never").start().edit(job -> job.byDefault("service", "shared"));
    assertThat(scenario.events()).isEmpty();

    scenario.edit(job -> job.setting("service", "shared"));

    assertThat(scenario.names(SERVICE)).containsExactly("j-worker-0");
    assertThat(scenario.events()).containsExactly("SettingIgnored");
  }
}
