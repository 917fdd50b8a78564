package io.coxswain.cli;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.concurrent.CompletableFuture;

/** Tests how an operator shuts down. */
class ShutdownIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final String CREATE = "^POST .*/pods";

  @Scenario
  void sigtermWaitsForTheWritesInFlightAndSendsNoMore() throws Exception {
    TestNamespace jobs = CLUSTER.namespace();
    CompletableFuture<Runnable> held = new CompletableFuture<>();
    try (FaultProxy proxy = new FaultProxy(CLUSTER);
        CoxswainProcess operator =
            CoxswainProcess.run(
                proxy.kubeconfig(),
                "--namespace=" + jobs.name(),
                "--kinds=TFJob",
                "--writes-in-flight=1",
                "--shutdown-timeout=1m",
                "--log-format=json")) {
      FaultProxy.Rule creates = proxy.on(CREATE, (request, server) -> held.complete(server::relay));
      jobs.submit(tfJob("j", 3, "Never"));
      creates.awaitHits(1);
      assertThat(probe(operator, "/readyz")).isEqualTo(200);

      operator.signal("TERM");
      eventually(() -> assertThat(probe(operator, "/readyz")).isEqualTo(503));
      held.get().run();

      assertThat(operator.awaitExit()).isZero();
      assertThat(creates.hits()).hasSize(1);
      assertThat(jobs.pods("j")).containsOnlyKeys("j-worker-0");
      assertThat(operator.log().lines().map(Json::parse))
          .allMatch(entry -> Json.text(entry, "level").equals("INFO"))
          .last()
          .matches(entry -> Json.text(entry, "message").equals("Stopped"));
    }
  }

  @Scenario
  void anOperatorThatIsWaitingForTheServerIsAliveAndStopsCleanly() throws Exception {
    try (FaultProxy proxy = new FaultProxy(CLUSTER)) {
      FaultProxy.Rule silence = proxy.on("", Fault.SWALLOW);
      try (CoxswainProcess operator =
          CoxswainProcess.launch(proxy.kubeconfig(), "run", "--http-port=0")) {
        silence.awaitHits(1);
        assertThat(probe(operator, "/healthz")).isEqualTo(200);
        assertThat(probe(operator, "/readyz")).isEqualTo(503);

        operator.signal("TERM");
        assertThat(operator.awaitExit()).isZero();
        assertThat(operator.log()).contains("Stopped").doesNotContain("WARN", "ERROR", "Exception");
      }
    }
  }

  @Scenario
  void anUnansweredWriteDelaysShutdownOnlyUntilTheTimeout() {
    TestNamespace jobs = CLUSTER.namespace();
    try (FaultProxy proxy = new FaultProxy(CLUSTER)) {
      FaultProxy.Rule silence = proxy.on(CREATE, Fault.SWALLOW);
      EmbeddedOperator operator =
          EmbeddedOperator.launch(jobs, proxy.kubeconfig(), "shutdown-timeout: 1s");
      try (operator) {
        jobs.submit(tfJob("j", 1, "Never"));
        silence.awaitHits(1);
      }
      operator.assertSaidOnce("Stopping with writes unanswered");
    }
  }

  private static int probe(CoxswainProcess operator, String path) throws Exception {
    URI address = URI.create("http://127.0.0.1:" + operator.httpPort() + path);
    return HttpClient.newHttpClient()
        .send(HttpRequest.newBuilder(address).build(), HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
