package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.framework.Framework;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.kube.watch.WatchTimings;
import io.coxswain.model.status.JobState;
import io.coxswain.sharding.LeaseTimings;
import io.coxswain.testing.ApiServerRestarter;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.FaultProxy.Rule;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TcpProxy;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import tools.jackson.databind.JsonNode;

/** Whatever happens to a watch, no change is missed and no job is judged on outdated pods. */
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
    try (OperatorFixture fixture = OperatorFixture.start()) {
      // A gang would hold the failure for a minute, in case it turns out to be a disruption.
      fixture.jobs.start(Manifests.independentWorkers("j", 2, "Never"), 2);
      fixture.proxy.silenceWatches(WATCH_PODS);
      fixture.jobs.exit("j-worker-1", 3);
      fixture.jobs.cluster().delete(fixture.jobs.core("pods/j-worker-1"));
      fixture.proxy.cutWatches();

      assertThat(fixture.jobs.await("j", JobState.FAILED).cause()).contains("exit code 3");
      assertThat(fixture.proxy.seen(LIST_PODS)).hasSize(1);
      assertThat(fixture.warnings()).isEmpty();
    }
  }

  @Scenario
  void aWatchThatGoesSilentIsReplaced() {
    WatchTimings watches =
        new WatchTimings(
            Duration.ofSeconds(2),
            Duration.ofSeconds(8),
            WatchTimings.DEFAULT.initialBackoff(),
            WatchTimings.DEFAULT.outageAfter());
    try (OperatorFixture fixture =
        OperatorFixture.start(TestTimings.shortWith(watches, LeaseTimings.DEFAULT))) {
      fixture.jobs.start(tfJob("j", 1, "Never"), 1);
      fixture.proxy.silenceWatches(WATCH_PODS);

      fixture.finish("j", 1);
      assertThat(fixture.warnings())
          .singleElement()
          .asString()
          .contains("Cannot watch pods", "silent");
      fixture.operator.assertSaidOnce("Watching pods again");
    }
  }

  @Scenario
  void connectionsThatDieSilentlyAreAllReplaced() {
    TestNamespace jobs = TestCluster.shared().namespace();
    try (TcpProxy route = new TcpProxy(jobs.cluster());
        EmbeddedOperator operator = EmbeddedOperator.launch(jobs, route.kubeconfig())) {
      jobs.start(tfJob("j", 1, "ExitCode"), 1);
      route.blackholeOpenConnections();

      jobs.awaitReplacement("j-worker-0", jobs.exit("j-worker-0", 137));
      assertThat(jobs.status("j").recovery().restarts()).isOne();
      assertThat(operator.log()).noneMatch(line -> line.startsWith("ERROR"));
    }
  }

  @Scenario
  void anExpiredWatchIsFollowedByAList() {
    JsonNode expired = json("{'type': 'ERROR', 'object': {'kind': 'Status', 'code': 410}}");
    catchUpAfter(Fault.replyOk(() -> expired + "\n"));
  }

  @Scenario
  void aGarbledWatchIsFollowedByAList() {
    catchUpAfter(Fault.replyOk(() -> "{\"type\": \"MODIFIED\", \"obj\n"));
  }

  @Scenario
  void aWatchThatKeepsFailingBacksOffAndIsLoggedOnce() {
    try (OperatorFixture fixture = OperatorFixture.start(OperatorTimings.DEFAULT)) {
      fixture.jobs.start(tfJob("j", 1, "Never"), 1);
      Rule dropped =
          fixture.proxy.on(WATCH_PODS, 4, (request, server) -> request.connection().close());
      fixture.proxy.cutWatches();

      dropped.awaitPausesOfAtLeast(0, 1, 2);
      fixture.finish("j", 1);
      assertThat(fixture.warnings()).singleElement().asString().contains("Cannot watch pods");
      fixture.operator.assertSaidOnce("Watching pods again");
    }
  }

  @Scenario
  void aGatewaysNotFoundLosesNoPod() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.jobs.start(Manifests.with(tfJob("j", 2, "Never"), "on-disruption", "fail"), 2);
      Rule lost =
          fixture.proxy.on("^GET .*/pods", Fault.replyWithText(404, "404 page not found\n"));
      fixture.proxy.cutWatches();

      fixture.operator.awaitLog("Cannot watch pods");
      lost.awaitHits(3);
      lost.lift();
      fixture.finish("j", 2);
    }
  }

  @Scenario
  void aBriefNotFoundForACrdLosesNoJob() {
    // The back-off leaves about ten seconds in which the job must still be there.
    WatchTimings shipped = WatchTimings.DEFAULT;
    WatchTimings watches =
        new WatchTimings(
            shipped.watchTimeout(),
            shipped.idleMargin(),
            Duration.ofMillis(500),
            shipped.outageAfter());
    TestNamespace jobs = TestCluster.shared().namespace();
    try (FaultProxy proxy = new FaultProxy(jobs.cluster());
        CoxswainProcess operator =
            CoxswainProcess.run(
                TestTimings.shortWith(watches, LeaseTimings.DEFAULT),
                proxy.kubeconfig(),
                "--namespace=" + jobs.name())) {
      jobs.start(tfJob("j", 1, "Never"), 1);
      Rule denied = proxy.on("^GET .*/tfjobs\\?", Fault.replyWithText(404, "404 page not found\n"));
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
    try (OperatorFixture fixture = OperatorFixture.startWithRole()) {
      fixture.jobs.submit(tfJob("j", 1, "Never"));
      fixture.jobs.awaitPods("j", 1);
      fixture.jobs.await("j", JobState.PENDING);
      fixture.revoke("watch");
      fixture.proxy.cutWatches();
      fixture.operator.awaitLog("Cannot watch pods");

      fixture.jobs.run("j-worker-0");
      annotate(fixture, "start-timeout");
      awaitRetriesPastTheTimeout(fixture.proxy.on(WATCH_PODS, Fault.PASS));
      fixture.restoreRights();
      fixture.jobs.await("j", JobState.RUNNING);
      fixture.operator.assertSaidOnce("forbidden");
    }
  }

  @Scenario
  void aPodIsNotForcedOutWhileItsNodeCannotBeSeen() {
    TestNamespace jobs = TestCluster.shared().namespace();
    String node = "/api/v1/nodes/" + jobs.name();
    String health = "{'status': {'conditions': [{'type': 'Ready', 'status': '%s'}]}}";
    jobs.cluster().post("/api/v1/nodes", json("{'metadata': {'name': '%s'}}", jobs.name()));
    jobs.cluster().patch(node + "/status", json(health, "Unknown"));
    try (OperatorFixture fixture = OperatorFixture.start(jobs)) {
      jobs.start(tfJob("j", 1, "Never"), 1);
      jobs.cluster()
          .post(
              jobs.core("pods/j-worker-0/binding"),
              json("{'metadata': {'name': 'j-worker-0'}, 'target': {'name': '%s'}}", jobs.name()));
      Rule nodeWatch = fixture.proxy.on("/nodes\\?watch", UNAVAILABLE);
      fixture.proxy.cutWatches();
      fixture.operator.awaitLog("Cannot watch nodes");

      jobs.cluster().patch(node + "/status", json(health, "True"));
      annotate(fixture, "lost-node-timeout");
      awaitRetriesPastTheTimeout(nodeWatch);
      nodeWatch.lift();
      fixture.operator.awaitLog("Watching nodes again");
      fixture.finish("j", 1);
    } finally {
      jobs.cluster().delete(node);
    }
  }

  @Scenario
  void jobsOutliveARestartOfTheServerAndKindsTheRemovalOfTheirCrd() throws Exception {
    List<Framework> kinds = List.of(FrameworkRegistry.named("TFJob").orElseThrow());
    try (TestCluster cluster = TestCluster.start(kinds);
        ApiServerRestarter server = new ApiServerRestarter(cluster);
        EmbeddedOperator operator =
            EmbeddedOperator.launch(TestTimings.SHORT, cluster.kubeconfig(), "").ready()) {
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

  /** Lets a pod end unseen, and injects the fault into the watch that should replay that. */
  private static void catchUpAfter(Fault fault) {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.jobs.start(tfJob("j", 2, "ExitCode"), 2);
      fixture.proxy.silenceWatches(WATCH_PODS);
      fixture.proxy.on(WATCH_PODS, 1, fault);
      String failed = fixture.jobs.exit("j-worker-1", 137);
      fixture.proxy.cutWatches();

      fixture.jobs.awaitReplacement("j-worker-1", failed);
      assertThat(fixture.jobs.status("j").recovery().restarts()).isOne();
      assertThat(fixture.proxy.seen(LIST_PODS)).hasSize(2);
      assertThat(fixture.warnings()).isEmpty();
    }
  }

  /** Sets a timeout of one second. */
  private static void annotate(OperatorFixture fixture, String timeout) {
    fixture
        .jobs
        .cluster()
        .patch(fixture.jobs.pathOf("j"), Manifests.with(Json.object(), timeout, "1s"));
  }

  /** Waits for a retry of the watch that comes well after a timeout of one second has run out. */
  private static void awaitRetriesPastTheTimeout(Rule watch) {
    Instant overdue = Instant.now().plusSeconds(2);
    eventually(() -> assertThat(watch.hits()).anyMatch(overdue::isBefore));
  }
}
