package io.coxswain.sharding;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobState;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.operator.TestTimings;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests operator processes that share the jobs of one real API server. */
class ReplicasIT {
  private static final TestCluster CLUSTER = TestCluster.shared();

  /**
   * Halves the Lease durations, for the tests that wait for a Lease to lapse. The other tests need
   * ownership to stay put, so they keep the defaults, which a busy machine does not miss.
   */
  private static final OperatorTimings SHORT_LEASES =
      TestTimings.shortWith(
          TestTimings.SHORT.watches(),
          new LeaseTimings(Duration.ofSeconds(1), Duration.ofSeconds(3), Duration.ofSeconds(4)));

  private final TestNamespace ns = CLUSTER.namespace();
  private final OperatorProcesses replicas = new OperatorProcesses(ns);
  private final FaultProxy proxy = new FaultProxy(CLUSTER);

  @AfterEach
  void stop() {
    replicas.close();
    proxy.close();
    assertThat(replicas.logs()).allSatisfy(log -> assertThat(log).doesNotContain("ERROR"));
  }

  @Test
  void everyJobEndsCorrectlyWhileReplicasAreFrozenPartitionedAndKilled() throws Exception {
    CoxswainProcess frozen = replicas.launch(SHORT_LEASES, CLUSTER.kubeconfig());
    CoxswainProcess partitioned = replicas.launch(SHORT_LEASES, proxy.kubeconfig());
    CoxswainProcess killed = replicas.launch(SHORT_LEASES, CLUSTER.kubeconfig());
    replicas.awaitSharing(frozen, partitioned, killed);
    try (JobChurn churn = new JobChurn(ns)) {
      churn.awaitMoreJobs();

      // Requests that were sent during the partition are delivered when it heals.
      Queue<FaultProxy.Upstream> delayed = new ConcurrentLinkedQueue<>();
      FaultProxy.Rule partition = proxy.on("", (request, server) -> delayed.add(server));
      proxy.silenceWatches("");
      frozen.signal("STOP");
      replicas.awaitSharing(killed);
      churn.awaitMoreJobs();

      partition.lift();
      delayed.forEach(FaultProxy.Upstream::relay);
      frozen.signal("CONT");
      replicas.awaitSharing(frozen, partitioned, killed);
      churn.awaitMoreJobs();

      killed.close();
      replicas.awaitSharing(frozen, partitioned);
      churn.finish();
    }
    for (CoxswainProcess survivor : List.of(frozen, partitioned)) {
      ns.start(tfJob(replicas.jobOf(survivor, "after"), 1, "Never"), 1);
    }
  }

  @Test
  void aRollingReplacementRestartsNoPod() throws Exception {
    CoxswainProcess first = replicas.launch();
    CoxswainProcess second = replicas.launch();
    replicas.awaitSharing(first, second);
    List<String> jobs = List.of(replicas.jobOf(first, "one"), replicas.jobOf(second, "other"));
    jobs.forEach(job -> ns.start(tfJob(job, 2, "ExitCode"), 2));
    Map<String, JsonNode> pods = ns.list(ns.core("pods"));

    CoxswainProcess third = replicas.launch();
    replicas.awaitSharing(first, second, third);
    stopCleanly(first);
    CoxswainProcess fourth = replicas.launch();
    replicas.awaitSharing(second, third, fourth);
    stopCleanly(second);

    pods.keySet().forEach(pod -> ns.exit(pod, 0));
    jobs.forEach(
        job -> assertThat(ns.await(job, JobState.SUCCEEDED).recovery().restarts()).isZero());
    assertThat(pods)
        .hasSize(4)
        .allSatisfy((name, pod) -> assertThat(ns.uidOf(name)).isEqualTo(ApiPaths.uidOf(pod)));
  }

  @Test
  void aNewOwnerWithAStaleCacheRecreatesNothingOfAFinishedJob() throws Exception {
    CoxswainProcess old = replicas.launch();
    CoxswainProcess lagging = replicas.launch(OperatorTimings.DEFAULT, proxy.kubeconfig());
    replicas.awaitSharing(old, lagging);
    String job = replicas.jobOf(old, "ended");
    ns.start(withRunPolicy(tfJob(job, 1, "Never"), "{'cleanPodPolicy': 'All'}"), 1);
    // Events arrive in order. Once the lagging replica serves a later job, it has seen this one
    // run.
    ns.start(tfJob(replicas.jobOf(lagging, "later"), 1, "Never"), 1);
    proxy.silenceWatches("/(tfjobs|pods)");
    ns.exit(job + "-worker-0", 0);
    eventually(() -> assertThat(ns.list(ns.core("services"))).hasSize(1));
    List<String> creates = proxy.seen("^POST .*/(pods|services)");

    FaultProxy.Rule takeoverChecks =
        proxy.on("/tfjobs\\?fieldSelector=.*" + job, FaultProxy.Fault.PASS);
    stopCleanly(old);
    takeoverChecks.awaitHits(2);

    assertThat(proxy.seen("^POST .*/(pods|services)")).isEqualTo(creates);
  }

  @Test
  void aReplicaWhoseRenewalsFailWritesNothingUntilOneSucceeds() {
    try (EmbeddedOperator only =
        EmbeddedOperator.launch(SHORT_LEASES, ns, proxy.kubeconfig()).ready()) {
      FaultProxy.Rule refusal = proxy.on("^PUT .*/leases/", FaultProxy.Fault.answer(500, "no"));
      refusal.awaitHits(1);
      // On a busy machine the Lease may have lapsed and recovered before, so the last line counts.
      eventually(
          () ->
              assertThat(only.log())
                  .filteredOn(line -> line.contains(" is renewed"))
                  .last()
                  .asString()
                  .contains("Writing to no job"));

      ns.submit(tfJob("waiting", 1, "Never"));
      refusal.awaitHits(refusal.hits().size() + 4);
      assertThat(ns.pods("waiting")).isEmpty();

      refusal.lift();
      ns.awaitPods("waiting", 1);
      assertThat(only.log()).noneMatch(line -> line.contains("ERROR"));
    }
  }

  @Test
  void aMissingNamespaceForTheLeasesStopsTheStart() throws Exception {
    try (CoxswainProcess operator =
        CoxswainProcess.launch(
            CLUSTER.kubeconfig(), "run", "--namespace=" + ns.name(), "--lease-namespace=nowhere")) {
      assertThat(operator.awaitExit()).isOne();
      assertThat(operator.log()).contains("Lease in the namespace nowhere", "lease-namespace");
    }
  }

  private void stopCleanly(CoxswainProcess replica) throws Exception {
    replica.signal("TERM");
    assertThat(replica.awaitExit()).isZero();
    assertThat(replicas.hasLease(replica)).isFalse();
  }
}
