package io.coxswain.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.CondaInstaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Runs the built jar in local mode, for one case and on that case's thread. It runs on the real
 * cluster's closed network, because the training frameworks listen on every interface.
 */
final class LocalModeProcess implements AutoCloseable {
  private static final Pattern KUBECONFIG = Pattern.compile("export KUBECONFIG=(.+)\n");

  private final RealCluster cluster;
  private final Process process;
  private final Path log;
  private KubectlProxy api;

  private LocalModeProcess(RealCluster cluster, Process process, Path log) {
    this.cluster = cluster;
    this.process = process;
    this.log = log;
  }

  /**
   * Starts the jar with a framework on its search path.
   *
   * @param data is used as the user's data directory
   */
  static LocalModeProcess start(
      RealCluster cluster, CondaInstaller.Environment framework, Path data, String... arguments)
      throws IOException {
    Path bin = new CondaInstaller(System.out::println).install(framework);
    ProcessBuilder command =
        cluster.command(OperatorProcess.JAVA, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    command.command().addAll(List.of("-jar", "target/coxswain.jar"));
    command.command().addAll(List.of(arguments));
    command.environment().merge("PATH", bin.toString(), (rest, first) -> first + ":" + rest);
    command.environment().put("XDG_DATA_HOME", data.toString());
    Path log = Files.createTempFile(Path.of("target", "e2e"), "local-" + framework.name(), ".log");
    return new LocalModeProcess(
        cluster, command.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
  }

  /** Waits until local mode accepts jobs, and returns its default namespace. Call it only once. */
  Namespace namespace() throws IOException {
    LongAwait.await("local mode to be ready")
        .until(() -> !process.isAlive() || KUBECONFIG.matcher(output()).find());
    Matcher ready = KUBECONFIG.matcher(output());
    assertThat(ready.find()).as(output()).isTrue();
    api = new KubectlProxy(cluster, List.of("--kubeconfig", ready.group(1)));
    return new Namespace(cluster, "default", api);
  }

  /** Waits for the process to exit with 0, and returns its output. */
  String awaitSuccess() throws IOException {
    LongAwait.await("the run to end; see " + log).until(() -> !process.isAlive());
    assertThat(process.exitValue()).as(output()).isZero();
    return output();
  }

  String output() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() throws IOException {
    process.destroy();
    process.onExit().join();
    if (api != null) {
      api.close();
    }
  }
}
