package io.coxswain.kube.client;

import static io.coxswain.testing.Manifests.json;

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
import java.util.concurrent.atomic.AtomicReference;
import tools.jackson.databind.JsonNode;

/**
 * A webhook that turns one namespace's pods and Services away. It sees each as the API server
 * decoded it, before validation, so an object may set every field at once.
 */
final class AdmissionSpy implements AutoCloseable {
  static final String REFUSAL = "seen by the spy";

  private static final String WEBHOOKS =
      "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";

  private final TestNamespace namespace;
  private final AtomicReference<JsonNode> last = new AtomicReference<>();

  /** It serves on loopback, with the API server's own certificate, until the Vert.x closes. */
  AdmissionSpy(Vertx vertx, TestNamespace namespace) throws IOException {
    this.namespace = namespace;
    Path certificate = namespace.cluster().kubeconfig().resolveSibling("apiserver.crt");
    PemKeyCertOptions keys =
        new PemKeyCertOptions()
            .setCertPath(certificate.toString())
            .setKeyPath(certificate.resolveSibling("apiserver.key").toString());
    int port =
        vertx
            .createHttpServer(new HttpServerOptions().setSsl(true).setKeyCertOptions(keys))
            .requestHandler(this::refuse)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
    String configuration =
        """
        {'metadata': {'name': '%1$s'}, 'webhooks': [{
          'name': 'spy.coxswain.io', 'admissionReviewVersions': ['v1'], 'sideEffects': 'None',
          'timeoutSeconds': 30,
          'namespaceSelector': {'matchLabels': {'kubernetes.io/metadata.name': '%1$s'}},
          'rules': [{'apiGroups': [''], 'apiVersions': ['v1'], 'operations': ['CREATE'],
                     'resources': ['pods', 'services']}],
          'clientConfig': {'url': 'https://127.0.0.1:%2$d', 'caBundle': '%3$s'}}]}
        """;
    String authority = Base64.getEncoder().encodeToString(Files.readAllBytes(certificate));
    namespace.cluster().post(WEBHOOKS, json(configuration, namespace.name(), port, authority));
  }

  /** The object that came last, which is then forgotten. */
  JsonNode take() {
    return last.getAndSet(null);
  }

  @Override
  public void close() {
    namespace.cluster().delete(WEBHOOKS + "/" + namespace.name());
  }

  private void refuse(HttpServerRequest request) {
    request
        .body()
        .onSuccess(
            body -> {
              JsonNode review = Json.parse(body.toString()).path("request");
              last.set(review.path("object"));
              JsonNode answer =
                  json(
                      "{'apiVersion': 'admission.k8s.io/v1', 'kind': 'AdmissionReview', 'response':"
                          + " {'uid': '%s', 'allowed': false, 'status': {'message': '%s'}}}",
                      Json.text(review, "uid"), REFUSAL);
              request
                  .response()
                  .putHeader("content-type", "application/json")
                  .end(Json.write(answer));
            });
  }
}
