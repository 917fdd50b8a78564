package io.coxswain.operator;

import static io.coxswain.operator.VerticleFixture.step;
import static io.coxswain.testing.Manifests.json;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cache.JobChange;
import io.coxswain.cache.ResourceEvent;
import io.coxswain.cache.ResourceEventBus;
import io.coxswain.cli.config.Configuration;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.client.ApiServerConnection;
import io.coxswain.kube.client.Kubeconfig;
import io.coxswain.model.ChildKind;
import io.coxswain.model.JobId;
import io.coxswain.model.Labels;
import io.coxswain.model.Replica;
import io.coxswain.operator.scope.SelectedNamespaces;
import io.coxswain.testing.Manifests;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.junit5.RunTestOnContext;
import io.vertx.junit5.VertxExtension;
import io.vertx.junit5.VertxTestContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.node.ObjectNode;

/** A stub server gives empty lists, and then the watch events that a test writes. */
@ExtendWith(VertxExtension.class)
class WatchVerticleTest {
  private static final Framework TF = FrameworkRegistry.named("TFJob").orElseThrow();
  private static final JobId JOB = new JobId(TF.kind(), "ml", "j", "job-uid");
  private static final String KUBECONFIG =
      """
      {"apiVersion": "v1", "kind": "Config", "current-context": "test",
       "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
       "clusters": [{"name": "test", "cluster": {"server": "http://127.0.0.1:%d"}}],
       "users": [{"name": "test", "user": {"token": "test"}}]}
      """;

  @RegisterExtension final RunTestOnContext loop = VerticleFixture.oneEventLoop();
  @TempDir Path directory;

  private final Map<String, HttpServerResponse> openWatches = new HashMap<>();
  private final List<JobChange> ofAllJobs = new ArrayList<>();
  private final List<ResourceEvent> ofTheJob = new ArrayList<>();
  private VerticleFixture fixture;
  private WatchVerticle verticle;
  private long version = 1;

  @BeforeEach
  void deploy(VertxTestContext test) {
    fixture = new VerticleFixture(loop.vertx());
    fixture.ownsJobs = false;
    ResourceEventBus.subscribeToJobChanges(loop.vertx(), ofAllJobs::add);
    ResourceEventBus.subscribeToJob(loop.vertx(), JOB, ofTheJob::add);
    loop.vertx()
        .createHttpServer()
        .requestHandler(this::serve)
        .listen(0, "127.0.0.1")
        .compose(server -> deployAgainst(server.actualPort()))
        .compose(unused -> Future.all(verticle.watch(TF), verticle.watch(ChildKind.POD)))
        .compose(unused -> fixture.until(() -> openWatches.size() == 2))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void aJobsChangesGoToItsOwnAddressAndToThatOfAllJobsWithoutACopy(VertxTestContext test) {
    send("tfjobs", "ADDED", job());
    untilEvents(1)
        .map(step(() -> assertThat(ofTheJob.get(0)).isSameAs(ofAllJobs.get(0))))
        .map(step(() -> assertThat(ofAllJobs.get(0).before()).isNull()))
        .map(
            step(
                () ->
                    assertThat(fixture.cache.job(JOB.uid())).containsSame(ofAllJobs.get(0).job())))
        .map(step(() -> send("tfjobs", "DELETED", job())))
        .compose(unused -> untilEvents(3))
        .map(step(() -> assertThat(ofAllJobs.get(2).after()).isNull()))
        .map(step(() -> assertThat(ofTheJob).isEqualTo(ofAllJobs)))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void aPodsChangesGoOnlyToItsJobsAddress(VertxTestContext test) {
    send("tfjobs", "ADDED", job());
    untilEvents(1)
        .map(
            step(
                () -> {
                  send("pods", "ADDED", pod("Pending"));
                  send("pods", "MODIFIED", pod("Pending")); // nothing that the planner reads
                  send("pods", "MODIFIED", pod("Running"));
                }))
        .compose(unused -> untilEvents(3))
        .map(
            step(
                () ->
                    assertThat(ofTheJob.subList(1, ofTheJob.size()))
                        .map(event -> ((ResourceEvent.ChildChange) event).child().name())
                        .containsExactly("j-worker-0", "j-worker-0")))
        .map(step(() -> assertThat(ofAllJobs).hasSize(1)))
        .onComplete(test.succeedingThenComplete());
  }

  /** A consumer of the event bus buffers only 1,000 messages. */
  @Test
  void aBurstArrivesWholeAndInOrder(VertxTestContext test) {
    for (int change = 0; change < 1_500; change++) {
      send("tfjobs", "MODIFIED", job());
    }
    untilEvents(1_500)
        .map(
            step(
                () ->
                    assertThat(ofAllJobs)
                        .map(change -> change.job().version())
                        .isEqualTo(LongStream.rangeClosed(2, version).boxed().toList())))
        .onComplete(test.succeedingThenComplete());
  }

  @Test
  void everyJobIsResyncedWhenAWatchRecovers(VertxTestContext test) {
    send("tfjobs", "ADDED", job());
    untilEvents(1)
        .map(step(() -> openWatches.get("pods").reset()))
        .compose(unused -> untilEvents(2))
        .map(step(() -> assertThat(ofTheJob.get(1)).isEqualTo(new ResourceEvent.Resync(JOB))))
        .map(step(() -> assertThat(verticle.isCurrent(ChildKind.POD.kind())).isTrue()))
        .onComplete(test.succeedingThenComplete());
  }

  private Future<String> deployAgainst(int port) {
    Path kubeconfig = write("kubeconfig", KUBECONFIG.formatted(port));
    verticle =
        new WatchVerticle(
            ApiServerConnection.connect(loop.vertx(), new Kubeconfig(kubeconfig)),
            fixture.operator,
            Configuration.of(write("coxswain.yaml", "namespace: ml"), Map.of(), Map.of())
                .operator(),
            new SelectedNamespaces("", () -> true),
            fixture.events);
    return loop.vertx().deployVerticle(verticle);
  }

  private Path write(String name, String text) {
    Path file = directory.resolve(name);
    loop.vertx().fileSystem().writeFileBlocking(file.toString(), Buffer.buffer(text));
    return file;
  }

  private void serve(HttpServerRequest request) {
    HttpServerResponse response = request.response().putHeader("content-type", "application/json");
    if (request.params().contains("watch")) {
      response.setChunked(true).writeHead();
      openWatches.put(request.path().replaceAll(".*/", ""), response);
    } else {
      response.end(
          json("{'metadata': {'resourceVersion': '%d'}, 'items': []}", version).toString());
    }
  }

  private void send(String resource, String type, ObjectNode object) {
    object.withObject("/metadata").put("resourceVersion", Long.toString(++version));
    openWatches.get(resource).write(json("{'type': '%s'}", type).set("object", object) + "\n");
  }

  private Future<Void> untilEvents(int count) {
    return fixture.until(() -> ofTheJob.size() >= count);
  }

  private static ObjectNode job() {
    ObjectNode job = Manifests.tfJob(JOB.name(), 1, "Never");
    job.withObject("/metadata").put("namespace", JOB.namespace()).put("uid", JOB.uid());
    return job;
  }

  private static ObjectNode pod(String phase) {
    ObjectNode pod =
        json(
            "{'metadata': {'name': 'j-worker-0', 'namespace': 'ml', 'uid': 'pod-uid'}, 'status':"
                + " {'phase': '%s'}}",
            phase);
    pod.withObject("/metadata").set("labels", Labels.of(JOB, new Replica("worker", 0)));
    return pod;
  }
}
