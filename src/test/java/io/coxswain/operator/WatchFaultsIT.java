package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.DyingRoute;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.FaultProxy.Rule;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.ServerRestarts;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import tools.jackson.databind.JsonNode;

/** Whatever becomes of a watch, nothing is missed, and nothing is judged by a stale view. */
class WatchFaultsIT {
  private static final String WATCH_PODS = "/pods\\?watch";
  private static final String LIST_PODS = "/pods\\?limit";
  private static final Fault UNAVAILABLE = Fault.answer(503, "the server is shutting down");

  @BeforeAll
  static void warmUp() {
    OperatorFixture.warmUp();
  }

  @Scenario
  void aWatchThatIsCutResumesWhereItWas() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.jobs.start(tfJob("j", 2, "Never"), 2);
      rig.proxy.silenceWatches(WATCH_PODS);
      rig.jobs.exit("j-worker-1", 3);
      rig.jobs.cluster().delete(rig.jobs.core("pods/j-worker-1"));
      rig.proxy.cutWatches();

      assertThat(rig.jobs.await("j", JobState.FAILED).cause()).contains("exit code 3");
      assertThat(rig.proxy.seen(LIST_PODS)).hasSize(1);
      assertThat(rig.warnings()).isEmpty();
    }
  }

  @Scenario
  void aWatchThatGoesSilentIsReplaced() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.jobs.start(tfJob("j", 1, "Never"), 1);
      rig.proxy.silenceWatches(WATCH_PODS);

      rig.finish("j", 1);
      assertThat(rig.warnings()).singleElement().asString().contains("Cannot watch pods", "silent");
      rig.operator.assertSaidOnce("Watching pods again");
    }
  }

  @Scenario
  void connectionsThatDieWithoutAWordAreAllReplaced() {
    TestNamespace jobs = TestCluster.shared().namespace();
    try (DyingRoute route = new DyingRoute(jobs.cluster());
        EmbeddedOperator operator = EmbeddedOperator.launch(jobs, route.kubeconfig())) {
      jobs.start(tfJob("j", 1, "ExitCode"), 1);
      route.die();

      jobs.awaitReplacement("j-worker-0", jobs.exit("j-worker-0", 137));
      assertThat(jobs.status("j").recovery().restarts()).isOne();
      assertThat(operator.log()).noneMatch(line -> line.startsWith("ERROR"));
    }
  }

  @Scenario
  void aWatchThatHasExpiredIsMadeGoodByAList() {
    JsonNode expired = json("{'type': 'ERROR', 'object': {'kind': 'Status', 'code': 410}}");
    catchUpAfter(Fault.say(() -> expired + "\n"));
  }

  @Scenario
  void aWatchThatIsGarbledIsMadeGoodByAList() {
    catchUpAfter(Fault.say(() -> "{\"type\": \"MODIFIED\", \"obj\n"));
  }

  @Scenario
  void aWatchThatIsGarbledInProtobufIsMadeGoodByAList() {
    catchUpAfter(
        (request, server) ->
            request
                .response()
                .putHeader("content-type", "application/vnd.kubernetes.protobuf;stream=watch")
                .end(Buffer.buffer().appendInt(3).appendString("\n\tA")));
  }

  @Scenario
  void aListThatCannotBeReadInProtobufIsAskedForInJson() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      Rule whole =
          rig.proxy.on(
              "/services\\?limit",
              (request, server) -> {
                String accept = request.getHeader("accept");
                request.headers().set("accept", accept.replaceAll(";[^,]*", ""));
                server.relay();
              });
      rig.proxy.on("/services\\?watch", 1, Fault.answer(410, "too old"));
      Rule resumed = rig.proxy.on("/services\\?watch", Fault.PASS);
      rig.proxy.cutWatches();

      rig.operator.awaitLog("JSON is used from now on");
      whole.awaitHits(2);
      resumed.awaitHits(1);
      rig.jobs.submit(tfJob("j", 1, "Never"));
      rig.finish("j", 1);
    }
  }

  @Scenario
  void aWatchThatKeepsFailingBacksOffAndIsToldOfOnce() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.jobs.start(tfJob("j", 1, "Never"), 1);
      Rule dropped = rig.proxy.on(WATCH_PODS, 4, (request, server) -> request.connection().close());
      rig.proxy.cutWatches();

      dropped.awaitPausesOfAtLeast(0, 1, 2);
      rig.finish("j", 1);
      assertThat(rig.warnings()).singleElement().asString().contains("Cannot watch pods");
      rig.operator.assertSaidOnce("Watching pods again");
    }
  }

  @Scenario
  void aGatewaysNotFoundCostsNoPod() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.jobs.start(Manifests.with(tfJob("j", 2, "Never"), "on-disruption", "fail"), 2);
      Rule lost = rig.proxy.on("^GET .*/pods", Fault.page(404, "404 page not found\n"));
      rig.proxy.cutWatches();

      rig.operator.awaitLog("Cannot watch pods");
      lost.awaitHits(3);
      lost.lift();
      rig.finish("j", 2);
    }
  }

  @Scenario
  void aPassingNotFoundForACrdCostsNoJob() {
    TestNamespace jobs = TestCluster.shared().namespace();
    try (FaultProxy proxy = new FaultProxy(jobs.cluster());
        CoxswainProcess operator =
            CoxswainProcess.run(proxy.kubeconfig(), "--namespace=" + jobs.name())) {
      jobs.start(tfJob("j", 1, "Never"), 1);
      Rule denied = proxy.on("^GET .*/tfjobs\\?", Fault.page(404, "404 page not found\n"));
      proxy.cutWatches();
      denied.awaitHits(3);

      assertThat(operator.get("/api/v1/jobs/" + jobs.name() + "/tfjob/j").code()).isEqualTo(200);

      // If the denial lasts, the CRD has really gone, and its jobs with it.
      eventually(
          () ->
              assertThat(operator.get("/api/v1/jobs/" + jobs.name() + "/tfjob/j").code())
                  .isEqualTo(404));
    }
  }

  @Scenario
  void aJobIsNotTimedOutWhileItsPodsCannotBeSeen() {
    try (OperatorFixture rig = OperatorFixture.startWithRole()) {
      rig.jobs.submit(tfJob("j", 1, "Never"));
      rig.jobs.awaitPods("j", 1);
      rig.jobs.await("j", JobState.PENDING);
      rig.revoke("watch");
      rig.proxy.cutWatches();
      rig.operator.awaitLog("Cannot watch pods");

      rig.jobs.run("j-worker-0");
      annotate(rig, "start-timeout");
      rig.proxy.on(WATCH_PODS, Fault.PASS).awaitHits(1);
      rig.restoreRights();
      rig.jobs.await("j", JobState.RUNNING);
      rig.operator.assertSaidOnce("forbidden");
    }
  }

  @Scenario
  void aPodIsNotForcedOutWhileItsNodeCannotBeSeen() {
    TestNamespace jobs = TestCluster.shared().namespace();
    String node = "/api/v1/nodes/" + jobs.name();
    String health = "{'status': {'conditions': [{'type': 'Ready', 'status': '%s'}]}}";
    jobs.cluster().post("/api/v1/nodes", json("{'metadata': {'name': '%s'}}", jobs.name()));
    jobs.cluster().patch(node + "/status", json(health, "Unknown"));
    try (OperatorFixture rig = OperatorFixture.start(jobs)) {
      jobs.start(tfJob("j", 1, "Never"), 1);
      jobs.cluster()
          .post(
              jobs.core("pods/j-worker-0/binding"),
              json("{'metadata': {'name': 'j-worker-0'}, 'target': {'name': '%s'}}", jobs.name()));
      Rule blind = rig.proxy.on("/nodes\\?watch", UNAVAILABLE);
      rig.proxy.cutWatches();
      rig.operator.awaitLog("Cannot watch nodes");

      jobs.cluster().patch(node + "/status", json(health, "True"));
      annotate(rig, "lost-node-timeout");
      blind.awaitHits(blind.hits().size() + 1);
      blind.lift();
      rig.operator.awaitLog("Watching nodes again");
      rig.finish("j", 1);
    } finally {
      jobs.cluster().delete(node);
    }
  }

  @Scenario
  void jobsOutliveARestartOfTheServerAndKindsTheRemovalOfTheirCrd() throws Exception {
    List<Framework> kinds = List.of(FrameworkRegistry.named("TFJob").orElseThrow());
    try (TestCluster cluster = TestCluster.start(kinds);
        ServerRestarts server = new ServerRestarts(cluster);
        EmbeddedOperator operator = EmbeddedOperator.launch(cluster.kubeconfig(), "").ready()) {
      TestNamespace jobs = cluster.namespace();
      jobs.start(Manifests.independentWorkers("j", 2, "ExitCode"), 2);
      String healthy = jobs.uidOf("j-worker-0");
      server.kill();
      operator.awaitLog("Cannot reach the API server");
      server.start();

      jobs.awaitReplacement("j-worker-1", jobs.exit("j-worker-1", 137));
      assertThat(jobs.exit("j-worker-0", 0)).isEqualTo(healthy);
      assertThat(jobs.await("j", JobState.SUCCEEDED).recovery().restarts()).isOne();
      operator.assertSaidOnce("Cannot reach the API server");
      operator.assertSaidOnce("answers again");

      jobs.start(tfJob("doomed", 1, "Never"), 1);
      String crd = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/tfjobs.kubeflow.org";
      cluster.delete(crd);
      operator.awaitLog("its CRD is not installed");
      eventually(() -> assertThat(cluster.find(crd).isMissingNode()).isTrue());
      cluster.install(kinds);

      jobs.start(tfJob("next", 1, "Never"), 1);
      operator.assertSaidOnce("its CRD is not installed");
      assertThat(operator.log()).noneMatch(line -> line.startsWith("ERROR"));
    }
  }

  /** A pod ends unseen, and the watch that should replay that meets the fault. */
  private static void catchUpAfter(Fault fault) {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.jobs.start(tfJob("j", 2, "ExitCode"), 2);
      rig.proxy.silenceWatches(WATCH_PODS);
      rig.proxy.on(WATCH_PODS, 1, fault);
      String failed = rig.jobs.exit("j-worker-1", 137);
      rig.proxy.cutWatches();

      rig.jobs.awaitReplacement("j-worker-1", failed);
      assertThat(rig.jobs.status("j").recovery().restarts()).isOne();
      assertThat(rig.proxy.seen(LIST_PODS)).hasSize(2);
      assertThat(rig.warnings()).isEmpty();
    }
  }

  /** Sets a timeout that runs out at once. */
  private static void annotate(OperatorFixture rig, String timeout) {
    rig.jobs.cluster().patch(rig.jobs.pathOf("j"), Manifests.with(Json.object(), timeout, "1s"));
  }
}
