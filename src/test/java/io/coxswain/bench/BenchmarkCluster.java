package io.coxswain.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.coxswain.framework.FrameworkRegistry;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Runs a new control plane and an operator for a benchmark, and takes measurements of both. The
 * operator is started by the launcher script, so that it has the shipped JVM flags. Only the
 * benchmark's main thread starts and stops it.
 */
final class BenchmarkCluster implements AutoCloseable {
  private static final int CLIENTS = 16;
  private static final Pattern WRITES =
      Pattern.compile(
          "apiserver_request_total\\{.*resource=\"(tfjobs|pods|services|events)\".*verb=\"(POST|PUT|PATCH|DELETE)\".*\\}"
              + " (\\S+)");
  private static final Pattern THROTTLED =
      Pattern.compile("coxswain_api_requests_total\\{.*code=\"429\".*\\} (\\S+)");

  final TestCluster cluster = TestCluster.start(FrameworkRegistry.ALL);
  private final ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
  private final HttpClient http = HttpClient.newHttpClient();
  private final int port = freePort();
  private final String javaOptions;
  private Process operator;

  BenchmarkCluster() {
    this("");
  }

  BenchmarkCluster(String javaOptions) {
    this.javaOptions = javaOptions;
  }

  Process operator() {
    return operator;
  }

  /** Starts or restarts the operator, and returns the seconds that it took to become ready. */
  double startOperator(Path kubeconfig) throws IOException {
    stopOperator();
    long began = System.nanoTime();
    ProcessBuilder command =
        new ProcessBuilder("./coxswain", "run", "--kubeconfig=" + kubeconfig, "--http-port=" + port)
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(Path.of("target", "benchmark.log").toFile()));
    command.environment().merge("JAVA_OPTS", javaOptions, (own, added) -> own + " " + added);
    operator = command.start();
    await(() -> !fetch("/readyz").isEmpty(), 20);
    return secondsSince(began);
  }

  /** Runs a task for each index from 0 to {@code count - 1}, on several threads at once. */
  void forEach(int count, IntConsumer task) throws Exception {
    for (Future<?> each :
        IntStream.range(0, count)
            .mapToObj(index -> clients.submit(() -> task.accept(index)))
            .toList()) {
      each.get();
    }
  }

  /** The milliseconds from submitting a job of one pod until that pod exists. */
  double millisToFirstPod(TestNamespace namespace, String job) {
    long began = System.nanoTime();
    namespace.submit(Manifests.tfJob(job, 1, "Never"));
    await(() -> !namespace.pod(job + "-worker-0").isMissingNode(), 2);
    return 1000 * secondsSince(began);
  }

  /** Counts the objects in a collection without listing them all. */
  long count(String path) {
    JsonNode page = cluster.get(path + "?limit=1");
    return page.path("items").size() + page.at("/metadata/remainingItemCount").asLong(0);
  }

  /** The API server's count of writes to jobs, pods, Services and events, from all clients. */
  long writes() {
    return (long) ResourceUse.sum(WRITES, cluster.call("GET", "/metrics", null).text());
  }

  /** Waits until there has been no write for two seconds. */
  void awaitNoWrites() {
    long[] last = {-1};
    await(() -> last[0] == (last[0] = writes()), 2000);
  }

  long throttledRequests() {
    return (long) ResourceUse.sum(THROTTLED, fetch("/metrics"));
  }

  /**
   * Counts the operator's threads. It scrapes the metrics first, because the single worker thread
   * only starts when it is first needed.
   */
  long threads() throws IOException {
    fetch("/metrics");
    try (Stream<Path> tasks = Files.list(Path.of("/proc/" + operator.pid() + "/task"))) {
      return tasks.count();
    }
  }

  /** The operator's heap use after a full garbage collection, in MiB. */
  double liveHeapMiB() throws IOException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram =
        new ProcessBuilder(jcmd, Long.toString(operator.pid()), "GC.class_histogram").start();
    String text = new String(histogram.getInputStream().readAllBytes(), UTF_8).strip();
    return Long.parseLong(text.substring(text.lastIndexOf(' ') + 1)) / (double) (1 << 20);
  }

  void await(BooleanSupplier condition, int pollMillis) {
    while (!condition.getAsBoolean()) {
      if (!operator.isAlive()) {
        throw new IllegalStateException("The operator ended; see target/benchmark.log");
      }
      LockSupport.parkNanos(pollMillis * 1_000_000L);
    }
  }

  static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  @Override
  public void close() {
    clients.shutdownNow();
    stopOperator();
    cluster.close();
  }

  private void stopOperator() {
    if (operator != null) {
      operator.destroy();
      operator.onExit().join();
    }
  }

  /** Returns the body of a GET to the operator, or an empty string unless the status is 200. */
  private String fetch(String path) {
    try {
      HttpResponse<String> response =
          http.send(
              HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path)).build(),
              HttpResponse.BodyHandlers.ofString());
      return response.statusCode() == 200 ? response.body() : "";
    } catch (IOException | InterruptedException e) {
      return "";
    }
  }

  private static int freePort() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
