package io.coxswain.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs a cluster with real kubelets through {@code real-cluster.sh}. The cluster has its own
 * network, which the test's JVM is not on, so every command goes through that script. Once it is
 * up, any thread may use it.
 */
final class RealCluster implements AutoCloseable {
  /** Busybox and the host's glibc, which is all that a mounted conda environment needs. */
  static final String BASE_IMAGE = "localhost/base:1";

  /** After one node has crashed, two workers can still have a node each. */
  private static final int NODES = 3;

  private static final Path SCRIPT = Path.of("src/test/cluster/real-cluster.sh").toAbsolutePath();

  /** This is long because the first start installs packages. */
  private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(20);

  private final Path directory;
  private final Path logs;
  private volatile KubectlProxy api;

  /** A command or a read failed. The message includes its output. */
  static final class CommandFailed extends RuntimeException {
    CommandFailed(String message) {
      super(message);
    }
  }

  /** Nothing runs until {@link #up}. The cluster's logs are copied to {@code logs} on close. */
  RealCluster(Path logs) throws IOException {
    this.directory = Files.createTempDirectory("coxswain-e2e-").resolve("cluster");
    this.logs = logs;
  }

  /** What this host lacks to run a cluster, if anything. */
  static Optional<String> missingRequirement() {
    try {
      run(new ProcessBuilder(SCRIPT.toString(), "check"), "");
      return Optional.empty();
    } catch (CommandFailed e) {
      return Optional.of(e.getMessage().strip());
    }
  }

  void up() throws IOException {
    run(script("up"), "");
    api = new KubectlProxy(this, List.of());
  }

  KubectlProxy api() {
    return api;
  }

  /** A command on the cluster's network, with an administrator's {@code KUBECONFIG}. */
  ProcessBuilder command(String... commandLine) {
    ProcessBuilder command = script("exec");
    command.command().addAll(List.of(commandLine));
    return command;
  }

  String exec(String... commandLine) {
    return run(command(commandLine), "");
  }

  String kubectl(String... arguments) {
    return kubectlReading("", arguments);
  }

  String kubectlReading(String input, String... arguments) {
    ProcessBuilder command = command("kubectl");
    command.command().addAll(List.of(arguments));
    return run(command, input);
  }

  String onNode(String node, String... commandLine) {
    ProcessBuilder command = command("--node", node);
    command.command().addAll(List.of(commandLine));
    return run(command, "");
  }

  /** Starts one more node, and returns its name once it takes pods. */
  String addNode() {
    return run(script("add"), "").strip();
  }

  /** Kills a node and all its processes without warning, as a power cut does. It stays down. */
  void crash(String node) {
    run(script("crash", node), "");
  }

  /**
   * Builds an image from the base image and these programs, loads it on every node, and returns its
   * name.
   */
  String image(String name, List<Path> programs) {
    ProcessBuilder command = script("image", name);
    programs.forEach(program -> command.command().add(program.toString()));
    run(command, "");
    return imageNamed(name);
  }

  static String imageNamed(String name) {
    return "localhost/" + name + ":1";
  }

  /** The path of one of the cluster's own programs, such as {@code etcd}. */
  Path program(String name) {
    return Path.of(exec("sh", "-c", "command -v \"$0\"", name).strip());
  }

  @Override
  public void close() throws IOException {
    try {
      if (api != null) {
        api.close();
      }
      keepLogs();
    } finally {
      run(script("down"), "");
      Files.deleteIfExists(directory.getParent());
    }
  }

  private void keepLogs() throws IOException {
    if (Files.isDirectory(directory.resolve("log"))) {
      try (Stream<Path> files = Files.list(directory.resolve("log"))) {
        for (Path file : files.toList()) {
          Files.write(logs.resolve(file.getFileName()), Files.readAllBytes(file));
        }
      }
    }
  }

  private ProcessBuilder script(String... arguments) {
    List<String> commandLine =
        new ArrayList<>(List.of(SCRIPT.toString(), "-d", directory.toString()));
    commandLine.addAll(List.of(arguments));
    ProcessBuilder command = new ProcessBuilder(commandLine);
    command.environment().put("CLUSTER_NODES", Integer.toString(NODES));
    return command;
  }

  /** Output goes to files, since reading a pipe could outlast the timeout. */
  private static String run(ProcessBuilder command, String input) {
    try {
      Path output = Files.createTempFile("coxswain-e2e-", ".out");
      Path errors = Files.createTempFile("coxswain-e2e-", ".err");
      Process process =
          command.redirectOutput(output.toFile()).redirectError(errors.toFile()).start();
      try {
        try (OutputStream stdin = process.getOutputStream()) {
          stdin.write(input.getBytes(UTF_8));
        }
        boolean ended = process.waitFor(COMMAND_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        if (!ended || process.exitValue() != 0) {
          throw new CommandFailed(
              "%s %s:%n%s%s"
                  .formatted(
                      String.join(" ", command.command()),
                      ended ? "failed" : "timed out",
                      new String(Files.readAllBytes(output), UTF_8),
                      new String(Files.readAllBytes(errors), UTF_8)));
        }
        return new String(Files.readAllBytes(output), UTF_8);
      } finally {
        process.destroy();
        Files.delete(output);
        Files.delete(errors);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException(e);
    }
  }
}
