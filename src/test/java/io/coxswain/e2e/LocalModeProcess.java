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
 * The built jar in local mode. It borrows only the real cluster's network, because the frameworks
 * listen on every interface.
 */
record LocalModeProcess(RealCluster cluster, Process process, Path log) implements AutoCloseable {
  private static final Pattern KUBECONFIG = Pattern.compile("export KUBECONFIG=(.+)\n");

  /**
   * Starts the jar with a framework on its search path.
   *
   * @param data stands for the user's data directory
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

  /** The default namespace of a run that stays up for kubectl. */
  Namespace namespace() throws IOException {
    LongAwait.await("local mode to be ready")
        .until(() -> !process.isAlive() || KUBECONFIG.matcher(output()).find());
    Matcher ready = KUBECONFIG.matcher(output());
    assertThat(ready.find()).as(output()).isTrue();
    return new Namespace(cluster, "default", List.of("--kubeconfig", ready.group(1)));
  }

  /** Waits for the run to end well, and returns all that it printed. */
  String awaitSuccess() throws IOException {
    LongAwait.await("the run to end; see " + log).until(() -> !process.isAlive());
    assertThat(process.exitValue()).as(output()).isZero();
    return output();
  }

  String output() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
