package io.coxswain.operator;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CommandRun;
import io.coxswain.cli.EmbeddedOperator;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.status.JobState;
import io.coxswain.testing.InstalledOperator;
import io.coxswain.testing.Shell;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the commands of {@code docs/migration.md} as they are written, on a cluster of its own. The
 * test plays Kubeflow's operator under that operator's account, and Coxswain's pods.
 */
class MigrationStepsIT {
  private static final Pattern BLOCK =
      Pattern.compile("```sh\\n(?!# Untested)(.*?)```", Pattern.DOTALL);

  @TempDir Path checkout;
  private TestCluster cluster;
  private Shell shell;
  private Iterator<String> blocks;
  private EmbeddedOperator operator;

  @BeforeEach
  void installKubeflow() throws IOException {
    cluster = TestCluster.start(List.of());
    Path project = Path.of("").toAbsolutePath();
    shell =
        new Shell(
            cluster,
            checkout,
            Map.of(
                "PROJECT",
                project.toString(),
                "KUBEFLOW_MANIFESTS",
                project + "/src/test/resources/kubeflow"));
    shell.run(
        "cp -R \"$PROJECT/k8s\" \"$PROJECT/docs\" . && kubectl apply --server-side -k"
            + " \"$KUBEFLOW_MANIFESTS\"");
    blocks =
        BLOCK
            .matcher(Files.readString(Path.of("docs", "migration.md")))
            .results()
            .map(block -> block.group(1))
            .iterator();
  }

  @AfterEach
  void stop() {
    stopOperator();
    cluster.close();
  }

  @Test
  void aNamespaceMovesThereAndBackAndThenTheClusterDoesWithNoPodRestarted() {
    TestNamespace other = withKubeflowsJob(cluster.namespace());
    cluster.post("/api/v1/namespaces", json("{'metadata': {'name': 'research'}}"));
    TestNamespace research = withKubeflowsJob(new TestNamespace(cluster, "research", other.kind()));
    List<String> pods = List.of(research.uidOf("j-worker-0"), other.uidOf("j-worker-0"));

    runNextBlock("exclude-kubeflow.yaml");
    assertThat(research.status("j").coxswain()).isNull();

    runNextBlock("served-by=coxswain");
    eventually(() -> assertThat(research.status("j").coxswain()).isNotNull());
    assertThat(other.status("j").coxswain()).isNull();
    assertThat(kubeflowsWritesIn(research))
        .hasSize(2)
        .allMatch(line -> line.contains("denied request"));
    assertThat(kubeflowsWritesIn(other)).hasSize(2).noneMatch(line -> line.contains("denied"));

    runNextBlock("served-by=nobody");
    operator.awaitLog("No longer serving the namespace research");
    runNextBlock("served-by-");
    eventually(
        () -> assertThat(kubeflowsWritesIn(research)).noneMatch(line -> line.contains("denied")));

    runNextBlock("delete validatingwebhookconfiguration");
    eventually(() -> assertThat(other.status("j").coxswain()).isNotNull());

    runNextBlock("KUBEFLOW_MANIFESTS");
    assertThat(blocks).isExhausted();
    assertThat(List.of(research.uidOf("j-worker-0"), other.uidOf("j-worker-0"))).isEqualTo(pods);
    assertThat(research.status("j").state()).isEqualTo(JobState.RUNNING);
  }

  private void runNextBlock(String expectedText) {
    String block = blocks.next();
    assertThat(block).contains(expectedText);
    block
        .replace("\\\n", "")
        .lines()
        .filter(line -> !line.isBlank() && !line.startsWith("#"))
        .forEach(this::run);
  }

  private void run(String line) {
    if (line.contains("rollout status deployment/coxswain")) {
      stopOperator();
      // The rest of the file would open a port to other hosts.
      operator =
          InstalledOperator.start(
              cluster, shell.run("sed -n '/^namespace-selector/p' k8s/operator/coxswain.yaml"));
    }
    if (line.equals("./coxswain doctor")) {
      new CommandRun("doctor", "--kubeconfig=" + cluster.kubeconfig()).exitsWith(0);
    } else {
      shell.run(line);
    }
    if (line.contains("scale deployment coxswain --replicas=0")) {
      stopOperator();
    }
  }

  private void stopOperator() {
    if (operator != null) {
      operator.close();
    }
  }

  /** Tries a status write and a pod's deletion as dry runs, and returns the answer to each. */
  private List<String> kubeflowsWritesIn(TestNamespace namespace) {
    String kubectl =
        "kubectl --as=system:serviceaccount:kubeflow:training-operator -n " + namespace.name();
    return Stream.of(
            "patch tfjob j --subresource=status --type=merge -p '{\"status\": {\"conditions\":"
                + " []}}'",
            "delete pod j-worker-0")
        .map(write -> shell.run(kubectl + " " + write + " --dry-run=server || true"))
        .toList();
  }

  private static TestNamespace withKubeflowsJob(TestNamespace namespace) {
    eventually(
        () ->
            assertThat(
                    namespace
                        .cluster()
                        .call("GET", ApiPaths.collection(namespace.kind(), ""), null)
                        .code())
                .isEqualTo(200));
    new KubeflowLayout(namespace, tfJob("j", 1, "Never"))
        .replica("worker", 0, "Never")
        .status("{'Worker': {'active': 1}}", "Running=True");
    return namespace;
  }
}
