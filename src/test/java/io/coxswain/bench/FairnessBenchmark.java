package io.coxswain.bench;

import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.controlplane.KubeBinaries;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.NavigableSet;
import java.util.concurrent.ConcurrentSkipListSet;
import tools.jackson.databind.JsonNode;

/**
 * Measures whether a burst of pod creations delays a small job, or the renewal of the operator's
 * Lease.
 */
public final class FairnessBenchmark {
  private static final int LARGE_JOB_PODS = 2000;
  private static final int BURST_JOBS = 100;
  private static final String FLOW_CONTROL = "/apis/flowcontrol.apiserver.k8s.io/v1/";
  private static final String LEASES = "/apis/coordination.k8s.io/v1/namespaces/default/leases";

  private final BenchmarkCluster bench;

  private FairnessBenchmark(BenchmarkCluster bench) {
    this.bench = bench;
  }

  public static void main(String[] arguments) throws Exception {
    try (BenchmarkCluster bench = new BenchmarkCluster()) {
      FairnessBenchmark benchmark = new FairnessBenchmark(bench);
      bench.startOperator(benchmark.installShippedManifests());
      benchmark.burst("with the usual priority levels");
      benchmark.smallJobBehindLargeJob();
      benchmark.addRestrictivePriorityLevel();
      benchmark.burst("with a priority level of a few seats that rejects the rest");
    }
  }

  private void smallJobBehindLargeJob() {
    TestNamespace namespace = bench.cluster.namespace();
    long began = System.nanoTime();
    namespace.submit(tfJob("wide", LARGE_JOB_PODS, "Never"));
    double small = bench.millisToFirstPod(namespace, "small") / 1000;
    bench.await(() -> bench.count(namespace.core("pods")) > LARGE_JOB_PODS, 250);
    double wide = BenchmarkCluster.secondsSince(began);
    System.out.printf(
        "a job of %d pods: %.1f s; one of 1 just after it: %.3f s, or 1/%.0f of that%n",
        LARGE_JOB_PODS, wide, small, wide / small);
    bench.awaitNoWrites();
  }

  private void burst(String description) throws Exception {
    TestNamespace namespace = bench.cluster.namespace();
    long throttled = bench.throttledRequests();
    long began = System.nanoTime();
    NavigableSet<Instant> renewals = new ConcurrentSkipListSet<>();
    Runnable sample =
        () -> renewals.add(Json.time(bench.cluster.get(LEASES).at("/items/0/spec"), "renewTime"));
    bench.forEach(
        BURST_JOBS,
        index -> {
          if (index % 10 == 0) {
            sample.run();
          }
          namespace.submit(tfJob("job" + index, 5, "Never"));
        });
    bench.await(
        () -> {
          sample.run();
          return bench.count(namespace.core("pods")) == 5 * BURST_JOBS;
        },
        250);
    double seconds = BenchmarkCluster.secondsSince(began);
    Instant end = Instant.now();
    long maxGapMillis =
        renewals.stream()
            .mapToLong(
                time ->
                    Duration.between(time, requireNonNullElse(renewals.higher(time), end))
                        .toMillis())
            .max()
            .orElseThrow();
    System.out.printf(
        "%d pods %s: %.1f s, %d answers of 429, at most %.2f s between Lease renewals%n",
        5 * BURST_JOBS,
        description,
        seconds,
        bench.throttledRequests() - throttled,
        maxGapMillis / 1000.0);
    bench.awaitNoWrites();
  }

  /** Installs the shipped manifests, and returns a kubeconfig for their service account. */
  private Path installShippedManifests() throws Exception {
    String kubectl = KubeBinaries.locate(System.err::println).kubectl().orElseThrow().toString();
    Process apply =
        new ProcessBuilder(
                kubectl, "--kubeconfig=" + bench.cluster.kubeconfig(), "apply", "-k", "k8s")
            .redirectErrorStream(true)
            .start();
    String output = new String(apply.getInputStream().readAllBytes(), UTF_8);
    assertThat(apply.waitFor()).as(output).isZero();
    JsonNode token =
        bench.cluster.post(
            "/api/v1/namespaces/coxswain-system/serviceaccounts/coxswain/token",
            json("{'spec': {}}"));
    return bench.cluster.kubeconfig(bench.cluster.address(), token.at("/status/token").asString());
  }

  private void addRestrictivePriorityLevel() {
    bench.cluster.post(
        FLOW_CONTROL + "prioritylevelconfigurations",
        json(
            "{'metadata': {'name': 'narrow'}, 'spec': {'type': 'Limited', 'limited':"
                + " {'nominalConcurrencyShares': 3, 'borrowingLimitPercent': 0, 'limitResponse':"
                + " {'type': 'Reject'}}}}"));
    bench.cluster.post(
        FLOW_CONTROL + "flowschemas",
        json(
            "{'metadata': {'name': 'narrow'}, 'spec': {'matchingPrecedence': 1000,"
                + " 'priorityLevelConfiguration': {'name': 'narrow'}, 'rules': [{'subjects':"
                + " [{'kind': 'Group', 'group': {'name': 'system:serviceaccounts'}}],"
                + " 'resourceRules': [{'verbs': ['*'], 'apiGroups': ['*'], 'resources': ['*'],"
                + " 'namespaces': ['*'], 'clusterScope': true}]}]}}"));
    bench.await(
        () ->
            !bench
                .cluster
                .get(FLOW_CONTROL + "flowschemas/narrow")
                .at("/status/conditions")
                .isEmpty(),
        100);
  }
}
