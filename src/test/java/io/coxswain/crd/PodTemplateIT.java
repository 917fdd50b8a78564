package io.coxswain.crd;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Tests that a job's pod template is stored with the same defaults as in Kubernetes and Kueue. */
class PodTemplateIT {
  /** A cluster of its own, because one test changes a CRD. */
  private static final TestCluster CLUSTER = TestCluster.start(FrameworkRegistry.ALL);

  private static final String CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
  private static final String CONTAINER = "/spec/tfReplicaSpecs/Worker/template/spec/containers/0";

  private final TestNamespace ns = CLUSTER.namespace();

  @AfterAll
  static void stop() {
    CLUSTER.close();
  }

  @Test
  void theFileOfMarkersIsWhatTheApiServerPublishes() throws IOException {
    String text = PodTemplateMarkers.format(published());
    if (System.getProperty("regenerate") != null) {
      Files.writeString(PodTemplateMarkers.FILE, text);
    }
    assertThat(Files.readString(PodTemplateMarkers.FILE).equals(text))
        .withFailMessage("Run: %s, and then: %s", PodTemplateMarkers.COMMAND, CrdGenerator.COMMAND)
        .isTrue();
  }

  @Test
  void everyTemplateHasEveryDefaultAndListTypeOfKubernetes() {
    Map<String, JsonNode> markers = published();
    List<JsonNode> templates = podTemplatesIn(CLUSTER.get(CRDS));
    // A template's metadata is cut down to what it can set.
    markers.keySet().removeIf(pointer -> pointer.matches(".*/(ownerReferences|managedFields).*"));

    assertThat(markers).hasSizeGreaterThan(300);
    assertThat(templates).hasSizeGreaterThanOrEqualTo(8);
    for (JsonNode template : templates) {
      markers.forEach(
          (pointer, marks) ->
              assertThat(template.at(pointer).properties())
                  .as(pointer)
                  .containsAll(marks.properties()));
    }
  }

  /** Kueue evicts a running job whose template changes, and so deletes its pods. */
  @Test
  void aManifestThatIsAppliedAgainChangesNothingInAJobThatKubeflowsCrdDefaulted() {
    String manifest =
        "'ports': [{'containerPort': 2222%s}], 'readinessProbe': {'grpc': {'port': 1%s}}";
    JsonNode stored = ns.submit(job(manifest.formatted(", 'protocol': 'TCP'", ", 'service': ''")));

    // This is the request that kubectl apply makes, which replaces the list of containers.
    JsonNode applied = CLUSTER.patch(ns.pathOf("job"), job(manifest.formatted("", "")));

    assertThat(applied.path("spec")).isEqualTo(stored.path("spec"));
    assertThat(applied.at("/metadata/generation").asInt()).isOne();
  }

  /**
   * Kueue's webhook writes the job back from its Go type, which turns a missing service into null.
   */
  @Test
  void aGrpcProbeWithNoServiceGetsPastKueuesWebhook() throws IOException {
    Vertx vertx = Vertx.vertx();
    try {
      addWebhook(
          vertx,
          json(
              "{'patch': [{'op': 'add', 'path': '%s/readinessProbe/grpc/service', 'value': null},"
                  + " {'op': 'add', 'path': '/metadata/labels', 'value': {'seen': 'yes'}}]}",
              CONTAINER));
      JsonNode job = job("'readinessProbe': {'grpc': {'port': 1}}");

      eventually(
          () -> {
            JsonNode stored = CLUSTER.post(jobs() + "?dryRun=All", job);
            assertThat(stored.at("/metadata/labels/seen").asString("")).isEqualTo("yes");
            assertThat(stored.at(CONTAINER + "/readinessProbe/grpc"))
                .isEqualTo(json("{'port': 1, 'service': ''}"));
          });
    } finally {
      vertx.close().await();
    }
  }

  @Test
  void aJobThatWasStoredWithARepeatedVariableCanStillBeUpdated() {
    String crd = CRDS + "/tfjobs.kubeflow.org";
    JsonNode spec = CLUSTER.get(crd).path("spec");
    JsonNode withoutListTypes = spec.deepCopy();
    for (JsonNode env : withoutListTypes.findValues("env")) {
      ((ObjectNode) env).remove(List.of("x-kubernetes-list-type", "x-kubernetes-list-map-keys"));
    }
    JsonNode job = job("'env': [{'name': 'A', 'value': '1'}, {'name': 'A', 'value': '2'}]");
    CLUSTER.patch(crd, Json.object().set("spec", withoutListTypes));
    try {
      eventually(() -> ns.submit(job));
    } finally {
      CLUSTER.patch(crd, Json.object().set("spec", spec));
    }
    eventually(
        () ->
            assertThat(CLUSTER.call("POST", jobs() + "?dryRun=All", job).text())
                .contains("Duplicate value"));

    ObjectNode stored = (ObjectNode) ns.job("job");
    stored.putObject("status").put("startTime", "2026-01-01T00:00:00Z");
    CLUSTER.call("PUT", ns.pathOf("job") + "/status", stored).json();
    JsonNode updated =
        CLUSTER.patch(ns.pathOf("job"), json("{'spec': {'runPolicy': {'suspend': true}}}"));

    assertThat(updated.at("/status/startTime").isString()).isTrue();
    assertThat(updated.at(CONTAINER + "/env")).isEqualTo(job.at(CONTAINER + "/env"));
  }

  private static Map<String, JsonNode> published() {
    return PodTemplateMarkers.of(CLUSTER.get("/openapi/v3/api/v1"));
  }

  private String jobs() {
    return "/apis/kubeflow.org/v1/namespaces/" + ns.name() + "/tfjobs";
  }

  private static JsonNode job(String containerFields) {
    return json(
        "{'apiVersion': 'kubeflow.org/v1', 'kind': 'TFJob', 'metadata': {'name': 'job'}, 'spec':"
            + " {'tfReplicaSpecs': {'Worker': {'template': {'spec': {'containers': [{'name':"
            + " 'tensorflow', 'image': 'i', "
            + containerFields
            + "}]}}}}}}");
  }

  /** Serves on loopback, with the API server's own certificate, for this namespace's TFJobs. */
  private void addWebhook(Vertx vertx, JsonNode change) throws IOException {
    Path certificate = CLUSTER.kubeconfig().resolveSibling("apiserver.crt");
    PemKeyCertOptions keys =
        new PemKeyCertOptions()
            .setCertPath(certificate.toString())
            .setKeyPath(certificate.resolveSibling("apiserver.key").toString());
    int port =
        vertx
            .createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(keys))
            .requestHandler(request -> mutate(request, change.path("patch")))
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
    String configuration =
        """
        {'metadata': {'name': '%1$s'}, 'webhooks': [{
          'name': 'queue.coxswain.io', 'admissionReviewVersions': ['v1'], 'sideEffects': 'None',
          'namespaceSelector': {'matchLabels': {'kubernetes.io/metadata.name': '%1$s'}},
          'rules': [{'apiGroups': ['kubeflow.org'], 'apiVersions': ['v1'], 'operations': ['CREATE'],
                     'resources': ['tfjobs']}],
          'clientConfig': {'url': 'https://127.0.0.1:%2$d', 'caBundle': '%3$s'}}]}
        """;
    String authority = Base64.getEncoder().encodeToString(Files.readAllBytes(certificate));
    CLUSTER.post(
        "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations",
        json(configuration, ns.name(), port, authority));
  }

  private static void mutate(HttpServerRequest request, JsonNode patch) {
    String answer =
        "{'apiVersion': 'admission.k8s.io/v1', 'kind': 'AdmissionReview', 'response': {'uid': '%s',"
            + " 'allowed': true, 'patchType': 'JSONPatch', 'patch': '%s'}}";
    String encoded = Base64.getEncoder().encodeToString(Json.write(patch).getBytes(UTF_8));
    request
        .body()
        .map(body -> Json.text(Json.parse(body.toString()).path("request"), "uid"))
        .onSuccess(
            uid ->
                request
                    .response()
                    .putHeader("content-type", "application/json")
                    .end(Json.write(json(answer, uid, encoded))));
  }

  /**
   * A runtime nests its pod templates in those of Jobs, and a TrainJob has only patches of them.
   */
  private static List<JsonNode> podTemplatesIn(JsonNode schema) {
    return schema.findValues("template").stream()
        .flatMap(
            template ->
                template.at("/properties/spec/properties").has("restartPolicy")
                    ? Stream.of(template)
                    : podTemplatesIn(template).stream())
        .toList();
  }
}
