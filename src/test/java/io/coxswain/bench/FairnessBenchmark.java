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

/** Whether a burst holds up a small job, or the renewal of a Lease. */
public final class FairnessBenchmark {
  private static final int WIDE = 2000;
  private static final int BURST = 100;
  private static final String FLOW_CONTROL = "/apis/flowcontrol.apiserver.k8s.io/v1/";
  private static final String LEASES = "/apis/coordination.k8s.io/v1/namespaces/default/leases";

  private final BenchmarkCluster rig;

  private FairnessBenchmark(BenchmarkCluster rig) {
    this.rig = rig;
  }

  public static void main(String[] arguments) throws Exception {
    try (BenchmarkCluster rig = new BenchmarkCluster()) {
      FairnessBenchmark benchmark = new FairnessBenchmark(rig);
      rig.start(benchmark.shippedAccount());
      benchmark.burst("with the usual priority levels");
      benchmark.smallBehindWide();
      benchmark.narrowPriorityLevel();
      benchmark.burst("with a priority level of a few seats that rejects the rest");
    }
  }

  private void smallBehindWide() {
    TestNamespace namespace = rig.cluster.namespace();
    long began = System.nanoTime();
    namespace.submit(tfJob("wide", WIDE, "Never"));
    double small = rig.timeToPod(namespace, "small") / 1000;
    rig.await(() -> rig.count(namespace.core("pods")) > WIDE, 250);
    double wide = BenchmarkCluster.secondsSince(began);
    System.out.printf(
        "a job of %d pods: %.1f s; one of 1 just after it: %.3f s, or 1/%.0f of that%n",
        WIDE, wide, small, wide / small);
    rig.settle();
  }

  private void burst(String how) throws Exception {
    TestNamespace namespace = rig.cluster.namespace();
    long throttled = rig.throttledRequests();
    long began = System.nanoTime();
    NavigableSet<Instant> renewals = new ConcurrentSkipListSet<>();
    Runnable sample =
        () -> renewals.add(Json.time(rig.cluster.get(LEASES).at("/items/0/spec"), "renewTime"));
    rig.forEach(
        BURST,
        index -> {
          if (index % 10 == 0) {
            sample.run();
          }
          namespace.submit(tfJob("job" + index, 5, "Never"));
        });
    rig.await(
        () -> {
          sample.run();
          return rig.count(namespace.core("pods")) == 5 * BURST;
        },
        250);
    double seconds = BenchmarkCluster.secondsSince(began);
    Instant end = Instant.now();
    long longestGap =
        renewals.stream()
            .mapToLong(
                time ->
                    Duration.between(time, requireNonNullElse(renewals.higher(time), end))
                        .toMillis())
            .max()
            .orElseThrow();
    System.out.printf(
        "%d pods %s: %.1f s, %d answers of 429, at most %.2f s between Lease renewals%n",
        5 * BURST, how, seconds, rig.throttledRequests() - throttled, longestGap / 1000.0);
    rig.settle();
  }

  /** Installs the shipped manifests, and returns a kubeconfig for their service account. */
  private Path shippedAccount() throws Exception {
    String kubectl = KubeBinaries.locate(System.err::println).kubectl().orElseThrow().toString();
    Process apply =
        new ProcessBuilder(
                kubectl, "--kubeconfig=" + rig.cluster.kubeconfig(), "apply", "-k", "k8s")
            .redirectErrorStream(true)
            .start();
    String output = new String(apply.getInputStream().readAllBytes(), UTF_8);
    assertThat(apply.waitFor()).as(output).isZero();
    JsonNode token =
        rig.cluster.post(
            "/api/v1/namespaces/coxswain-system/serviceaccounts/coxswain/token",
            json("{'spec': {}}"));
    return rig.cluster.kubeconfig(rig.cluster.address(), token.at("/status/token").asString());
  }

  private void narrowPriorityLevel() {
    rig.cluster.post(
        FLOW_CONTROL + "prioritylevelconfigurations",
        json(
            "{'metadata': {'name': 'narrow'}, 'spec': {'type': 'Limited', 'limited':"
                + " {'nominalConcurrencyShares': 3, 'borrowingLimitPercent': 0, 'limitResponse':"
                + " {'type': 'Reject'}}}}"));
    rig.cluster.post(
        FLOW_CONTROL + "flowschemas",
        json(
            "{'metadata': {'name': 'narrow'}, 'spec': {'matchingPrecedence': 1000,"
                + " 'priorityLevelConfiguration': {'name': 'narrow'}, 'rules': [{'subjects':"
                + " [{'kind': 'Group', 'group': {'name': 'system:serviceaccounts'}}],"
                + " 'resourceRules': [{'verbs': ['*'], 'apiGroups': ['*'], 'resources': ['*'],"
                + " 'namespaces': ['*'], 'clusterScope': true}]}]}}"));
    rig.await(
        () ->
            !rig.cluster
                .get(FLOW_CONTROL + "flowschemas/narrow")
                .at("/status/conditions")
                .isEmpty(),
        100);
  }
}
