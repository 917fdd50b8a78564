package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.independentWorkers;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.model.status.JobState;
import io.coxswain.testing.FaultProxy.Fault;
import io.coxswain.testing.FaultProxy.Rule;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.vertx.core.MultiMap;
import org.junit.jupiter.api.BeforeAll;
import tools.jackson.databind.JsonNode;

/**
 * Whatever becomes of a write, no job fails or hangs, retries back off, and the log says it once.
 */
class WriteFaultsIT {
  private static final String CREATE = "^POST .*/pods";
  private static final String DELETE = "^DELETE .*/pods/";
  private static final String STATUS = "^PUT .*/tfjobs/j/status";
  private static final Fault BROKEN = Fault.answer(500, "etcd has no leader");

  @BeforeAll
  static void warmUp() {
    OperatorFixture.warmUp();
  }

  @Scenario
  void retryAfterHoldsBackEveryJobsWrites() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.jobs.start(tfJob("j", 1, "Never"), 1);
      Rule throttled =
          rig.proxy.on(
              STATUS,
              (request, server) ->
                  request.response().setStatusCode(429).putHeader("Retry-After", "3").end());
      Rule others = rig.proxy.on(CREATE, Fault.PASS);
      rig.jobs.exit("j-worker-0", 0);
      rig.operator.awaitLog("The API server is throttling");
      rig.jobs.submit(tfJob("other", 1, "Never"));

      throttled.awaitPausesOfAtLeast(3);
      throttled.lift();
      rig.jobs.await("j", JobState.SUCCEEDED);
      rig.finish("other", 1);
      assertThat(others.hits())
          .singleElement()
          .matches(throttled.hits().get(0).plusSeconds(3)::isBefore);
      assertThat(rig.warnings()).hasSize(1);
    }
  }

  @Scenario
  void createsThatFailAreTriedLessAndLessOften() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      Rule broken = rig.proxy.on(CREATE, BROKEN);
      rig.jobs.submit(tfJob("j", 1, "Never"));

      rig.jobs.awaitCause("j", "etcd has no leader");
      broken.awaitPausesOfAtLeast(1, 2);
      broken.lift();
      rig.finish("j", 1);
      assertThat(rig.warnings())
          .singleElement()
          .asString()
          .contains("Cannot create Pod j-worker-0");
    }
  }

  @Scenario
  void aGatewayThatKnowsOnlyJsonIsSentJson() {
    runBehindGateway(Fault.answer(415, "only JSON is spoken here"));
  }

  @Scenario
  void aGatewayThatCallsProtobufInvalidFailsNoJob() {
    runBehindGateway(Fault.page(422, "the body is not JSON"));
  }

  private static void runBehindGateway(Fault onProtobuf) {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.proxy.on(
          "",
          (request, server) -> {
            MultiMap headers = request.headers();
            if (String.valueOf(headers.get("content-type")).contains("protobuf")) {
              onProtobuf.apply(request, server);
            } else {
              headers.set("accept", headers.get("accept").replaceFirst("[^,]*protobuf[^,]*,", ""));
              server.relay();
            }
          });
      rig.proxy.cutWatches();
      rig.jobs.submit(tfJob("j", 2, "Never"));

      rig.finish("j", 2);
      rig.operator.assertSaidOnce("JSON is used from now on");
    }
  }

  @Scenario
  void aPodOutlivesItsVerdictsFailedWrites() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.jobs.start(tfJob("j", 2, "ExitCode"), 2);
      Rule broken = rig.proxy.on(STATUS, BROKEN);
      String failed = rig.jobs.exit("j-worker-1", 137);

      broken.awaitPausesOfAtLeast(1, 2);
      assertThat(rig.jobs.uidOf("j-worker-1")).isEqualTo(failed);
      broken.lift();
      rig.jobs.awaitReplacement("j-worker-1", failed);
      assertThat(rig.jobs.status("j").recovery().retries()).isOne();
      assertThat(rig.warnings()).singleElement().asString().contains("Cannot store the status");
    }
  }

  @Scenario
  void writesThatLandWithoutAReplyCountOnce() {
    landThen(Fault.LOSE_REPLY);
  }

  @Scenario
  void writesThatLandAndAreCalledFailuresCountOnce() {
    landThen(Fault.afterLanding(BROKEN));
  }

  @Scenario
  void aGatewaysNotFoundIsNoProofThatAPodIsGone() {
    deleteThrough(Fault.page(404, "404 page not found\n"));
  }

  @Scenario
  void aGatewaysLoginPageIsNoProofThatAWriteLanded() {
    deleteThrough(Fault.page(200, "<html>Please sign in</html>"));
  }

  @Scenario
  void aRevokedPermissionOnlyHoldsAJobUp() {
    try (OperatorFixture rig = OperatorFixture.startWithRole()) {
      rig.revoke("create");
      Rule creates = rig.proxy.on(CREATE, Fault.PASS);
      rig.jobs.submit(tfJob("j", 1, "Never"));

      rig.jobs.awaitCause("j", "forbidden", "cannot create");
      creates.awaitPausesOfAtLeast(1, 2);
      rig.restoreRights();
      rig.finish("j", 1);
      rig.assertWarnedOnce("forbidden");
    }
  }

  @Scenario
  void anAdmissionPolicysRefusalOnlyHoldsAJobUp() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      String binding = refusePods(rig.jobs);
      rig.jobs.submit(tfJob("j", 3, "Never"));

      rig.jobs.awaitCause("j", "no pods today");
      rig.proxy.on(CREATE, Fault.PASS).awaitPausesOfAtLeast(2);
      rig.jobs.cluster().delete(binding);
      rig.finish("j", 3);
      assertThat(rig.warnings()).singleElement().asString().contains("no pods today");
      assertThat(rig.jobs.events("j")).containsOnlyOnce("FailedCreatePod");
    }
  }

  @Scenario
  void aNamespaceThatIsBeingDeletedIsNotHammered() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.jobs.start(tfJob("j", 1, "ExitCode"), 1);
      TestCluster cluster = rig.jobs.cluster();
      cluster.delete("/api/v1/namespaces/" + rig.jobs.name());
      awaitRefusal(rig.jobs, "being terminated");
      Rule creates = rig.proxy.on(CREATE, Fault.PASS);
      cluster.delete(rig.jobs.core("pods/j-worker-0"));

      rig.jobs.awaitCause("j", "being terminated");
      creates.awaitPausesOfAtLeast(1, 2);
      assertThat(rig.jobs.status("j").state().isFinal()).isFalse();
      rig.assertWarnedOnce("being terminated");
    }
  }

  @Scenario
  void aFinishedJobThatCannotBeDeletedIsToldOfEvenAfterAConflict() {
    try (OperatorFixture rig = OperatorFixture.start()) {
      String delete = "^DELETE .*/tfjobs/";
      rig.proxy.on(delete, 1, Fault.answer(409, "the object has been modified"));
      Rule broken = rig.proxy.on(delete, 2, BROKEN);
      rig.jobs.start(withRunPolicy(tfJob("j", 1, "Never"), "{'ttlSecondsAfterFinished': 0}"), 1);
      rig.jobs.exit("j-worker-0", 0);

      broken.awaitPausesOfAtLeast(2);
      eventually(() -> assertThat(rig.jobs.job("j").isMissingNode()).isTrue());
      assertThat(rig.warnings()).singleElement().asString().contains("Cannot delete TFJob");
    }
  }

  /** Every write to the job and its children meets the fault, from its start to its clean-up. */
  private static void landThen(Fault fault) {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.proxy.on("^(POST|PUT|DELETE) .*/(pods|services|tfjobs)", fault);
      rig.jobs.start(
          withRunPolicy(independentWorkers("j", 2, "ExitCode"), "{'cleanPodPolicy': 'All'}"), 2);
      String healthy = rig.jobs.uidOf("j-worker-0");
      rig.jobs.awaitReplacement("j-worker-1", rig.jobs.exit("j-worker-1", 137));

      assertThat(rig.jobs.exit("j-worker-0", 0)).isEqualTo(healthy);
      assertThat(rig.jobs.await("j", JobState.SUCCEEDED).recovery().retries()).isOne();
      rig.jobs.awaitPods("j", 0);
      assertThat(rig.proxy.seen(CREATE)).hasSize(3);
    }
  }

  private static void deleteThrough(Fault gateway) {
    try (OperatorFixture rig = OperatorFixture.start()) {
      rig.jobs.start(tfJob("j", 1, "ExitCode"), 1);
      Rule lost = rig.proxy.on(DELETE, 3, gateway);
      String failed = rig.jobs.exit("j-worker-0", 137);

      lost.awaitPausesOfAtLeast(1, 2);
      rig.jobs.awaitReplacement("j-worker-0", failed);
      assertThat(rig.warnings())
          .singleElement()
          .asString()
          .contains("Cannot delete Pod", "not the API server");
    }
  }

  /** Returns the path of the binding. By default a policy refuses with 422, as for a bad pod. */
  private static String refusePods(TestNamespace jobs) {
    String admission = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolic";
    jobs.cluster()
        .post(
            admission + "ies",
            json(
                """
                {'metadata': {'name': '%s'}, 'spec': {
                  'matchConstraints': {'resourceRules': [{'apiGroups': [''], 'apiVersions': ['v1'],
                    'operations': ['CREATE'], 'resources': ['pods']}]},
                  'validations': [{'expression': 'false', 'message': 'no pods today'}]}}
                """,
                jobs.name()));
    jobs.cluster()
        .post(
            admission + "ybindings",
            json(
                """
                {'metadata': {'name': '%1$s'}, 'spec': {'policyName': '%1$s',
                  'validationActions': ['Deny'], 'matchResources':
                    {'namespaceSelector': {'matchLabels': {'kubernetes.io/metadata.name': '%1$s'}}}}}
                """,
                jobs.name()));
    awaitRefusal(jobs, "no pods today");
    return admission + "ybindings/" + jobs.name();
  }

  private static void awaitRefusal(TestNamespace jobs, String words) {
    JsonNode pod =
        json("{'metadata': {'name': 'p'}, 'spec': {'containers': [{'name': 'c', 'image': 'i'}]}}");
    eventually(
        () ->
            assertThat(jobs.cluster().call("POST", jobs.core("pods?dryRun=All"), pod).text())
                .contains(words));
  }
}
