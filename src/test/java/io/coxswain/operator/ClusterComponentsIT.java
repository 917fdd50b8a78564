package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.role;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Scenario;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import tools.jackson.databind.node.ObjectNode;

/** Checks how jobs work with kubelets, Pod Security admission and Kubernetes' garbage collector. */
class ClusterComponentsIT {
  private static final TestCluster CLUSTER = TestCluster.shared();
  private static final TestNamespace NS = CLUSTER.namespace();
  private static CoxswainProcess operator;

  @BeforeAll
  static void start() {
    operator =
        CoxswainProcess.run(TestTimings.SHORT, CLUSTER.kubeconfig(), "--namespace=" + NS.name());
  }

  @AfterAll
  static void stop() {
    operator.close();
  }

  @Scenario
  void aJobPastItsDeadlineHasItsKubeletStopThePodAndKeepsIt() {
    NS.start(tfJob("late", 1, "Never"), 1);
    String pod = NS.uidOf("late-worker-0");

    CLUSTER.patch(NS.pathOf("late"), withRunPolicy(json("{}"), "{'activeDeadlineSeconds': 1}"));

    eventually(
        () ->
            assertThat(NS.pod("late-worker-0").at("/spec/activeDeadlineSeconds").asInt(0)).isOne());
    assertThat(NS.uidOf("late-worker-0")).isEqualTo(pod);
  }

  @Scenario
  void aPodOnALostNodeIsReplacedOnceTheNodeIsOutOfService() {
    String node = "fenced-" + NS.name();
    CLUSTER.post(
        "/api/v1/nodes",
        json(
            "{'metadata': {'name': '%s'}, 'status': {'conditions': [{'type': 'Ready', 'status':"
                + " 'Unknown'}]}}",
            node));
    ObjectNode job = tfJob("fenced", 1, "Never");
    job.withObject("/spec/tfReplicaSpecs/Worker/template/spec").put("nodeName", node);
    NS.start(job, 1);
    String pod = NS.uidOf("fenced-worker-0");
    NS.awaitCause("fenced", "kubectl taint node " + node);
    CLUSTER.patch(
        NS.pathOf("fenced"),
        json(
            "{'spec': {'tfReplicaSpecs': {'Worker': {'template': {'spec': {'nodeName':"
                + " null}}}}}}"));

    CLUSTER.patch(
        "/api/v1/nodes/" + node,
        json(
            "{'spec': {'taints': [{'key': '%s', 'effect': 'NoExecute'}]}}",
            NodeHealth.OUT_OF_SERVICE));

    NS.awaitReplacement("fenced-worker-0", pod);
    assertThat(NS.status("fenced").recovery().retries()).isZero();
    CLUSTER.delete("/api/v1/nodes/" + node);
  }

  @Scenario
  void aVolumeThatCannotBeMountedIsNamedUntilThePodRuns() {
    NS.submit(tfJob("mount", 1, "Never"));
    NS.awaitPods("mount", 1);
    CLUSTER.patch(
        NS.core("pods/mount-worker-0/status"),
        json(
            "{'status': {'containerStatuses': [{'name': 'tensorflow', 'state': {'waiting':"
                + " {'reason': 'ContainerCreating'}}}]}}"));
    CLUSTER.post(
        NS.core("events"),
        json(
            "{'metadata': {'name': 'mount'}, 'type': 'Warning', 'reason': 'FailedMount', 'message':"
                + " 'configmap vocabulary not found', 'involvedObject': {'kind': 'Pod',"
                + " 'namespace': '%s', 'name': 'mount-worker-0', 'uid': '%s'}}",
            NS.name(), NS.uidOf("mount-worker-0")));

    NS.awaitCause("mount", "mount-worker-0", "FailedMount", "vocabulary");
    NS.run("mount-worker-0");
    assertThat(NS.await("mount", JobState.RUNNING).cause()).doesNotContain("FailedMount");
  }

  @Scenario
  void aJobAdoptsWhatAnEarlierOneOrphanedAndCanStillRestartIt() {
    NS.start(tfJob("kept", 2, "ExitCode"), 2);
    String peer = NS.uidOf("kept-worker-0");
    NS.awaitReplacement("kept-worker-1", NS.exit("kept-worker-1", 137));
    NS.awaitReplacement("kept-worker-0", peer);
    NS.pods("kept").keySet().forEach(NS::run);
    NS.await("kept", JobState.RUNNING);
    List<String> children =
        Stream.of("pods/", "services/")
            .flatMap(kind -> Stream.of(0, 1).map(index -> NS.core(kind + "kept-worker-" + index)))
            .toList();
    List<String> uids = children.stream().map(path -> ApiPaths.uidOf(CLUSTER.get(path))).toList();

    // This API server has no garbage collector, so the test does its part of --cascade=orphan.
    CLUSTER.delete(NS.pathOf("kept") + "?propagationPolicy=Orphan");
    children.forEach(path -> CLUSTER.patch(path, json("{'metadata': {'ownerReferences': null}}")));
    CLUSTER.patch(NS.pathOf("kept"), json("{'metadata': {'finalizers': null}}"));
    String owner = ApiPaths.uidOf(NS.submit(tfJob("kept", 2, "ExitCode")));

    eventually(
        () ->
            assertThat(children)
                .map(path -> CLUSTER.get(path).at("/metadata/ownerReferences/0/uid").asString(""))
                .containsOnly(owner));
    NS.awaitCause("kept", "2 of 2 replicas running");
    assertThat(children).map(path -> ApiPaths.uidOf(CLUSTER.get(path))).isEqualTo(uids);

    NS.exit("kept-worker-1", 137);
    NS.awaitReplacement("kept-worker-0", uids.get(0));
  }

  @Scenario
  void whatIsAddedToAPodPassesTheRestrictedLevel() {
    TestNamespace strict = CLUSTER.namespace().of("PyTorchJob");
    CLUSTER.patch(
        "/api/v1/namespaces/" + strict.name(),
        json("{'metadata': {'labels': {'pod-security.kubernetes.io/enforce': 'restricted'}}}"));
    ObjectNode role = role("pytorch", 1, "Never");
    role.withObject("/template/spec/containers/0")
        .set(
            "securityContext",
            json(
                "{'runAsNonRoot': true, 'allowPrivilegeEscalation': false, 'capabilities': {'drop':"
                    + " ['ALL']}, 'seccompProfile': {'type': 'RuntimeDefault'}}"));

    try (CoxswainProcess own = CoxswainProcess.serve(strict)) {
      strict.submit(
          json(
              "{'apiVersion': 'kubeflow.org/v1', 'kind': 'PyTorchJob', 'metadata': {'name': 'j'},"
                  + " 'spec': {'pytorchReplicaSpecs': {'Master': %1$s, 'Worker': %1$s}}}",
              role));

      assertThat(strict.awaitPods("j", 2).get("j-worker-0").at("/spec/initContainers")).hasSize(1);
      assertThat(own.log()).doesNotContain("PodSecurity");
    }
  }
}
