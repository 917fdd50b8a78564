package io.coxswain.e2e;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Runs the built jar as the suite's operator, on the cluster's network with an administrator's
 * credentials. Concurrent cases share it, so starting it is synchronized.
 */
final class OperatorProcess {
  static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

  /** This port is always free, because the cluster has its own network. */
  private static final String PORT = "8080";

  static final String ADDRESS = "http://127.0.0.1:" + PORT;

  private final RealCluster cluster;
  private final Path log;
  private final List<String> flags;
  private volatile Process process;

  OperatorProcess(RealCluster cluster, Path log, List<String> flags) throws IOException {
    this.cluster = cluster;
    this.log = Files.writeString(log, "");
    this.flags = flags;
  }

  /** Starts the operator unless it is running, and waits until it is ready. */
  synchronized void ensureRunning() throws IOException {
    if (isAlive()) {
      return;
    }
    ProcessBuilder command =
        cluster.command(
            JAVA,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-jar",
            "target/coxswain.jar",
            "run",
            "--http-port",
            PORT);
    command.command().addAll(flags);
    process =
        command.redirectErrorStream(true).redirectOutput(Redirect.appendTo(log.toFile())).start();
    String readiness = ADDRESS + "/readyz";
    LongAwait.await("the operator to be ready")
        .failFast("The operator ended; see " + log, () -> !isAlive())
        .untilAsserted(() -> cluster.exec("busybox", "wget", "-qO-", readiness));
  }

  boolean isAlive() {
    return process != null && process.isAlive();
  }

  /** Kills the operator with SIGKILL, so that it has no chance to save anything. */
  void kill() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }
}
