package io.coxswain.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.local.ManifestApplier;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.local.controlplane.ControlPlane;
import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.model.status.FailureLog;
import io.coxswain.text.Json;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.internal.SSLUtils;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import tools.jackson.databind.JsonNode;

/**
 * Runs a real kube-apiserver and etcd for tests, and sends requests to it as an administrator.
 * There are no nodes and no controllers, so a test writes the pods' status in place of a kubelet.
 * It is safe to use from any thread.
 */
public final class TestCluster implements AutoCloseable {
  private static TestCluster shared;

  private final ControlPlane plane = ControlPlane.start(KubeBinaries.locate(System.err::println));
  private final Config config = Config.fromKubeconfig(plane.kubeconfig().toFile());
  private final HttpClient http;

  /** The status code and body of an HTTP response. */
  public record Answer(int code, String text) {
    public JsonNode json() {
      assertThat(code).as(text).isBetween(200, 299);
      return Json.parse(text);
    }
  }

  private TestCluster() throws Exception {
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .sslContext(SSLUtils.sslContext(config))
            .build();
  }

  /**
   * Returns the cluster that all tests share, which has every CRD. Limit each operator on it to its
   * own namespace, or it will reconcile the jobs of other tests.
   */
  public static synchronized TestCluster shared() {
    if (shared == null) {
      shared = start(FrameworkRegistry.ALL);
      Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
    }
    return shared;
  }

  /** Starts a separate cluster with the CRDs of the given kinds. The caller must close it. */
  public static TestCluster start(List<Framework> kinds) {
    try {
      TestCluster cluster = new TestCluster();
      try (KubernetesClient client = cluster.plane.connect()) {
        new ManifestApplier(client).install(List.of(FailureLog.KIND));
      }
      cluster.install(kinds);
      return cluster;
    } catch (Exception e) {
      throw new IllegalStateException(e);
    }
  }

  public void install(List<Framework> kinds) throws InterruptedException {
    try (KubernetesClient client = plane.connect()) {
      new ManifestApplier(client)
          .install(
              kinds.stream().flatMap(each -> FrameworkRegistry.kindsOf(each).stream()).toList());
    }
  }

  public ControlPlane plane() {
    return plane;
  }

  /** The path of an administrator's kubeconfig. */
  public Path kubeconfig() {
    return plane.kubeconfig();
  }

  public String token() {
    return config.getAutoOAuthToken();
  }

  public String address() {
    return "https://127.0.0.1:" + plane.port();
  }

  /** Writes a kubeconfig for this cluster with another user, or with a proxy's address. */
  public Path kubeconfig(String server, JsonNode user) {
    String text =
        """
        {"apiVersion": "v1", "kind": "Config", "current-context": "test",
         "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
         "clusters": [{"name": "test", "cluster": {"server": "%s", "certificate-authority-data": "%s"}}],
         "users": [{"name": "test", "user": %s}]}
        """;
    try {
      return Files.writeString(
          Files.createTempFile(kubeconfig().getParent(), "kubeconfig", ""),
          text.formatted(server, config.getCaCertData(), user));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Path kubeconfig(String server, String token) {
    return kubeconfig(server, Json.object().put("token", token));
  }

  /** Creates a namespace with a random name. */
  public TestNamespace namespace() {
    String name = "ns-" + UUID.randomUUID().toString().substring(0, 8);
    post("/api/v1/namespaces", Manifests.json("{'metadata': {'name': '%s'}}", name));
    return new TestNamespace(this, name, FrameworkRegistry.named("TFJob").orElseThrow().kind());
  }

  public JsonNode get(String path) {
    return call("GET", path, null).json();
  }

  /** Gets an object, or returns Jackson's missing node if it does not exist. */
  public JsonNode find(String path) {
    Answer answer = call("GET", path, null);
    return answer.code() == 404 ? Json.MAPPER.missingNode() : answer.json();
  }

  public JsonNode post(String path, JsonNode body) {
    return call("POST", path, body).json();
  }

  /** Sends a JSON merge patch. */
  public JsonNode patch(String path, JsonNode body) {
    return call("PATCH", path, body).json();
  }

  public void delete(String path) {
    call("DELETE", path, null).json();
  }

  public Answer call(String method, String path, JsonNode body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(address() + path))
            .header("Authorization", "Bearer " + token())
            .header(
                "Content-Type",
                method.equals("PATCH") ? "application/merge-patch+json" : "application/json")
            .timeout(Await.LIMIT)
            .method(
                method,
                body == null
                    ? HttpRequest.BodyPublishers.noBody()
                    : HttpRequest.BodyPublishers.ofString(Json.write(body)))
            .build();
    try {
      HttpResponse<String> response = http.send(request, HttpResponse.BodyHandlers.ofString());
      return new Answer(response.statusCode(), response.body());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(method + " " + path, e);
    }
  }

  /** Watches the metadata of a collection's objects, and returns each event as a line of JSON. */
  public Stream<String> watchMetadata(String collection, String version) {
    HttpRequest request =
        HttpRequest.newBuilder(
                URI.create(address() + collection + "?watch=true&resourceVersion=" + version))
            .header("Authorization", "Bearer " + token())
            .header("Accept", "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1")
            .build();
    // The API server refuses a watch while it fills its cache of a new CRD's objects.
    HttpResponse<Stream<String>> response =
        Awaitility.await()
            .atMost(Await.LIMIT)
            .until(
                () -> http.send(request, HttpResponse.BodyHandlers.ofLines()),
                each -> each.statusCode() != 429);
    assertThat(response.statusCode()).isEqualTo(200);
    return response.body();
  }

  @Override
  public void close() {
    plane.close();
  }
}
