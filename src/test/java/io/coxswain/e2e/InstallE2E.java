package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Applies the shipped manifests as the docs say, in place of the suite's own operator. */
@EndToEnd(EndToEnd.Needs.CLUSTER_WITHOUT_OPERATOR)
class InstallE2E {
  private static final String OVERLAY = "k8s/overlays/one-namespace";
  private static final String CLUSTERED = "k8s/overlays/clustered";
  private static final Pattern EVENT_TYPE = Pattern.compile("(?m)^(\\w+) TFJob \\S+/train ");

  @TempDir static Path scratch;

  @BeforeEach
  void loadImage(RealCluster cluster) throws IOException {
    OperatorImage.load(cluster);
  }

  @AfterEach
  void deleteLeases(Namespace namespace) {
    new Installation(namespace).deleteLeases();
  }

  @Test
  void theInstallServesHttpsWithstandsAnEditorAndLeavesJobsBehind(
      RealCluster cluster, Namespace namespace) throws IOException {
    Installation installed = new Installation(new Namespace(cluster, "coxswain-system"));
    cluster.kubectl("apply", "-k", "k8s");
    try {
      installed.awaitRollout();
      SubmittedJob job = namespace.submit(ShellJob.manifest("train", "sleep 3600"));
      assertViewersSeeTheJob(installed, namespace);
      assertThat(installed.plainGet(namespace, "/metrics")).contains("coxswain_").endsWith(" 200");
      assertThat(installed.plainGet(namespace, "/api/v1/jobs")).contains("HTTPS").endsWith(" 403");
      assertThat(installed.forwardedGet(namespace, "/api/v1/jobs"))
          .contains("train")
          .endsWith(" 200");
      // The install keeps no history. That it says so shows that the forwarded port and the token
      // work.
      assertThatThrownBy(() -> namespace.coxswain("history", namespace.viewerToken(scratch)))
          .hasMessageContaining("history.url");
      assertThat(installed.replicas()).noneMatch(replica -> replica.log().contains("event bus"));

      assertAnEditorCannotWriteTheLeases(new Namespace(cluster, "default"));
      namespace.submit(ShellJob.manifest("brief", "true")).awaitSuccess();
      installed.assertHealthy();

      JsonNode status = job.status();
      List<JsonNode> pods = podsOfTrain(namespace);
      assertThat(pods).allMatch(pod -> pod.at("/status/phase").asString().equals("Running"));
      cluster.kubectl("delete", "-k", "k8s", "--timeout=5m");

      assertThat(cluster.kubectl("get", "namespaces")).doesNotContain("coxswain-system");
      assertThat(job.status()).isEqualTo(status);
      assertThat(podsOfTrain(namespace)).isEqualTo(pods);
      assertThat(namespace.namesOf("services")).contains("train-worker-0", "train-worker-1");
    } finally {
      Files.writeString(Path.of("target", "e2e", "install.txt"), installed.namespace().describe());
      cluster.kubectl("delete", "-k", "k8s", "--ignore-not-found", "--timeout=5m");
    }
  }

  @Test
  void replacingBothReplicasInMidTrainingDisturbsNothing(RealCluster cluster, Namespace namespace)
      throws IOException {
    Installation installed = new Installation(new Namespace(cluster, "coxswain-system"));
    cluster.kubectl("apply", "-k", CLUSTERED);
    try {
      installed.awaitMembers(2);
      RealPod consumer = installed.startConsumer(scratch);
      TrainingRun training =
          TrainingRun.of(
              ExampleJob.tensorFlow(namespace).endlessUntilResumed(),
              "train-worker-0",
              "train-worker-1");
      training.awaitCheckpoint();
      List<String> pods = uidsOf(training);

      for (RealPod replica : installed.replicas()) {
        installed.assertHealthy();
        installed.namespace().kubectl("delete", "pod", replica.name());
        installed.awaitMembers(3);
      }

      int checkpoint = training.awaitCheckpoint();
      LongAwait.await("training to go on").until(() -> training.awaitCheckpoint() > checkpoint);
      assertThat(uidsOf(training)).isEqualTo(pods);
      assertThat(training.job().status().at("/coxswain/restarts").asInt()).isZero();
      assertThat(consumer.logged(EVENT_TYPE)).containsExactly("created", "running");

      // The new replicas must serve the job, and the consumer must still get their events.
      training.second().signal("SIGKILL");
      training.awaitSuccessResumedFrom(checkpoint);
      LongAwait.await("the last event")
          .until(() -> consumer.logged(EVENT_TYPE).contains("succeeded"));
      assertThat(consumer.logged(EVENT_TYPE))
          .containsExactly("created", "running", "restarting", "running", "succeeded");
      installed.assertHealthy();
    } finally {
      Files.writeString(
          Path.of("target", "e2e", "coxswain-system.txt"), installed.namespace().describe());
      // If the consumer is stopped together with the replicas, it uses up its whole grace period.
      installed.namespace().kubectl("delete", "pod", "follow-jobs", "--now", "--ignore-not-found");
      cluster.kubectl("delete", "-k", CLUSTERED, "--timeout=5m");
    }
  }

  @Test
  void theOverlayServesItsOwnNamespace(Namespace namespace) throws IOException {
    Installation installed = new Installation(namespace);
    namespace.kubectl("apply", "-k", OVERLAY);
    installed.awaitRollout();

    namespace.submit(ShellJob.manifest("brief", "true")).awaitSuccess();

    assertThat(installed.plainGet(namespace, "/metrics")).contains("coxswain_");
    assertThat(installed.httpsGet(namespace, "/api/v1/jobs", scratch)).endsWith(" 503");
  }

  private static List<JsonNode> podsOfTrain(Namespace namespace) {
    return List.of(namespace.pod("train-worker-0").read(), namespace.pod("train-worker-1").read());
  }

  private static void assertAnEditorCannotWriteTheLeases(Namespace leaseNamespace)
      throws IOException {
    String editor = "--as=editor";
    leaseNamespace.kubectl(
        "create", "rolebinding", "editor", "--clusterrole=edit", "--user=editor");
    LongAwait.await("the editor's rights")
        .untilAsserted(() -> leaseNamespace.kubectl(editor, "auth", "can-i", "create", "leases"));
    String forged =
        """
        {"apiVersion": "coordination.k8s.io/v1", "kind": "Lease", "metadata": {"name": "forged",
          "labels": {"coxswain.io/scope": "all.namespaces"},
          "annotations": {"coxswain.io/shards": "tfjob=ffffffffffffffff"}}}
        """;
    Path file = Files.writeString(scratch.resolve("forged.json"), forged);
    List<String> leases = leaseNamespace.namesOf("coordination.k8s.io/v1", "leases");
    assertThat(leases).hasSize(2);

    for (String command :
        List.of(
            "create -f " + file,
            "annotate lease --all --overwrite coxswain.io/shards=tfjob=ffffffffffffffff",
            "delete lease --all")) {
      assertThatThrownBy(() -> leaseNamespace.kubectl((command + " " + editor).split(" ")))
          .hasMessageContaining("only by those who may create pods in all namespaces");
    }
    assertThat(leaseNamespace.namesOf("coordination.k8s.io/v1", "leases")).isEqualTo(leases);
  }

  /**
   * This needs both the aggregated view role and the operator's permission to review tokens and
   * access.
   */
  private static void assertViewersSeeTheJob(Installation installed, Namespace namespace)
      throws IOException {
    String viewer = "--serviceaccount=" + namespace.name() + ":default";
    namespace.kubectl("create", "rolebinding", "viewer", "--clusterrole=view", viewer);
    String path = "/api/v1/jobs/" + namespace.name() + "/TFJob/train";
    LongAwait.await("the viewer to see the job")
        .until(() -> installed.httpsGet(namespace, path, scratch).contains("\"active\":2"));
    assertThat(installed.httpsGet(namespace, "/", scratch)).contains("<title>").endsWith(" 200");
  }

  private static List<String> uidsOf(TrainingRun training) {
    return Stream.of(training.first(), training.second())
        .map(pod -> pod.read().at("/metadata/uid").asString())
        .toList();
  }
}
