package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.fixture.SampleRuntime;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests how a TrainJob gets its runtime and its claims from a real API server. */
class TrainJobIT {
  private static final String API = "trainer.kubeflow.org/v1alpha1";

  static ObjectNode trainJob(String runtimeKind, String runtime) {
    return json(
        "{'apiVersion': '%s', 'kind': 'TrainJob', 'metadata': {'name': 'j'}, 'spec': {'runtimeRef':"
            + " {'kind': '%s', 'name': '%s'}, 'trainer': {'numNodes': 2}}}",
        API, runtimeKind, runtime);
  }

  /** Creates the runtime {@code rt}, and returns its path. */
  static String createRuntime(TestNamespace jobs, SampleRuntime runtime) {
    String path = "/apis/" + API + "/namespaces/" + jobs.name() + "/trainingruntimes";
    jobs.cluster()
        .post(
            path + "?fieldValidation=Strict",
            json(
                "{'apiVersion': '%s', 'kind': 'TrainingRuntime', 'metadata': {'name': 'rt'},"
                    + " 'spec': %s}",
                API, runtime.spec()));
    return path + "/rt";
  }

  private static TestNamespace namespace() {
    return TestCluster.shared().namespace().of("TrainJob");
  }

  @Scenario
  void aJobWaitsForItsRuntimeAndKeepsItThroughAnEditAndANewOperator() {
    TestNamespace jobs = namespace();
    String runtime;
    try (OperatorFixture first = OperatorFixture.start(jobs)) {
      first.jobs.submit(trainJob("TrainingRuntime", "rt"));
      jobs.awaitCause("j", "Waiting for TrainingRuntime rt, which does not exist");
      runtime = createRuntime(jobs, SampleRuntime.torch());
      jobs.awaitPods("j", 2).keySet().forEach(jobs::run);
      jobs.await("j", JobState.RUNNING);
    }
    jobs.cluster()
        .patch(
            runtime,
            Json.object()
                .set("spec", SampleRuntime.torch().pod("containers/0/image", "'edited'").spec()));

    try (OperatorFixture second = OperatorFixture.start(jobs)) {
      second.jobs.awaitReplacement("j-node-0-1", jobs.exit("j-node-0-1", 1));

      assertThat(jobs.pod("j-node-0-1").at("/spec/containers/0/image").asString())
          .isEqualTo("runtime");
      jobs.cluster().delete(jobs.pathOf("j"));
    }
  }

  @Scenario
  void aRetainedClaimServesTheNextJobOfItsName() {
    TestNamespace jobs = namespace();
    createRuntime(
        jobs,
        SampleRuntime.torch()
            .pod("volumes", "[]")
            .jobSet(
                "volumeClaimPolicies",
                "[{'retentionPolicy': {'whenDeleted': 'Retain'}, 'templates': [{'metadata':"
                    + " {'name': 'initializer'}, 'spec': {'accessModes': ['ReadWriteMany'],"
                    + " 'resources': {'requests': {'storage': '1Gi'}}}}]}]"));
    try (OperatorFixture fixture = OperatorFixture.start(jobs)) {
      jobs.start(trainJob("TrainingRuntime", "rt"), 2);
      JsonNode claim = jobs.cluster().get(jobs.core("persistentvolumeclaims/initializer-j"));
      jobs.cluster().delete(jobs.pathOf("j"));
      // This cluster has no garbage collector.
      jobs.cluster().delete(jobs.core("pods"));
      jobs.cluster().delete(jobs.core("services/j"));

      jobs.submit(trainJob("TrainingRuntime", "rt"));
      eventually(() -> assertThat(jobs.status("j").recovery().started()).isTrue());

      assertThat(jobs.cluster().get(jobs.core("persistentvolumeclaims/initializer-j")))
          .isEqualTo(claim);
      assertThat(claim.path("metadata").has("ownerReferences")).isFalse();
      assertThat(fixture.warnings()).noneMatch(line -> line.contains("PersistentVolumeClaim"));
      jobs.cluster().delete(jobs.pathOf("j"));
    }
  }

  @Scenario
  void everyShippedRuntimeMakesPodsThatTheApiServerAccepts() {
    TestNamespace jobs = namespace();
    String runtimes = "/apis/" + API + "/clustertrainingruntimes";
    try (OperatorFixture fixture = OperatorFixture.start(jobs)) {
      for (Manifest runtime : ManifestReader.read(Path.of("k8s/runtimes/runtimes.yaml"))) {
        jobs.cluster().post(runtimes + "?fieldValidation=Strict", runtime.asNewObject());
        ObjectNode job = trainJob("ClusterTrainingRuntime", runtime.name());
        job.withObject("/metadata").put("name", runtime.name());
        fixture.jobs.submit(job);

        eventually(
            () -> {
              jobs.pods(runtime.name()).keySet().forEach(jobs::run);
              assertThat(jobs.status(runtime.name()).cause()).isEqualTo("2 of 2 replicas running");
            });
        assertThat(jobs.status(runtime.name()).recovery().warnings()).isEmpty();
        jobs.cluster().delete(jobs.pathOf(runtime.name()));
        jobs.cluster().delete(runtimes + "/" + runtime.name());
      }
    }
  }

  @Scenario
  void theShippedRoleLetsAUserOfTheSdkListAndReadAnyClusterRuntime() {
    TestCluster cluster = TestCluster.shared();
    List<String> created = new ArrayList<>();
    try {
      for (Manifest each : ManifestReader.read(Path.of("k8s/runtimes/rbac.yaml"))) {
        String path =
            "/apis/%s/%ss".formatted(each.apiVersion(), each.kind().toLowerCase(Locale.ROOT));
        cluster.post(path, each.asNewObject());
        created.add(path + "/" + each.name());
      }

      for (String request : List.of("'verb': 'list'", "'verb': 'get', 'name': 'added-later'")) {
        JsonNode review =
            json(
                "{'spec': {'user': 'someone', 'groups': ['system:authenticated'],"
                    + " 'resourceAttributes': {'group': 'trainer.kubeflow.org', 'resource':"
                    + " 'clustertrainingruntimes', "
                    + request
                    + "}}}");
        eventually(
            () ->
                assertThat(
                        cluster
                            .post("/apis/authorization.k8s.io/v1/subjectaccessreviews", review)
                            .at("/status/allowed")
                            .asBoolean(false))
                    .isTrue());
      }
    } finally {
      created.forEach(cluster::delete);
    }
  }

  @Scenario
  void aRuntimeThatIsTooLargeToKeepIsNamed() {
    TestNamespace jobs = namespace();
    createRuntime(
        jobs, SampleRuntime.torch().pod("containers/0/args", "['" + "x".repeat(300_000) + "']"));
    try (OperatorFixture fixture = OperatorFixture.start(jobs)) {
      fixture.jobs.submit(trainJob("TrainingRuntime", "rt"));

      jobs.awaitCause("j", "TrainingRuntime rt", "more than 256 KiB");
      jobs.cluster().delete(jobs.pathOf("j"));
    }
  }

  @Scenario
  void whatAJobRunsCannotBeEdited() {
    TestNamespace jobs = namespace();
    jobs.submit(trainJob("TrainingRuntime", "rt"));

    for (String edit :
        List.of(
            "{'trainer': {'numNodes': 3}}",
            "{'runtimeRef': {'name': 'other'}}",
            "{'trainer': null}",
            "{'initializer': {'model': {'storageUri': 'hf://m'}}}",
            "{'managedBy': 'kueue.x-k8s.io/multikueue'}")) {
      assertThat(
              jobs.cluster().call("PATCH", jobs.pathOf("j"), json("{'spec': " + edit + "}")).text())
          .contains("cannot be changed");
    }
    jobs.cluster().patch(jobs.pathOf("j"), json("{'spec': {'suspend': true}}"));
    jobs.cluster().delete(jobs.pathOf("j"));
  }
}
