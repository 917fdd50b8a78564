package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.release.ReleaseBuild;
import io.coxswain.release.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Installs the released chart and image, in place of the suite's own operator. */
@EndToEnd(EndToEnd.Needs.CLUSTER_WITHOUT_OPERATOR)
class HelmE2E {
  @TempDir Path scratch;

  @Test
  void theChartTrainsThroughAnUpgradeAndLeavesJobsBehind(RealCluster cluster, Namespace namespace)
      throws IOException {
    OperatorImage.load(cluster);
    String chart = ReleaseBuild.shared().chart().toString();
    Namespace home = new Namespace(cluster, "coxswain-helm");
    Installation installed = new Installation(home);
    namespace.kubectl(
        "create",
        "rolebinding",
        "viewer",
        "--clusterrole=view",
        "--serviceaccount=" + namespace.name() + ":default");
    try {
      // The suite has installed the CRDs with kubectl, so the chart must adopt them.
      helm(
          home,
          "install",
          "coxswain",
          chart,
          "--create-namespace",
          "--take-ownership",
          "--force-conflicts",
          "--set=replicas=1");
      UndisturbedTraining training = UndisturbedTraining.start(namespace);
      installed.awaitRollout();
      awaitOverHttps(installed, namespace, "\"active\":2");
      JsonNode certificate = home.get("secrets/coxswain-https").path("data");
      List<RealPod> before = installed.replicas();

      helm(
          home,
          "upgrade",
          "coxswain",
          chart,
          "--force-conflicts",
          "--set=replicas=1,config.gc.max-ttl=30d");

      installed.awaitReplacementOf(before);
      int checkpoint = training.assertGoesOn();
      assertThat(home.get("secrets/coxswain-https").path("data")).isEqualTo(certificate);

      // The job ends only after a restart, so its success shows that the new replica serves it.
      SubmittedJob sleeper = namespace.submit(ShellJob.manifest("sleeper", "sleep 3600"));
      training.run().second().signal("SIGKILL");
      training.run().awaitSuccessResumedFrom(checkpoint);
      awaitOverHttps(installed, namespace, "\"state\":\"Succeeded\"");
      installed.assertHealthy();

      assertAnUninstallLeaves(sleeper, installed);
      training.run().awaitSuccess();
    } finally {
      Files.writeString(Path.of("target", "e2e", "helm.txt"), home.describe());
      helm(home, "uninstall", "coxswain", "--ignore-not-found");
      installed.awaitNoReplicas();
      installed.deleteLeases();
      home.delete();
    }
  }

  private static void assertAnUninstallLeaves(SubmittedJob job, Installation installed) {
    job.awaitWhileLive(
        "it runs",
        () -> job.status().path("conditions").findValuesAsString("type").contains("Running"));
    RealPod pod = job.namespace().pod("sleeper-worker-0");
    LongAwait.await("its pod")
        .until(() -> pod.read().at("/status/phase").asString().equals("Running"));
    JsonNode running = pod.read();

    helm(installed.namespace(), "uninstall", "coxswain");
    installed.awaitNoReplicas();

    assertThat(
            job.namespace()
                .get(job.apiVersion(), job.resource())
                .path("metadata")
                .has("deletionTimestamp"))
        .isFalse();
    assertThat(pod.read()).isEqualTo(running);
  }

  private void awaitOverHttps(Installation installed, Namespace caller, String text) {
    String path = "/api/v1/jobs/" + caller.name() + "/TFJob/train";
    LongAwait.await("the job over HTTPS")
        .untilAsserted(
            () ->
                assertThat(installed.httpsGet(caller, path, scratch))
                    .contains(text)
                    .endsWith(" 200"));
  }

  private static void helm(Namespace home, String... arguments) {
    List<String> command =
        new ArrayList<>(List.of(Tool.HELM.path().toString(), "--namespace=" + home.name()));
    command.addAll(List.of(arguments));
    home.cluster().exec(command.toArray(String[]::new));
  }
}
