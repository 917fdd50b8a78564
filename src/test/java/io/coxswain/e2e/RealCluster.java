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
 * A cluster with real kubelets, run by {@code real-cluster.sh}. It has a network of its own, which
 * the test's JVM is not on, so everything reaches it through that script.
 */
final class RealCluster implements AutoCloseable {
  /** Busybox and the host's glibc, which is all that a mounted conda environment needs. */
  static final String BASE_IMAGE = "localhost/base:1";

  /** One may crash, and two workers still have a node each. */
  private static final int NODES = 3;

  private static final Path SCRIPT = Path.of("src/test/cluster/real-cluster.sh").toAbsolutePath();

  /** The first start installs packages. */
  private static final Duration COMMAND_TIMEOUT = Duration.ofMinutes(20);

  private final Path directory;
  private final Path logs;

  /** A command that ended with an error, which the message quotes. */
  static final class CommandFailed extends RuntimeException {
    CommandFailed(String message) {
      super(message);
    }
  }

  /** Nothing runs until {@link #up}. The cluster's logs are copied to {@code logs} at its end. */
  RealCluster(Path logs) throws IOException {
    this.directory = Files.createTempDirectory("coxswain-e2e-").resolve("cluster");
    this.logs = logs;
  }

  /** What this host lacks to run a cluster, if anything. */
  static Optional<String> obstacle() {
    try {
      run(new ProcessBuilder(SCRIPT.toString(), "check"), "");
      return Optional.empty();
    } catch (CommandFailed e) {
      return Optional.of(e.getMessage().strip());
    }
  }

  void up() {
    run(script("up"), "");
  }

  /** A command on the cluster's network, with an administrator's {@code KUBECONFIG}. */
  ProcessBuilder command(String... words) {
    ProcessBuilder command = script("exec");
    command.command().addAll(List.of(words));
    return command;
  }

  String exec(String... words) {
    return run(command(words), "");
  }

  String kubectl(String... arguments) {
    return kubectlReading("", arguments);
  }

  String kubectlReading(String input, String... arguments) {
    ProcessBuilder command = command("kubectl");
    command.command().addAll(List.of(arguments));
    return run(command, input);
  }

  String onNode(String node, String... words) {
    ProcessBuilder command = command("--node", node);
    command.command().addAll(List.of(words));
    return run(command, "");
  }

  /** Ends a node and every process on it, with no word to anyone. It does not come back. */
  void crash(String node) {
    run(script("crash", node), "");
  }

  /** Gives every node an image, the base with these programs added, and returns its name. */
  String image(String name, List<Path> programs) {
    ProcessBuilder command = script("image", name);
    programs.forEach(program -> command.command().add(program.toString()));
    run(command, "");
    return imageNamed(name);
  }

  static String imageNamed(String name) {
    return "localhost/" + name + ":1";
  }

  /** Where one of the cluster's own programs is, such as {@code etcd}. */
  Path program(String name) {
    return Path.of(exec("sh", "-c", "command -v \"$0\"", name).strip());
  }

  @Override
  public void close() throws IOException {
    try {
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
    List<String> words = new ArrayList<>(List.of(SCRIPT.toString(), "-d", directory.toString()));
    words.addAll(List.of(arguments));
    ProcessBuilder command = new ProcessBuilder(words);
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
