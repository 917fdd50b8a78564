package io.coxswain.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.controlplane.KubeBinaries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Runs command lines in a directory, with kubectl set up as a cluster's administrator. */
public record Shell(TestCluster cluster, Path directory, Map<String, String> variables) {
  /** Runs a line, asserts that it succeeds, and returns its output. */
  public String run(String line) {
    try {
      Path output = Files.createTempFile(cluster.plane().directory(), "output", "");
      ProcessBuilder builder = new ProcessBuilder("sh", "-c", line).directory(directory.toFile());
      Path kubectl = KubeBinaries.locate(System.err::println).kubectl().orElseThrow();
      builder.environment().putAll(variables);
      builder.environment().put("PATH", kubectl.getParent() + ":" + System.getenv("PATH"));
      builder.environment().put("KUBECONFIG", cluster.kubeconfig().toString());
      builder
          .environment()
          .put("KUBECACHEDIR", cluster.plane().directory().resolve("kubectl-cache").toString());
      Process process = builder.redirectErrorStream(true).redirectOutput(output.toFile()).start();
      try {
        assertThat(process.waitFor(Await.LIMIT.toSeconds(), TimeUnit.SECONDS)).as(line).isTrue();
        assertThat(process.exitValue()).as("%s%n%s", line, Files.readString(output)).isZero();
        return Files.readString(output);
      } finally {
        process.destroyForcibly();
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(line, e);
    }
  }
}
