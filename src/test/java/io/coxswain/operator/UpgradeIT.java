package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.RecoveryStatus;
import io.coxswain.testing.CoxswainProcess;
import io.coxswain.testing.Release;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** A build of the first release hands its jobs to this one, in the middle of their restarts. */
class UpgradeIT {
  private static final Path CRDS = Path.of("k8s", "crds");

  @Test
  void noPodRestartsEachJobKeepsItsRecoveryAndEachFailureIsCountedOnce() throws Exception {
    Path oldJar = Release.FIRST.jar();
    try (TestCluster cluster = TestCluster.start(List.of())) {
      applyCrds(cluster, Release.FIRST.sources().resolve(CRDS));
      TestNamespace jobs = cluster.namespace();
      try (CoxswainProcess old =
          CoxswainProcess.launch(
              oldJar.toString(), Map.of("KUBECONFIG", cluster.kubeconfig().toString()), "run")) {
        old.awaitLog("Serving ");
        startRestarts(jobs);
        old.signal("TERM");
        old.awaitExit();
      }
      String unseenFailure = jobs.exit("unseen-worker-1", 137);
      Map<String, String> before = podUids(jobs);
      List<RecoveryStatus.Restart> history = jobs.status("gang").recovery().history();

      applyCrds(cluster, CRDS);
      try (CoxswainProcess operator =
          CoxswainProcess.run(TestTimings.SHORT, cluster.kubeconfig())) {
        jobs.awaitReplacement("unseen-worker-1", unseenFailure);
        awaitGang(jobs, "steady");
        awaitGang(jobs, "alone");
        awaitGang(jobs, "unseen");
        awaitGang(jobs, "gang", "worker");
        assertThat(replacedSince(jobs, before)).containsExactly("unseen-worker-1");

        hold(jobs, "alone-worker-1", false);
        hold(jobs, "gang-worker-0", false);
        jobs.awaitReplacement("alone-worker-1", before.get("alone-worker-1"));
        jobs.awaitReplacement("gang-worker-0", before.get("gang-worker-0"));
        jobs.awaitPods("gang", 2);
        List.of("alone-worker-1", "unseen-worker-1", "gang-worker-0", "gang-worker-1")
            .forEach(jobs::run);
        for (String job : List.of("alone", "unseen", "gang")) {
          RecoveryStatus recovery = jobs.await(job, JobState.RUNNING).recovery();
          assertThat(List.of(recovery.retries(), recovery.restarts())).as(job).containsOnly(1);
        }
        assertThat(jobs.status("gang").recovery().history()).isEqualTo(history);

        // A job that began with per-replica recovery keeps it, although a new one would be a gang.
        jobs.awaitReplacement("steady-worker-1", jobs.exit("steady-worker-1", 137));
        assertThat(replacedSince(jobs, before))
            .containsExactly(
                "alone-worker-1", "gang-worker-0", "steady-worker-1", "unseen-worker-1");
        assertThat(jobs.pod("steady-worker-1").at("/spec/restartPolicy").asString())
            .isEqualTo("OnFailure");
        jobs.start(tfJob("new", 2, "OnFailure"), 2);
        awaitGang(jobs, "new", "worker");
        assertThat(operator.log()).doesNotContain("ERROR");
      }
    }
  }

  /** A finalizer keeps an old pod, and with it each restart, from getting any further. */
  private static void startRestarts(TestNamespace jobs) {
    jobs.start(tfJob("steady", 2, "OnFailure"), 2);
    jobs.start(tfJob("unseen", 2, "ExitCode"), 2);
    jobs.start(tfJob("alone", 2, "ExitCode"), 2);
    jobs.start(with(tfJob("gang", 2, "ExitCode"), "recovery", "gang"), 2);
    hold(jobs, "alone-worker-1", true);
    hold(jobs, "gang-worker-0", true);
    jobs.exit("alone-worker-1", 137);
    jobs.exit("gang-worker-1", 137);
    jobs.await("alone", JobState.RESTARTING);
    jobs.await("gang", JobState.RESTARTING);
    jobs.awaitPods("gang", 1);
  }

  private static void hold(TestNamespace jobs, String pod, boolean held) {
    jobs.cluster()
        .patch(
            jobs.core("pods/" + pod),
            json("{'metadata': {'finalizers': %s}}", held ? "[\"example.com/hold\"]" : "null"));
  }

  private static void awaitGang(TestNamespace jobs, String job, String... roles) {
    eventually(() -> assertThat(jobs.status(job).recovery().recovery()).as(job).isNotNull());
    assertThat(jobs.status(job).recovery().recovery().gang()).as(job).containsExactly(roles);
  }

  private static Map<String, String> podUids(TestNamespace jobs) {
    Map<String, String> uids = new TreeMap<>();
    jobs.list(jobs.core("pods")).forEach((name, pod) -> uids.put(name, ApiPaths.uidOf(pod)));
    return uids;
  }

  private static List<String> replacedSince(TestNamespace jobs, Map<String, String> before) {
    Map<String, String> now = podUids(jobs);
    return before.keySet().stream().filter(pod -> !before.get(pod).equals(now.get(pod))).toList();
  }

  private static void applyCrds(TestCluster cluster, Path folder) throws IOException {
    try (KubernetesClient client = cluster.plane().connect();
        InputStream crd = Files.newInputStream(folder.resolve("tfjobs.kubeflow.org.yaml"))) {
      client.load(crd).forceConflicts().serverSideApply();
    }
    // The server goes on using the earlier schema for a moment, and would drop the newer fields.
    boolean isNew = folder.equals(CRDS);
    eventually(
        () -> {
          TestCluster.Answer schema = cluster.call("GET", "/openapi/v3/apis/kubeflow.org/v1", null);
          assertThat(schema.code()).isEqualTo(200);
          assertThat(schema.text().contains("peersStoppedAt")).isEqualTo(isNew);
        });
  }
}
