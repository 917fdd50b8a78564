package io.coxswain.bus;

import static io.coxswain.testing.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.local.host.CondaInstaller;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs one of the programs in {@code docs/examples}, in the way that the docs describe. */
public record ExampleConsumer(Process process, Path log) implements AutoCloseable {
  private static final CondaInstaller.Environment PYTHON =
      new CondaInstaller.Environment("python-3.12", List.of("python=3.12"), "leave out EventBusIT");

  static ExampleConsumer service(String member, Path tls) throws IOException {
    return start(
        Map.of("CURSOR_FILE", tls.resolve("cursor").toString()),
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        // Behave like the jar, which contains no Logback configuration.
        "-Dlogback.configurationFile=none.xml",
        "-cp",
        System.getProperty("java.class.path"),
        "docs/examples/FollowJobs.java",
        "127.0.0.1",
        member,
        tls.toString());
  }

  static ExampleConsumer script(int port) throws IOException {
    return script(port, Map.of());
  }

  /** Starts the script as a consumer of the feed of finished jobs. */
  public static ExampleConsumer feedScript(int port, Path cursor) throws IOException {
    return script(port, Map.of("CURSOR_FILE", cursor.toString()));
  }

  private static ExampleConsumer script(int port, Map<String, String> variables)
      throws IOException {
    Path python = new CondaInstaller(System.err::println).install(PYTHON).resolve("python3");
    return start(
        variables,
        python.toString(),
        "docs/examples/follow_jobs.py",
        "127.0.0.1",
        Integer.toString(port));
  }

  private static ExampleConsumer start(Map<String, String> variables, String... command)
      throws IOException {
    Path log =
        Files.createTempFile(
            Files.createDirectories(Path.of("target", "operator-logs")), "consumer", ".log");
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(variables);
    return new ExampleConsumer(
        builder.redirectErrorStream(true).redirectOutput(log.toFile()).start(), log);
  }

  public void awaitOutput(String text) {
    eventually(() -> assertThat(Files.readString(log)).contains(text).doesNotContain(" DEBUG "));
  }

  /** Returns the first word of each line that the program has printed about a job. */
  List<String> steps(String job) throws IOException {
    return Files.readAllLines(log).stream()
        .filter(line -> line.contains("/" + job + " ") && !line.startsWith("outcome "))
        .map(line -> line.substring(0, line.indexOf(' ')))
        .toList();
  }

  /** Returns the names of the jobs that the program has had from the feed. */
  public List<String> outcomes() throws IOException {
    return Files.readAllLines(log).stream()
        .filter(line -> line.startsWith("outcome "))
        .map(line -> line.split("[ /]", -1)[3])
        .toList();
  }

  public void kill() {
    process.destroyForcibly().onExit().join();
  }

  void signal(String name) throws IOException, InterruptedException {
    String pid = Long.toString(process.pid());
    assertThat(new ProcessBuilder("sh", "-c", "kill -s $0 $1", name, pid).start().waitFor())
        .isZero();
  }

  @Override
  public void close() {
    kill();
  }
}
