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
import org.junit.jupiter.api.BeforeAll;
import tools.jackson.databind.JsonNode;

/**
 * Whatever happens to a write, no job fails or hangs, retries back off, and the failure is logged
 * once.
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
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.jobs.start(tfJob("j", 1, "Never"), 1);
      Rule throttled =
          fixture.proxy.on(
              STATUS,
              (request, server) ->
                  request.response().setStatusCode(429).putHeader("Retry-After", "3").end());
      Rule others = fixture.proxy.on(CREATE, Fault.PASS);
      fixture.jobs.exit("j-worker-0", 0);
      fixture.operator.awaitLog("The API server is throttling");
      fixture.jobs.submit(tfJob("other", 1, "Never"));

      throttled.awaitPausesOfAtLeast(3);
      throttled.lift();
      fixture.jobs.await("j", JobState.SUCCEEDED);
      fixture.finish("other", 1);
      assertThat(others.hits())
          .singleElement()
          .matches(throttled.hits().get(0).plusSeconds(3)::isBefore);
      assertThat(fixture.warnings()).hasSize(1);
    }
  }

  @Scenario
  void createsThatFailAreTriedLessAndLessOften() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      Rule broken = fixture.proxy.on(CREATE, BROKEN);
      fixture.jobs.submit(tfJob("j", 1, "Never"));

      fixture.jobs.awaitCause("j", "etcd has no leader");
      broken.awaitPausesOfAtLeast(1, 2);
      broken.lift();
      fixture.finish("j", 1);
      assertThat(fixture.warnings())
          .singleElement()
          .asString()
          .contains("Cannot create Pod j-worker-0");
    }
  }

  @Scenario
  void aPodIsNotDeletedWhileItsVerdictCannotBeStored() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.jobs.start(tfJob("j", 2, "ExitCode"), 2);
      Rule broken = fixture.proxy.on(STATUS, BROKEN);
      String failed = fixture.jobs.exit("j-worker-1", 137);

      broken.awaitPausesOfAtLeast(1, 2);
      assertThat(fixture.jobs.uidOf("j-worker-1")).isEqualTo(failed);
      broken.lift();
      fixture.jobs.awaitReplacement("j-worker-1", failed);
      assertThat(fixture.jobs.status("j").recovery().retries()).isOne();
      assertThat(fixture.warnings()).singleElement().asString().contains("Cannot store the status");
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
    deleteThrough(Fault.replyWithText(404, "404 page not found\n"));
  }

  @Scenario
  void aGatewaysLoginPageIsNoProofThatAWriteLanded() {
    deleteThrough(Fault.replyWithText(200, "<html>Please sign in</html>"));
  }

  @Scenario
  void aRevokedPermissionOnlyHoldsAJobUp() {
    try (OperatorFixture fixture = OperatorFixture.startWithRole()) {
      fixture.revoke("create");
      Rule creates = fixture.proxy.on(CREATE, Fault.PASS);
      fixture.jobs.submit(tfJob("j", 1, "Never"));

      fixture.jobs.awaitCause("j", "forbidden", "cannot create");
      creates.awaitPausesOfAtLeast(1, 2);
      fixture.restoreRights();
      fixture.finish("j", 1);
      fixture.assertWarnedOnce("forbidden");
    }
  }

  @Scenario
  void anAdmissionPolicysRefusalOnlyHoldsAJobUp() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      String binding = refusePods(fixture.jobs);
      fixture.jobs.submit(tfJob("j", 3, "Never"));

      fixture.jobs.awaitCause("j", "no pods today");
      fixture.proxy.on(CREATE, Fault.PASS).awaitPausesOfAtLeast(2);
      fixture.jobs.cluster().delete(binding);
      fixture.finish("j", 3);
      assertThat(fixture.warnings()).singleElement().asString().contains("no pods today");
      assertThat(fixture.jobs.events("j")).containsOnlyOnce("FailedCreatePod");
    }
  }

  @Scenario
  void aNamespaceThatIsBeingDeletedIsNotHammered() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.jobs.start(tfJob("j", 1, "ExitCode"), 1);
      TestCluster cluster = fixture.jobs.cluster();
      cluster.delete("/api/v1/namespaces/" + fixture.jobs.name());
      awaitRefusal(fixture.jobs, "being terminated");
      Rule creates = fixture.proxy.on(CREATE, Fault.PASS);
      cluster.delete(fixture.jobs.core("pods/j-worker-0"));

      fixture.jobs.awaitCause("j", "being terminated");
      creates.awaitPausesOfAtLeast(1, 2);
      assertThat(fixture.jobs.status("j").state().isFinal()).isFalse();
      fixture.assertWarnedOnce("being terminated");
    }
  }

  @Scenario
  void aFailedDeleteOfAJobIsLoggedEvenAfterAConflict() {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      String delete = "^DELETE .*/tfjobs/";
      fixture.proxy.on(delete, 1, Fault.answer(409, "the object has been modified"));
      Rule broken = fixture.proxy.on(delete, 2, BROKEN);
      fixture.jobs.start(
          withRunPolicy(tfJob("j", 1, "Never"), "{'ttlSecondsAfterFinished': 0}"), 1);
      fixture.jobs.exit("j-worker-0", 0);

      broken.awaitPausesOfAtLeast(2);
      eventually(() -> assertThat(fixture.jobs.job("j").isMissingNode()).isTrue());
      assertThat(fixture.warnings()).singleElement().asString().contains("Cannot delete TFJob");
    }
  }

  /** Every write to the job and its children meets the fault, from its start to its clean-up. */
  private static void landThen(Fault fault) {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.proxy.on("^(POST|PUT|DELETE) .*/(pods|services|tfjobs)", fault);
      fixture.jobs.start(
          withRunPolicy(independentWorkers("j", 2, "ExitCode"), "{'cleanPodPolicy': 'All'}"), 2);
      String healthy = fixture.jobs.uidOf("j-worker-0");
      fixture.jobs.awaitReplacement("j-worker-1", fixture.jobs.exit("j-worker-1", 137));

      assertThat(fixture.jobs.exit("j-worker-0", 0)).isEqualTo(healthy);
      assertThat(fixture.jobs.await("j", JobState.SUCCEEDED).recovery().retries()).isOne();
      fixture.jobs.awaitPods("j", 0);
      assertThat(fixture.proxy.seen(CREATE)).hasSize(3);
    }
  }

  private static void deleteThrough(Fault gateway) {
    try (OperatorFixture fixture = OperatorFixture.start()) {
      fixture.jobs.start(tfJob("j", 1, "ExitCode"), 1);
      Rule lost = fixture.proxy.on(DELETE, 3, gateway);
      String failed = fixture.jobs.exit("j-worker-0", 137);

      lost.awaitPausesOfAtLeast(1, 2);
      fixture.jobs.awaitReplacement("j-worker-0", failed);
      assertThat(fixture.warnings())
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
