package io.coxswain.kube.client;

import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.text.Json;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.NetClient;
import io.vertx.core.net.PemKeyCertOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Tests the proxy and TLS settings of a kubeconfig and of the environment, on a real API server.
 */
class ConnectionIT {
  /** Only the test's proxy knows this host, and the server's certificate does not name it. */
  private static final String PROXIED_HOST = "api.cluster.invalid";

  private final TestCluster cluster = TestCluster.shared();
  private final Vertx vertx = Vertx.vertx();
  private final NetClient upstream = vertx.createNetClient();
  private final List<String> tunnels = new CopyOnWriteArrayList<>();

  @AfterEach
  void close() {
    vertx.close().await();
  }

  @ParameterizedTest
  @ValueSource(strings = {"http", "https"})
  void theProxyUrlIsUsedEvenForThisMachine(String scheme) throws IOException {
    assertThat(version(json("{'proxy-url': '%s'}", proxy(scheme))).code()).isEqualTo(200);
    assertThat(tunnels).containsOnly("127.0.0.1:" + cluster.plane().port());
  }

  @Test
  void theTlsServerNameReplacesAHostThatTheCertificateLacks() throws IOException {
    ObjectNode entry =
        json("{'server': 'https://%s', 'proxy-url': '%s'}", PROXIED_HOST, proxy("http"));
    assertThat(version(entry).code()).isEqualTo(ApiResponse.NO_ANSWER);

    assertThat(version(entry.put("tls-server-name", "kubernetes")).code()).isEqualTo(200);
    assertThat(tunnels).containsOnly(PROXIED_HOST + ":443");
  }

  @Test
  void aTlsServerNameThatTheCertificateLacksIsRefused() throws IOException {
    assertThat(version(json("{'tls-server-name': 'kubernetes'}")).code()).isEqualTo(200);
    assertThat(version(json("{'tls-server-name': '%s'}", PROXIED_HOST)).code())
        .isEqualTo(ApiResponse.NO_ANSWER);
  }

  @Scenario
  void aWildcardInNoProxyLeavesTheProxyInUseForOtherHosts() throws Exception {
    Path kubeconfig =
        kubeconfig(json("{'server': 'https://%s', 'tls-server-name': 'kubernetes'}", PROXIED_HOST));
    Map<String, String> variables =
        Map.of(
            "KUBECONFIG", kubeconfig.toString(),
            "HTTPS_PROXY", proxy("http"),
            "NO_PROXY", "*.svc, *.cluster.local");
    try (CoxswainProcess status = CoxswainProcess.launch(variables, "status")) {
      assertThat(status.awaitExit()).as(status::log).isZero();
    }
    assertThat(tunnels).containsOnly(PROXIED_HOST + ":443");
  }

  @ParameterizedTest
  @Execution(ExecutionMode.CONCURRENT)
  @CsvSource({"0, 'status --kind=TFJob'", "1, run"})
  void aCredentialPluginRunsOnceAndItsStandardErrorIsLogged(int code, String command)
      throws Exception {
    String version = "client.authentication.k8s.io/v1";
    ObjectNode user = json("{'exec': {'apiVersion': '%s', 'command': 'sh'}}", version);
    user.withArray("/exec/args")
        .add("-c")
        .add("echo 'Sign in, please' >&2; echo \"$0\"; exit " + code)
        .add(
            Json.write(
                json("{'apiVersion': '%s', 'status': {'token': '%s'}}", version, cluster.token())));
    try (CoxswainProcess process =
        CoxswainProcess.launch(cluster.kubeconfig(cluster.address(), user), command.split(" "))) {
      assertThat(process.awaitExit()).as(process::log).isEqualTo(code);
      assertThat(process.log())
          .containsOnlyOnce("sh says: Sign in, please")
          .doesNotContain(cluster.token());
    }
  }

  private ApiResponse version(JsonNode clusterFields) throws IOException {
    return ApiServerConnection.connect(vertx, new Kubeconfig(kubeconfig(clusterFields)))
        .send(ApiRequest.get("/version"))
        .await();
  }

  private Path kubeconfig(JsonNode clusterFields) throws IOException {
    Path file = cluster.kubeconfig(cluster.address(), cluster.token());
    JsonNode content = Json.parse(Files.readString(file));
    content.withObject("/clusters/0/cluster").setAll((ObjectNode) clusterFields);
    return Files.writeString(file, Json.write(content));
  }

  /** Starts a proxy that tunnels every request to the API server, and returns its URL. */
  private String proxy(String scheme) {
    Path directory = cluster.kubeconfig().getParent();
    HttpServerOptions options = new HttpServerOptions();
    if (scheme.equals("https")) {
      options
          .setSsl(true)
          .setKeyCertOptions(
              new PemKeyCertOptions()
                  .setCertPath(directory.resolve("apiserver.crt").toString())
                  .setKeyPath(directory.resolve("apiserver.key").toString()));
    }
    int port =
        vertx
            .createHttpServer(options)
            .requestHandler(this::tunnel)
            .listen(0, "127.0.0.1")
            .await()
            .actualPort();
    return scheme + "://127.0.0.1:" + port;
  }

  private void tunnel(HttpServerRequest connect) {
    tunnels.add(connect.uri());
    connect.pause();
    upstream
        .connect(cluster.plane().port(), "127.0.0.1")
        .onSuccess(
            far ->
                connect
                    .resume()
                    .toNetSocket()
                    .onSuccess(
                        near -> {
                          near.pipeTo(far);
                          far.pipeTo(near);
                        }));
  }
}
