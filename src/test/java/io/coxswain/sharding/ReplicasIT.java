package io.coxswain.sharding;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.FaultProxy;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Real processes that share the jobs of one real API server. */
class ReplicasIT {
  private static final TestCluster CLUSTER = TestCluster.shared();

  private final TestNamespace ns = CLUSTER.namespace();
  private final OperatorProcesses fleet = new OperatorProcesses(ns);
  private final FaultProxy proxy = new FaultProxy(CLUSTER);

  @AfterEach
  void stop() {
    fleet.close();
    proxy.close();
    assertThat(fleet.logs()).allSatisfy(log -> assertThat(log).doesNotContain("ERROR"));
  }

  @Test
  void everyJobEndsRightWhileReplicasAreFrozenCutOffAndKilled() throws Exception {
    CoxswainProcess frozen = fleet.launch();
    CoxswainProcess cut = fleet.launch(proxy.kubeconfig());
    CoxswainProcess killed = fleet.launch();
    fleet.awaitSharing(frozen, cut, killed);
    try (JobChurn churn = new JobChurn(ns)) {
      churn.goOn();

      // When a partition heals, what was sent into it arrives after all.
      Queue<FaultProxy.Upstream> delayed = new ConcurrentLinkedQueue<>();
      FaultProxy.Rule partition = proxy.on("", (request, server) -> delayed.add(server));
      proxy.silenceWatches("");
      frozen.signal("STOP");
      fleet.awaitSharing(killed);
      churn.goOn();

      partition.lift();
      delayed.forEach(FaultProxy.Upstream::relay);
      frozen.signal("CONT");
      fleet.awaitSharing(frozen, cut, killed);
      churn.goOn();

      killed.close();
      fleet.awaitSharing(frozen, cut);
      churn.finish();
    }
    for (CoxswainProcess survivor : List.of(frozen, cut)) {
      ns.start(tfJob(fleet.jobOf(survivor, "after"), 1, "Never"), 1);
    }
  }

  @Test
  void aRollingReplacementRestartsNoPod() throws Exception {
    CoxswainProcess first = fleet.launch();
    CoxswainProcess second = fleet.launch();
    fleet.awaitSharing(first, second);
    List<String> jobs = List.of(fleet.jobOf(first, "one"), fleet.jobOf(second, "other"));
    jobs.forEach(job -> ns.start(tfJob(job, 2, "ExitCode"), 2));
    Map<String, JsonNode> pods = ns.list(ns.core("pods"));

    CoxswainProcess third = fleet.launch();
    fleet.awaitSharing(first, second, third);
    stopCleanly(first);
    CoxswainProcess fourth = fleet.launch();
    fleet.awaitSharing(second, third, fourth);
    stopCleanly(second);

    pods.keySet().forEach(pod -> ns.exit(pod, 0));
    jobs.forEach(
        job -> assertThat(ns.await(job, JobState.SUCCEEDED).recovery().restarts()).isZero());
    assertThat(pods)
        .hasSize(4)
        .allSatisfy((name, pod) -> assertThat(ns.uidOf(name)).isEqualTo(ApiPaths.uidOf(pod)));
  }

  @Test
  void aNewOwnerWhoseCacheLagsRevivesNothingOfAJobThatHasEnded() throws Exception {
    CoxswainProcess old = fleet.launch();
    CoxswainProcess lagging = fleet.launch(proxy.kubeconfig());
    fleet.awaitSharing(old, lagging);
    String job = fleet.jobOf(old, "ended");
    ns.start(withRunPolicy(tfJob(job, 1, "Never"), "{'cleanPodPolicy': 'All'}"), 1);
    // Events come in order, so its serving a later job shows that it has seen this one run.
    ns.start(tfJob(fleet.jobOf(lagging, "later"), 1, "Never"), 1);
    proxy.silenceWatches("/(tfjobs|pods)");
    ns.exit(job + "-worker-0", 0);
    eventually(() -> assertThat(ns.list(ns.core("services"))).hasSize(1));
    List<String> creates = proxy.seen("^POST .*/(pods|services)");

    FaultProxy.Rule questions = proxy.on("/tfjobs\\?fieldSelector=.*" + job, FaultProxy.Fault.PASS);
    stopCleanly(old);
    questions.awaitHits(2);

    assertThat(proxy.seen("^POST .*/(pods|services)")).isEqualTo(creates);
  }

  @Test
  void aReplicaWhoseRenewalsFailWritesNothingUntilOneSucceeds() {
    CoxswainProcess only = fleet.launch(proxy.kubeconfig());
    only.awaitLog("Serving ");
    FaultProxy.Rule refusal = proxy.on("^PUT .*/leases/", FaultProxy.Fault.answer(500, "no"));
    only.awaitLog("Writing to no job");

    ns.submit(tfJob("waiting", 1, "Never"));
    refusal.awaitHits(refusal.hits().size() + 2);
    assertThat(ns.pods("waiting")).isEmpty();

    refusal.lift();
    ns.awaitPods("waiting", 1);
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
    assertThat(fleet.hasLease(replica)).isFalse();
  }
}
