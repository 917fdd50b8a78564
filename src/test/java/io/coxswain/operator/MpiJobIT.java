package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests an MPIJob's Secret and ConfigMap, which only a real API server can refuse or keep. */
class MpiJobIT {
  static ObjectNode mpiJob(int workers) {
    return json(
        "{'apiVersion': 'kubeflow.org/v2beta1', 'kind': 'MPIJob', 'metadata': {'name': 'j'},"
            + " 'spec': {'mpiReplicaSpecs': {'Launcher': %s, 'Worker': %s}}}",
        Manifests.role("mpi", 1, "OnFailure"), Manifests.role("mpi", workers, "Never"));
  }

  private static OperatorFixture start() {
    return OperatorFixture.start(TestCluster.shared().namespace().of("MPIJob"), "http: {port: 0}");
  }

  @Scenario
  void theKeyOutlivesRestartsAndOperatorsAndIsShownNowhere()
      throws IOException, InterruptedException {
    TestNamespace jobs;
    JsonNode secret;
    try (OperatorFixture first = start()) {
      jobs = first.jobs;
      jobs.start(mpiJob(2), 3);
      secret = jobs.cluster().get(jobs.core("secrets/j-ssh"));
    }
    String privateKey =
        new String(Base64.getDecoder().decode(secret.at("/data/ssh-privatekey").asString()), UTF_8);
    assertThat(privateKey).startsWith("-----BEGIN EC PRIVATE KEY-----");

    try (OperatorFixture second = OperatorFixture.start(jobs, "http: {port: 0}")) {
      jobs.awaitReplacement("j-launcher-0", jobs.exit("j-launcher-0", 1));
      jobs.cluster().patch(jobs.pathOf("j"), json("{'spec': {'runPolicy': {'suspend': true}}}"));
      jobs.awaitPods("j", 0);
      jobs.cluster().patch(jobs.pathOf("j"), json("{'spec': {'runPolicy': {'suspend': false}}}"));
      jobs.awaitPods("j", 3);

      assertThat(jobs.cluster().get(jobs.core("secrets/j-ssh"))).isEqualTo(secret);
      URI details =
          URI.create(
              "http://127.0.0.1:%d/api/v1/jobs/%s/mpijob/j"
                  .formatted(second.operator.httpPort(), jobs.name()));
      String answer =
          HttpClient.newHttpClient()
              .send(HttpRequest.newBuilder(details).build(), HttpResponse.BodyHandlers.ofString())
              .body();
      assertThat(answer).contains("j-worker-1");
      assertThat(
              answer
                  + jobs.job("j")
                  + jobs.pods("j")
                  + jobs.list(jobs.core("events"))
                  + second.operator.log())
          .doesNotContain(
              privateKey.lines().toList().get(1),
              secret.at("/data/ssh-privatekey").asString().substring(40, 100));
      jobs.cluster().delete(jobs.pathOf("j"));
    }
  }

  @Scenario
  void aSecretOfSomebodyElseIsNeitherMountedNorChanged() {
    try (OperatorFixture fixture = start()) {
      TestNamespace jobs = fixture.jobs;
      JsonNode foreign =
          jobs.cluster()
              .post(
                  jobs.core("secrets"),
                  json("{'metadata': {'name': 'j-ssh'}, 'stringData': {'a': 'b'}}"));
      jobs.submit(mpiJob(1));
      jobs.awaitCause("j", "Secret j-ssh", "an object outside this job");
      assertThat(jobs.pods("j")).isEmpty();
      assertThat(jobs.cluster().get(jobs.core("secrets/j-ssh"))).isEqualTo(foreign);

      jobs.cluster().delete(jobs.core("secrets/j-ssh"));

      jobs.awaitPods("j", 2);
      jobs.cluster().delete(jobs.pathOf("j"));
    }
  }

  @Scenario
  void aJobThatMpiOperatorIsRunningGetsNoSecondLauncher() {
    TestNamespace jobs = TestCluster.shared().namespace().of("MPIJob");
    String uid = ApiPaths.uidOf(jobs.submit(mpiJob(1)));
    jobs.cluster()
        .post(
            jobs.core("services"),
            json(
                "{'metadata': {'name': 'j', 'labels': {'app': 'j'}, 'ownerReferences':"
                    + " [{'apiVersion': 'kubeflow.org/v2beta1', 'kind': 'MPIJob', 'name': 'j',"
                    + " 'uid': '%s', 'controller': true}]}, 'spec': {'clusterIP': 'None'}}",
                uid));

    try (OperatorFixture fixture = OperatorFixture.start(jobs)) {
      fixture.jobs.awaitCause("j", "Waiting for the name of Service j");
      assertThat(jobs.pods("j")).isEmpty();
      jobs.cluster().delete(jobs.pathOf("j"));
    }
  }

  @Scenario
  void theHostListsFollowTheWorkers() {
    try (OperatorFixture fixture = start()) {
      TestNamespace jobs = fixture.jobs;
      jobs.start(Manifests.with(mpiJob(2), "recovery", "replica"), 3);
      String launcher = jobs.uidOf("j-launcher-0");
      eventually(
          () -> assertThat(file(jobs, "discover_hosts.sh")).contains("j-worker-0.", "j-worker-1."));

      jobs.cluster().delete(jobs.core("pods/j-worker-0"));
      jobs.cluster()
          .patch(
              jobs.pathOf("j"), json("{'spec': {'mpiReplicaSpecs': {'Worker': {'replicas': 3}}}}"));

      eventually(
          () ->
              assertThat(file(jobs, "discover_hosts.sh"))
                  .isEqualTo("#!/bin/sh\necho j-worker-1.j." + jobs.name() + ".svc\n"));
      eventually(() -> assertThat(file(jobs, "hostfile").lines()).hasSize(3));
      assertThat(jobs.uidOf("j-launcher-0")).isEqualTo(launcher);
      jobs.cluster().delete(jobs.pathOf("j"));
    }
  }

  private static String file(TestNamespace jobs, String name) {
    return Json.text(jobs.cluster().get(jobs.core("configmaps/j-config")).path("data"), name);
  }
}
