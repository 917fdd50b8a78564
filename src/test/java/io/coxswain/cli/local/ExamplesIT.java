package io.coxswain.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.check.Examples;
import io.coxswain.cli.manifest.Manifest;
import io.coxswain.cli.manifest.ManifestReader;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.framework.JobReader;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Job;
import io.coxswain.model.Replica;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.Role;
import io.coxswain.model.observed.ObjectReference;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.plan.resources.PodManifest;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Creates every file of {@code k8s/examples} in a real API server, and checks the stored jobs. */
class ExamplesIT {
  private static final TestNamespace NS = TestCluster.shared().namespace();

  private static KubernetesClient client;

  @BeforeAll
  static void start() throws IOException {
    client = TestCluster.shared().plane().connect();
    ManifestApplier applier = new ManifestApplier(client);
    for (Path example : examples()) {
      List<Manifest> objects = ManifestReader.read(example);
      applier.create(objects.stream().map(ExamplesIT::inTestNamespace).toList());
    }
  }

  @AfterAll
  static void stop() {
    // Other tests share the cluster, and their operators must not find these jobs.
    kinds().forEach(kind -> TestCluster.shared().delete(ApiPaths.collection(kind, NS.name())));
    client.close();
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void everyKindHasAnExampleAndAllAreValid(ResourceKind kind) {
    assertThat(stored(kind))
        .isNotEmpty()
        .allSatisfy(
            job -> {
              assertThat(job.spec().problems()).isEmpty();
              assertThat(job.spec().warnings()).isEmpty();
            });
  }

  @ParameterizedTest
  @MethodSource("kinds")
  void everyTemplateMakesAPodThatTheApiServerAccepts(ResourceKind kind) {
    for (Job job : stored(kind)) {
      for (Role role : job.workload().roles()) {
        ObjectNode pod =
            PodManifest.of(job, RecoveryStatus.EMPTY, role, new Replica(role.key(), 0));
        String path = "/api/v1/namespaces/" + NS.name() + "/pods?dryRun=All&fieldValidation=Strict";
        assertThat(client.raw(path, "POST", Json.write(pod))).contains("Pending");
      }
    }
  }

  private static Manifest inTestNamespace(Manifest example) {
    ObjectNode body = example.asNewObject();
    body.withObjectProperty("metadata").put("namespace", NS.name());
    return new Manifest(example.file(), example.line(), body, example.lines());
  }

  private static List<Job> stored(ResourceKind kind) {
    Framework framework = FrameworkRegistry.named(kind.name()).orElseThrow();
    JsonNode list = Json.parse(client.raw(ApiPaths.collection(kind, NS.name())));
    return list.path("items").valueStream().map(job -> read(framework, (ObjectNode) job)).toList();
  }

  private static Job read(Framework framework, ObjectNode manifest) {
    Job job = JobReader.read(framework, manifest, Examples.DEFAULTS);
    ObjectReference runtime = job.spec().awaited();
    if (runtime == null) {
      return job;
    }
    JsonNode stored =
        TestCluster.shared()
            .get(ApiPaths.object(runtime.kind(), runtime.namespace(), runtime.name()));
    return JobReader.read(framework, manifest, Examples.DEFAULTS, stored.path("spec"));
  }

  private static List<ResourceKind> kinds() {
    return FrameworkRegistry.ALL.stream().map(Framework::kind).toList();
  }

  private static List<Path> examples() throws IOException {
    try (Stream<Path> files = Files.list(Path.of("k8s/examples"))) {
      return files.filter(file -> file.toString().endsWith(".yaml")).toList();
    }
  }
}
