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
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The shipped manifests, applied as the docs say, in place of the suite's own operator. */
@ExtendWith(OnRealKubelets.class)
class InstallE2E {
  private static final String OVERLAY = "k8s/overlays/one-namespace";
  private static final Pattern STEP = Pattern.compile("(?m)^(\\w+) TFJob \\S+/train ");

  @TempDir static Path scratch;
  private static boolean imageLoaded;

  @BeforeEach
  void makeWay(RealCluster cluster, OperatorProcess operator) {
    operator.kill();
    if (!imageLoaded) {
      Installation.loadImage(cluster, scratch);
      imageLoaded = true;
    }
  }

  @AfterEach
  void giveWay(OperatorProcess operator) throws IOException {
    operator.ensureRunning();
  }

  @Test
  void replacingBothReplicasInMidTrainingDisturbsNothing(RealCluster cluster, Namespace namespace)
      throws IOException {
    Installation installed = new Installation(new Namespace(cluster, "coxswain-system"));
    cluster.kubectl("apply", "-k", "k8s");
    try {
      installed.awaitMembers(2);
      RealPod consumer = installed.startConsumer(scratch);
      Training training =
          Training.of(
              Example.tensorFlow(namespace).endlessUntilResumed(),
              "train-worker-0",
              "train-worker-1");
      training.awaitCheckpoint();
      List<String> pods = uidsOf(training);
      assertViewersSeeTheJob(installed, namespace);

      for (RealPod replica : installed.replicas()) {
        installed.assertHealthy();
        installed.namespace().kubectl("delete", "pod", replica.name());
        installed.awaitMembers(3);
      }

      int checkpoint = training.awaitCheckpoint();
      Patience.await("training to go on").until(() -> training.awaitCheckpoint() > checkpoint);
      assertThat(uidsOf(training)).isEqualTo(pods);
      assertThat(training.job().status().at("/coxswain/restarts").asInt()).isZero();
      assertThat(consumer.logged(STEP)).containsExactly("created", "running");

      // The new replicas must serve the job, and the consumer must still hear them.
      training.second().signal("SIGKILL");
      training.awaitSuccessResumedFrom(checkpoint);
      Patience.await("the last event").until(() -> consumer.logged(STEP).contains("succeeded"));
      assertThat(consumer.logged(STEP))
          .containsExactly("created", "running", "restarting", "running", "succeeded");
      installed.assertHealthy();
    } finally {
      Files.writeString(
          Path.of("target", "e2e", "coxswain-system.txt"), installed.namespace().describe());
      cluster.kubectl("delete", "-k", "k8s/cluster-wide", "--timeout=5m");
    }
  }

  @Test
  void theOverlayServesItsOwnNamespace(Namespace namespace) {
    Installation installed = new Installation(namespace);
    namespace.kubectl("apply", "-k", OVERLAY);
    installed.awaitMembers(2);

    String job =
        """
        {"apiVersion": "kubeflow.org/v1", "kind": "TFJob", "metadata": {"name": "brief"},
         "spec": {"tfReplicaSpecs": {"Worker": {"replicas": 2, "template": {"spec": {"containers": [
           {"name": "tensorflow", "image": "%s", "command": ["true"]}]}}}}}}
        """;
    namespace.submit(job.formatted(RealCluster.BASE_IMAGE)).awaitSuccess();

    assertThat(installed.httpGet(namespace, "/metrics")).contains("coxswain_");
    assertThatThrownBy(() -> installed.httpGet(namespace, "/api/v1/jobs"))
        .hasMessageContaining("HTTP/1.1 503");
  }

  /** Takes the aggregated view role, and the operator's rights to review tokens and access. */
  private static void assertViewersSeeTheJob(Installation installed, Namespace namespace) {
    String viewer = "--serviceaccount=" + namespace.name() + ":default";
    namespace.kubectl("create", "rolebinding", "viewer", "--clusterrole=view", viewer);
    String path = "/api/v1/jobs/" + namespace.name() + "/TFJob/train";
    Patience.await("the viewer to see the job")
        .until(() -> installed.httpGet(namespace, path).contains("\"Running\""));
  }

  private static List<String> uidsOf(Training training) {
    return Stream.of(training.first(), training.second())
        .map(pod -> pod.read().at("/metadata/uid").asString())
        .toList();
  }
}
