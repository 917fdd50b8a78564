package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.testing.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Installs the first release from its own manifests, and upgrades it as the changelog says. */
@EndToEnd(EndToEnd.Needs.CLUSTER_WITHOUT_OPERATOR)
class UpgradeE2E {
  @Test
  void theChangelogsStepsRestartNoTrainingPod(RealCluster cluster, Namespace namespace)
      throws IOException, InterruptedException {
    OperatorImage.load(cluster);
    OperatorImage.loadWith(cluster, Release.FIRST.jar(), "coxswain:0.1.0");
    Installation installed = new Installation(new Namespace(cluster, "coxswain-system"));
    try {
      cluster.kubectl("apply", "-k", Release.FIRST.sources().resolve("k8s").toString());
      UndisturbedTraining training = UndisturbedTraining.start(namespace);
      installed.awaitRollout();
      List<RealPod> old = installed.replicas();
      assertThat(old).hasSize(2);
      // The current operator would have made this job a gang, whose members have this mark.
      assertThat(training.run().first().read().toString()).doesNotContain("gang-member");

      runChangelogCommand(cluster, "kubectl annotate --overwrite");
      runChangelogCommand(cluster, "kubectl apply --server-side");
      cluster.kubectl("apply", "-k", "k8s");
      installed.awaitReplacementOf(old);
      runChangelogCommand(cluster, "kubectl -n coxswain-system delete service/coxswain-members");

      namespace.submit(ShellJob.manifest("brief", "true")).awaitSuccess();
      training.assertGoesOn();
      assertThat(installed.replicas())
          .hasSize(2)
          .allMatch(replica -> replica.log().contains("Listening for HTTPS"));
      installed.assertHealthy();
    } finally {
      // The other cases need this release's CRDs, however far this one got.
      cluster.kubectl("apply", "--server-side", "--force-conflicts", "-k", "k8s/crds");
      Files.writeString(Path.of("target", "e2e", "upgrade.txt"), installed.namespace().describe());
      namespace.kubectl("delete", "tfjobs", "--all", "--wait=false");
      cluster.kubectl("delete", "-k", "k8s", "--ignore-not-found", "--timeout=5m");
      installed.deleteLeases();
    }
  }

  /** Runs the command that starts with these words, up to the end of its code span or block. */
  private static void runChangelogCommand(RealCluster cluster, String start) throws IOException {
    String changelog = Files.readString(Path.of("CHANGELOG.md"));
    String steps = changelog.substring(changelog.indexOf("### Upgrading from 0.1.0"));
    String command =
        Pattern.compile(Pattern.quote(start) + "[^`]*")
            .matcher(steps)
            .results()
            .findFirst()
            .orElseThrow(() -> new AssertionError("the changelog has no command " + start))
            .group();
    cluster.exec("bash", "-ec", command);
  }
}
