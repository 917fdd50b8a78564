package io.coxswain.bench;

import io.coxswain.http.TestHttpServer;
import io.coxswain.view.SampleJobs;
import java.lang.management.ManagementFactory;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Measures the CPU time that the event loop spends on one page of a list of 10,000 jobs, from
 * accepting the request to writing the last byte. Thread CPU time leaves out garbage collection,
 * and the time that a busy machine gives to other processes.
 */
public final class ListingBenchmark {
  private static final int JOBS = 10_000;
  private static final int REQUESTS = 200;

  /** A cause of the maximum length, as when it quotes a container's termination message. */
  private static final String CAUSE = "last words ".repeat(100);

  private final HttpClient http = HttpClient.newHttpClient();
  private final TestHttpServer server;
  private long loopThread;

  private ListingBenchmark(TestHttpServer server) {
    this.server = server;
  }

  public static void main(String[] arguments) throws Exception {
    try (TestHttpServer server = new TestHttpServer()) {
      server.put(SampleJobs.many(JOBS, CAUSE));
      new ListingBenchmark(server).run();
    }
  }

  private void run() throws Exception {
    server.onLoop(() -> loopThread = Thread.currentThread().getId());
    // In a cluster, too, the first request is a probe, which loads the HTTP server's classes.
    millisFor("readyz");
    System.out.printf("%-36s %8s %8s %8s%n", "ms of the event loop", "first", "median", "worst");
    for (String query :
        List.of("limit=1000", "limit=100", "state=Failed&search=99", "search=none")) {
      List<Double> times = new ArrayList<>();
      while (times.size() < REQUESTS) {
        times.add(millisFor("api/v1/jobs?" + query));
      }
      double first = times.get(0);
      Collections.sort(times);
      System.out.printf(
          "%-36s %8.1f %8.1f %8.1f%n",
          query, first, times.get(REQUESTS / 2), times.get(REQUESTS - 1));
    }
  }

  private double millisFor(String path) throws Exception {
    long before = loopNanos();
    HttpRequest request = HttpRequest.newBuilder(server.page().resolve(path)).build();
    int status = http.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    if (status != 200) {
      throw new IllegalStateException(path + " gave " + status);
    }
    server.onLoop(() -> {});
    return (loopNanos() - before) / 1e6;
  }

  private long loopNanos() {
    return ManagementFactory.getThreadMXBean().getThreadCpuTime(loopThread);
  }
}
