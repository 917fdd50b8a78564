package io.coxswain.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the packaged jar as a user would, in a test's directory. */
final class Invocation implements AutoCloseable {
  private static final Path JAR = Path.of("target/coxswain.jar").toAbsolutePath();
  private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin", "java");
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  private final Process process;
  private final Path log;
  private final Path temporary;

  Invocation(Path directory, String... arguments) throws IOException {
    this(directory, Map.of(), arguments);
  }

  Invocation(Path directory, Map<String, String> variables, String... arguments)
      throws IOException {
    log = Files.createTempFile(directory, "output", ".log");
    temporary = Files.createTempDirectory(directory, "tmp");
    // A build that runs in the background ignores SIGINT, and child processes would inherit that.
    List<String> command = new ArrayList<>(List.of("env", "--default-signal=INT", JAVA.toString()));
    command.addAll(
        List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Djava.io.tmpdir=" + temporary));
    command.addAll(List.of("-jar", JAR.toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
    builder.environment().put("XDG_DATA_HOME", dataHome(directory).toString());
    builder.environment().putAll(variables);
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  /**
   * Returns the directory that replaces the user's own data directory, which no test may write to.
   */
  static Path dataHome(Path directory) {
    return directory.resolve("data-home");
  }

  String output() throws IOException {
    return Files.readString(log);
  }

  /** Waits for output that matches, and returns its first group. */
  String awaitOutput(String regex) throws IOException {
    Pattern pattern = Pattern.compile(regex);
    await().atMost(TIMEOUT).until(() -> !process.isAlive() || pattern.matcher(output()).find());
    Matcher match = pattern.matcher(output());
    assertThat(match.find()).as("%s in:%n%s", regex, output()).isTrue();
    return match.group(1);
  }

  void assertExitsWith(int code) throws IOException, InterruptedException {
    assertThat(process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS)).as(output()).isTrue();
    assertThat(process.exitValue()).as(output()).isEqualTo(code);
    assertThat(output()).doesNotContain("Exception");
    assertThat(temporary).isEmptyDirectory();
  }

  List<Long> descendants() {
    return process.descendants().map(ProcessHandle::pid).toList();
  }

  void pressCtrlC() throws IOException, InterruptedException {
    assertThat(new ProcessBuilder("sh", "-c", "kill -s INT " + process.pid()).start().waitFor())
        .isZero();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
