package io.coxswain.operator.gc;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.operator.TestTimings;
import io.coxswain.sharding.ReplicaLease;
import io.coxswain.sharding.Shard;
import io.coxswain.testing.Await;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import io.vertx.core.http.HttpServerRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Collects batch Jobs and Argo Workflows on a real API server. The test writes their statuses. */
class OtherKindsIT {
  private static final String JOBS =
      "gc.kinds.jobs: {api-version: batch/v1, resource: jobs, selector: team=ml%s}";
  private static final String ALL_BY_TTL = "gc.max-ttl: 1h";

  private final TestNamespace ns = TestCluster.shared().namespace();

  @Scenario
  void theTtlsApplyToSelectedFinishedJobsThatHaveNoController() {
    finish(job("recent-success"), "Complete", 0);
    finish(job("recent-failure"), "Failed", 2);
    finish(job("own-ttl", "{'spec': {'ttlSecondsAfterFinished': 864000}}"), "Complete", 5);
    finish(job("other-team", "{'metadata': {'labels': {'team': 'web'}}}"), "Complete", 50);
    finish(
        job(
            "of-a-cronjob",
            "{'metadata': {'ownerReferences': [{'apiVersion': 'batch/v1', 'kind': 'CronJob',"
                + " 'name': 'c', 'uid': 'u', 'controller': true}]}}"),
        "Complete",
        50);
    job("running");
    finish(job("old-success"), "Complete", 2);
    finish(job("old-failure"), "Failed", 4);
    finish(job("beyond-max-ttl", "{'spec': {'ttlSecondsAfterFinished': 864000}}"), "Complete", 50);

    try (FaultProxy proxy = new FaultProxy(ns.cluster());
        EmbeddedOperator operator =
            start(
                proxy,
                JOBS.formatted(""),
                "gc: {ttl-after-success: 1h, ttl-after-failure: 3h, max-ttl: 1d}")) {
      awaitJobs(
          "recent-success", "recent-failure", "own-ttl", "other-team", "of-a-cronjob", "running");
      finish("running", "Complete", 2);
      operator.awaitLog("Deleted Job " + ns.name() + "/running");
      assertThat(proxy.seen("DELETE .*/jobs/")).hasSize(4);
    }
  }

  @Scenario
  void oneOfTwoReplicasAppliesTheLimitAndTheOtherTakesOver() {
    String[] configuration = {JOBS.formatted(""), "gc.max-finished-per-namespace: 2"};
    try (FaultProxy proxy = new FaultProxy(ns.cluster());
        EmbeddedOperator one = start(proxy, configuration);
        EmbeddedOperator other = start(proxy, configuration)) {
      eventually(
          () ->
              assertThat(ns.list(ns.leases()).values().stream().map(ReplicaLease::read))
                  .hasSize(2)
                  .allMatch(
                      lease -> Shard.allOf("tfjob").filter(lease::claims).count() < Shard.COUNT)
                  .filteredOn(lease -> lease.claims(Shard.GC))
                  .hasSize(1));
      for (int hours = 5; hours > 1; hours--) {
        finish(job("h" + hours), "Complete", hours);
      }
      awaitJobs("h3", "h2");
      assertThat(proxy.seen("DELETE .*/jobs/")).hasSize(2);

      Predicate<EmbeddedOperator> deleted = replica -> replica.log().toString().contains("/h4");
      eventually(() -> assertThat(List.of(one, other)).anyMatch(deleted));
      (deleted.test(one) ? one : other).close();
      finish(job("h1"), "Failed", 1);
      awaitJobs("h2", "h1");
    }
  }

  @Scenario
  void aDryRunLogsEachJobOnceAndWritesNothing() {
    finish(job("first"), "Complete", 2);
    try (FaultProxy proxy = new FaultProxy(ns.cluster());
        EmbeddedOperator operator = start(proxy, JOBS.formatted(", dry-run: true"), ALL_BY_TTL)) {
      operator.awaitLog("would delete Job " + ns.name() + "/first");
      finish(job("second"), "Failed", 2);
      operator.awaitLog("would delete Job " + ns.name() + "/second");
      operator.assertSaidOnce("/first");
      assertThat(proxy.seen("^(?!GET).*/(jobs|events)")).isEmpty();
    }
  }

  @Scenario
  void aJobThatChangesWhileItsDeleteIsOnTheWayIsKept() {
    finish(job("edited"), "Complete", 2);
    CompletableFuture<FaultProxy.Upstream> held = new CompletableFuture<>();
    CompletableFuture<HttpServerRequest> client = new CompletableFuture<>();
    try (FaultProxy proxy = new FaultProxy(ns.cluster())) {
      proxy.on(
          "DELETE .*/jobs/edited",
          1,
          (request, server) -> {
            client.complete(request);
            held.complete(server);
          });
      try (EmbeddedOperator operator = start(proxy, JOBS.formatted(""), ALL_BY_TTL)) {
        assertThat(held).succeedsWithin(Await.LIMIT);
        ns.cluster()
            .patch(jobs(ns) + "/edited", json("{'metadata': {'labels': {'team': 'keep'}}}"));
        assertThat(held.join().forward().await().statusCode()).isEqualTo(409);
        client.join().response().setStatusCode(409).end();
        awaitJobs("edited");
        assertThat(operator.log()).noneMatch(line -> line.contains("Deleted"));
      }
    }
  }

  @Scenario
  void onlyTheSelectedNamespacesAreCollected() {
    TestNamespace selected = ns.cluster().namespace();
    finish(job("old"), "Complete", 2);
    String label = "{'metadata': {'labels': {'test': '%s'}}}".formatted(ns.name());
    ns.cluster().patch("/api/v1/namespaces/" + selected.name(), json(label));
    ns.cluster().post(jobs(selected), manifest("old"));
    ns.cluster().patch(jobs(selected) + "/old/status", status("Complete", 2));
    String configuration =
        String.join(
            "\n",
            "kinds: TFJob",
            "namespace-selector: test=" + ns.name(),
            "lease-namespace: " + ns.name(),
            JOBS.formatted(""),
            ALL_BY_TTL);
    try (EmbeddedOperator operator =
        EmbeddedOperator.launch(TestTimings.SHORT, ns.cluster().kubeconfig(), configuration)
            .ready()) {
      operator.awaitLog("Deleted Job " + selected.name() + "/old");
      awaitJobs("old");
      ns.cluster().patch("/api/v1/namespaces/" + ns.name(), json(label));
      awaitJobs();
    }
  }

  @Scenario
  void workflowsAreCollectedOnceTheirCrdAndTheRightsExistAndTrainingGoesOnMeanwhile() {
    try (TestCluster cluster =
        TestCluster.start(List.of(FrameworkRegistry.named("TFJob").orElseThrow()))) {
      TestNamespace own = cluster.namespace();
      Path kubeconfig = cluster.kubeconfig(cluster.address(), own.account("operator"));
      own.grant(
          "operator",
          "[{'apiGroups': ['', 'kubeflow.org', 'autoscaling', 'coordination.k8s.io',"
              + " 'coxswain.io'], 'resources': ['*'], 'verbs': ['*']}]");
      own.awaitRight("operator", "create", true);
      try (EmbeddedOperator operator =
          EmbeddedOperator.launch(
                  TestTimings.SHORT,
                  own,
                  kubeconfig,
                  "gc: {ttl-after-success: 1h, ttl-after-failure: 1h}",
                  "gc.kinds.argo: {api-version: argoproj.io/v1alpha1, resource: workflows,"
                      + " selector: ''}")
              .ready()) {
        operator.awaitLog("gc.kinds.argo yet: the cluster has no namespaced resource workflows");
        installWorkflowCrd(cluster);
        operator.awaitLog("may not list workflows.argoproj.io");
        own.start(tfJob("training", 1, "Never"), 1);

        String workflows = "/apis/argoproj.io/v1alpha1/namespaces/" + own.name() + "/workflows";
        String ttl = "{'ttlStrategy': {'secondsAfterFailure': 864000}}";
        Stream.of(
                "running Running {}",
                "succeeded Succeeded " + ttl,
                "error Error {}",
                "failed Failed {}",
                "own-ttl Failed " + ttl)
            .map(row -> row.split(" ", 3))
            .forEach(
                row ->
                    cluster.post(
                        workflows,
                        json(
                            "{'apiVersion': 'argoproj.io/v1alpha1', 'kind': 'Workflow', 'metadata':"
                                + " {'name': '%s'}, 'spec': "
                                + row[2]
                                + ", 'status': {'phase': '%s', 'finishedAt': '%s'}}",
                            row[0],
                            row[1],
                            hoursAgo(2))));
        cluster.patch(
            "/apis/rbac.authorization.k8s.io/v1/namespaces/" + own.name() + "/roles/operator",
            json("{'rules': [{'apiGroups': ['*'], 'resources': ['*'], 'verbs': ['*']}]}"));
        eventually(() -> assertThat(own.list(workflows)).containsOnlyKeys("running", "own-ttl"));
        operator.assertSaidOnce("may not list workflows");
      }
    }
  }

  private static void installWorkflowCrd(TestCluster cluster) {
    cluster.post(
        "/apis/apiextensions.k8s.io/v1/customresourcedefinitions",
        json(
            "{'metadata': {'name': 'workflows.argoproj.io'}, 'spec': {'group': 'argoproj.io',"
                + " 'scope': 'Namespaced', 'names': {'kind': 'Workflow', 'plural': 'workflows'},"
                + " 'versions': [{'name': 'v1alpha1', 'served': true, 'storage': true, 'schema':"
                + " {'openAPIV3Schema': {'type': 'object', 'x-kubernetes-preserve-unknown-fields':"
                + " true}}}]}}"));
  }

  private EmbeddedOperator start(FaultProxy proxy, String... configuration) {
    return EmbeddedOperator.launch(TestTimings.SHORT, ns, proxy.kubeconfig(), configuration)
        .ready();
  }

  private String job(String name, String... patches) {
    ns.cluster().post(jobs(ns), manifest(name));
    Arrays.stream(patches).forEach(patch -> ns.cluster().patch(jobs(ns) + "/" + name, json(patch)));
    return name;
  }

  private void finish(String name, String outcome, int hoursAgo) {
    ns.cluster().patch(jobs(ns) + "/" + name + "/status", status(outcome, hoursAgo));
  }

  private void awaitJobs(String... names) {
    eventually(() -> assertThat(ns.list(jobs(ns)).keySet()).containsExactlyInAnyOrder(names));
  }

  private static JsonNode manifest(String name) {
    return json(
        "{'metadata': {'name': '%s', 'labels': {'team': 'ml'}}, 'spec': {'template': {'spec':"
            + " {'restartPolicy': 'Never', 'containers': [{'name': 'c', 'image': 'i'}]}}}}",
        name);
  }

  /** The API server demands the interim condition, and allows a completionTime only on success. */
  private static JsonNode status(String outcome, int hoursAgo) {
    boolean success = outcome.equals("Complete");
    ObjectNode status = json("{'startTime': '%s'}", hoursAgo(100));
    for (String type : List.of(success ? "SuccessCriteriaMet" : "FailureTarget", outcome)) {
      status
          .withArray("conditions")
          .add(
              json(
                  "{'type': '%s', 'status': 'True', 'lastTransitionTime': '%s'}",
                  type, hoursAgo(hoursAgo)));
    }
    if (success) {
      status.put("completionTime", hoursAgo(hoursAgo).toString());
    }
    return Json.object().set("status", status);
  }

  private static Instant hoursAgo(int hours) {
    return Instant.now().minus(Duration.ofHours(hours)).truncatedTo(ChronoUnit.SECONDS);
  }

  private static String jobs(TestNamespace namespace) {
    return "/apis/batch/v1/namespaces/" + namespace.name() + "/jobs";
  }
}
