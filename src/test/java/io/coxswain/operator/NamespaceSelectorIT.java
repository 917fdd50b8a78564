package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.Await;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;

/** Moves namespaces in and out of a running operator. Each test selects by a label of its own. */
class NamespaceSelectorIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** It is always served, so a job that runs here shows that the operator has had time to act. */
  private final TestNamespace control = CLUSTER.namespace();

  private final TestNamespace moving = CLUSTER.namespace();
  private final FaultProxy proxy = new FaultProxy(CLUSTER);
  private EmbeddedOperator operator;

  @AfterEach
  void stop() {
    if (operator != null) {
      operator.close();
    }
    proxy.close();
  }

  @Scenario
  void aNamespaceIsWrittenToAndShownOnlyWhileItMatches() {
    moving.submit(withRunPolicy(tfJob("zebra", 1, "Never"), "{'ttlSecondsAfterFinished': 0}"));
    start();
    runControlJob("before");
    assertThat(writesInMovingNamespace()).isEmpty();
    assertThat(get("/api/v1/jobs") + get("/metrics"))
        .contains(control.name())
        .doesNotContain(moving.name());

    move(true);
    moving.awaitPods("zebra", 1).keySet().forEach(moving::run);
    moving.await("zebra", JobState.RUNNING);
    assertThat(get("/api/v1/jobs")).contains("zebra");
    HttpResponse<Stream<String>> events =
        HTTP.sendAsync(request("/api/v1/events"), HttpResponse.BodyHandlers.ofLines()).join();

    move(false);
    List<String> received = new CopyOnWriteArrayList<>();
    assertThat(
            CompletableFuture.runAsync(
                    () -> events.body().forEach(received::add), task -> new Thread(task).start())
                .exceptionally(closed -> null))
        .succeedsWithin(Await.LIMIT);
    assertThat(received).doesNotContain("event: deleted");
    runControlJob("drained");
    List<String> writes = writesInMovingNamespace();
    moving.exit("zebra-worker-0", 0);
    runControlJob("after");
    assertThat(writesInMovingNamespace()).isEqualTo(writes);
    assertThat(get("/api/v1/jobs")).doesNotContain("zebra");
    assertThat(
            get("/metrics")
                .lines()
                .filter(line -> line.startsWith("coxswain_jobs{") && line.contains(moving.name())))
        .isNotEmpty()
        .allMatch(line -> line.endsWith(" 0.0"));

    move(true);
    eventually(() -> assertThat(moving.job("zebra").isMissingNode()).isTrue());
    assertThat(proxy.seen("POST " + moving.core("pods"))).hasSize(1);
  }

  @Scenario
  void requestsThatWereQueuedAreNotSent() {
    start("writes-in-flight: 1");
    move(true);
    CompletableFuture<FaultProxy.Upstream> held = new CompletableFuture<>();
    proxy.on("POST " + moving.core("services"), 1, (request, server) -> held.complete(server));
    moving.submit(tfJob("j", 5, "Never"));
    assertThat(held).succeedsWithin(Await.LIMIT);

    move(false);
    held.join().relay();
    runControlJob("after");

    assertThat(writesInMovingNamespace()).singleElement().asString().contains("services");
  }

  @Scenario
  void anExpiredJobIsKeptUntilItsNamespaceMatches() {
    new KubeflowLayout(moving, tfJob("old", 1, "Never"))
        .status("{'Worker': {'succeeded': 1}}", "Succeeded=True");
    new KubeflowLayout(control, tfJob("old", 1, "Never"))
        .status("{'Worker': {'succeeded': 1}}", "Succeeded=True");
    start("gc.max-ttl: 1s");
    eventually(() -> assertThat(control.events("old")).contains("SuccessfulDeleteJob"));
    assertThat(writesInMovingNamespace()).isEmpty();

    move(true);
    eventually(() -> assertThat(moving.job("old").isMissingNode()).isTrue());
  }

  @Scenario
  void nothingIsWrittenWhileNamespacesCannotBeWatched() {
    start();
    move(true);
    FaultProxy.Rule outage = proxy.on("GET /api/v1/namespaces\\?", Fault.answer(500, "down"));
    proxy.cutWatches();
    eventually(() -> assertThat(get("/readyz")).contains("namespaces cannot be watched"));
    moving.submit(tfJob("zebra", 1, "Never"));
    eventually(() -> assertThat(get("/api/v1/jobs")).contains("zebra"));
    outage.awaitHits(outage.hits().size() + 1);
    assertThat(writesInMovingNamespace()).isEmpty();

    outage.lift();
    moving.awaitPods("zebra", 1);
  }

  @Scenario
  void aJobThatKubeflowHasServedComesBackWithItsPodsAndCountsAFailureOnce() {
    start();
    move(true);
    moving.start(tfJob("j", 2, "ExitCode"), 2);
    restartGang();
    assertThat(moving.pod("j-worker-0").at("/metadata/annotations").toString()).contains("1.0");
    Map<String, String> pods = podUids();

    // Kubeflow's operator writes no status while no pod changes, so the records survive this move.
    move(false);
    move(true);
    runControlJob("unchanged");
    assertThat(moving.status("j").recovery().retries()).isOne();

    move(false);
    CLUSTER.patch(moving.pathOf("j") + "/status", json("{'status': {'coxswain': null}}"));
    move(true);
    eventually(() -> assertThat(moving.status("j").coxswain()).isNotNull());
    assertThat(podUids()).isEqualTo(pods);
    assertThat(moving.status("j").recovery().restarts()).isZero();

    restartGang();
    assertThat(moving.status("j").recovery().retries()).isOne();
  }

  @Scenario
  void onlyASelectorTakesAWatchAndARightOnNamespaces() {
    try (OperatorFixture fixture = OperatorFixture.startWithRole()) {
      assertThat(fixture.proxy.seen("/api/v1/namespaces\\?")).isEmpty();
      Path kubeconfig = CLUSTER.kubeconfig(CLUSTER.address(), fixture.jobs.account("operator"));
      assertThatThrownBy(
              () ->
                  EmbeddedOperator.launch(fixture.jobs, kubeconfig, "namespace-selector: a=b")
                      .ready())
          .hasMessageContainingAll(
              "may not list namespaces, watch namespaces", "leave namespace-selector out");
    }
  }

  private void start(String... lines) {
    label(control, true);
    String configuration =
        "kinds: TFJob\nhttp.port: 0\nnamespace-selector: test=%1$s\nlease-namespace: %1$s\n"
            .formatted(control.name());
    operator =
        EmbeddedOperator.launch(
            TestTimings.SHORT, proxy.kubeconfig(), configuration + String.join("\n", lines));
    operator.ready();
  }

  private void move(boolean in) {
    String line =
        "INFO %s serving the namespace %s".formatted(in ? "Now" : "No longer", moving.name());
    int before = Collections.frequency(operator.log(), line);
    label(moving, in);
    eventually(() -> assertThat(Collections.frequency(operator.log(), line)).isEqualTo(before + 1));
  }

  private void label(TestNamespace namespace, boolean selected) {
    CLUSTER.patch(
        "/api/v1/namespaces/" + namespace.name(),
        json(
            "{'metadata': {'labels': {'test': %s}}}",
            selected ? '"' + control.name() + '"' : "null"));
  }

  /**
   * Events are sent after all other writes, so one for this job shows that the queue has emptied.
   */
  private void runControlJob(String name) {
    control.start(tfJob(name, 1, "Never"), 1);
    eventually(() -> assertThat(control.events(name)).isNotEmpty());
  }

  private void restartGang() {
    Map<String, String> old = podUids();
    moving.exit("j-worker-1", 137);
    old.forEach(moving::awaitReplacement);
    old.keySet().forEach(moving::run);
    moving.await("j", JobState.RUNNING);
  }

  private Map<String, String> podUids() {
    return Map.of(
        "j-worker-0", moving.uidOf("j-worker-0"), "j-worker-1", moving.uidOf("j-worker-1"));
  }

  private List<String> writesInMovingNamespace() {
    return proxy.seen("^(?!GET)\\S+ \\S*/namespaces/" + moving.name() + "/");
  }

  private String get(String path) {
    return HTTP.sendAsync(request(path), HttpResponse.BodyHandlers.ofString()).join().body();
  }

  private HttpRequest request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + operator.httpPort() + path))
        .build();
  }
}
