package io.coxswain.testing;

import static io.coxswain.testing.Await.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cli.CoxswainWithTimings;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.text.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs Coxswain's command line in a child JVM. Its standard output and standard error go to one
 * file in {@code target/operator-logs}.
 */
public final class CoxswainProcess implements AutoCloseable {
  private static final Pattern PORT = Pattern.compile("Listening for HTTP on \\S+ port (\\d+)");

  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private final Path log;
  private final Process process;

  private CoxswainProcess(
      String classPath, List<String> main, Map<String, String> variables, List<String> arguments)
      throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(java, "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp", classPath);
    builder.command().addAll(main);
    builder.command().addAll(arguments);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("COXSWAIN_") || name.startsWith("KUBE"));
    builder.environment().putAll(variables);
    log =
        Files.createTempFile(
            Files.createDirectories(Path.of("target", "operator-logs")), "coxswain", ".log");
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  /** Starts any command and returns at once. */
  public static CoxswainProcess launch(Path kubeconfig, String... arguments) {
    return launch(Map.of("KUBECONFIG", kubeconfig.toString()), arguments);
  }

  public static CoxswainProcess launch(Map<String, String> variables, String... arguments) {
    return launch(System.getProperty("java.class.path"), variables, arguments);
  }

  /** Starts a command of another build, such as that of a {@link Release}. */
  public static CoxswainProcess launch(
      String classPath, Map<String, String> variables, String... arguments) {
    return launch(classPath, List.of("io.coxswain.cli.Coxswain"), variables, arguments);
  }

  /** Starts a command whose operator has other timings than the shipped ones. */
  public static CoxswainProcess launch(
      OperatorTimings timings, Map<String, String> variables, String... arguments) {
    List<String> main = List.of(CoxswainWithTimings.class.getName(), Json.write(timings));
    return launch(System.getProperty("java.class.path"), main, variables, arguments);
  }

  private static CoxswainProcess launch(
      String classPath, List<String> main, Map<String, String> variables, String... arguments) {
    try {
      return new CoxswainProcess(classPath, main, variables, List.of(arguments));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Starts an operator and waits until it is reconciling jobs. */
  public static CoxswainProcess run(Path kubeconfig, String... flags) {
    return awaitServing(launch(kubeconfig, runWith(flags)));
  }

  public static CoxswainProcess run(OperatorTimings timings, Path kubeconfig, String... flags) {
    return awaitServing(
        launch(timings, Map.of("KUBECONFIG", kubeconfig.toString()), runWith(flags)));
  }

  private static String[] runWith(String... flags) {
    return Stream.concat(Stream.of("run", "--http-port=0"), Arrays.stream(flags))
        .toArray(String[]::new);
  }

  private static CoxswainProcess awaitServing(CoxswainProcess operator) {
    try {
      operator.awaitLog("Serving ");
      return operator;
    } catch (RuntimeException e) {
      operator.close();
      throw e;
    }
  }

  /** Starts an operator for one namespace and waits until it is reconciling jobs. */
  public static CoxswainProcess serve(TestNamespace namespace, String... flags) {
    return run(
        namespace.cluster().kubeconfig(),
        Stream.concat(Stream.of("--namespace=" + namespace.name()), Arrays.stream(flags))
            .toArray(String[]::new));
  }

  public String log() {
    try {
      return new String(Files.readAllBytes(log), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until the log contains the text. Fails at once if the process exits without it. */
  public void awaitLog(String text) {
    eventually(
        () -> {
          boolean ended = !process.isAlive();
          if (ended && !log().contains(text)) {
            throw new IllegalStateException("The process ended:\n" + log());
          }
          assertThat(log()).contains(text);
        });
  }

  public int httpPort() {
    awaitLog("Listening for HTTP");
    return Integer.parseInt(PORT.matcher(log()).results().findFirst().orElseThrow().group(1));
  }

  /** Sends a GET without a token to the operator's HTTP server. */
  public TestCluster.Answer get(String path) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + httpPort() + path))
            .timeout(Await.LIMIT)
            .build();
    try {
      HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
      return new TestCluster.Answer(response.statusCode(), response.body());
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException("GET " + path + " failed. The log:\n" + log(), e);
    }
  }

  public long pid() {
    return process.pid();
  }

  /** Sends a signal such as TERM, STOP or CONT. */
  public void signal(String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -s \"$0\" \"$1\"", name, Long.toString(pid()))
                .start()
                .waitFor())
        .isZero();
  }

  public int awaitExit() throws InterruptedException {
    assertThat(process.waitFor(Await.LIMIT.toSeconds(), TimeUnit.SECONDS)).as(this::log).isTrue();
    return process.exitValue();
  }

  /** Kills the process with SIGKILL and waits for it to exit. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
