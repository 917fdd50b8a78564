package io.coxswain.bench.comparison;

import io.coxswain.bench.ResourceUse;
import io.coxswain.testing.Shell;
import io.coxswain.testing.TestCluster;
import io.coxswain.testing.TestNamespace;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Measures one contender on one workload, on a control plane that nothing else has used. */
final class Trial implements AutoCloseable {
  static final Path LOG = Path.of("target", "benchmark.log");

  private static final int WARM_UP_JOBS = 100;
  private static final int FAILURES = 50;
  private static final Pattern WRITES =
      Pattern.compile(
          "apiserver_request_total\\{.*resource=\"(?:tfjobs|jobs|pods|services|events|failurelogs)\".*verb=\"(?:POST|PUT|PATCH|APPLY|DELETE)\".*\\}"
              + " (\\S+)");

  private final TestCluster cluster = TestCluster.start(List.of());
  private final Clients clients = new Clients();
  private final Map<Measure, Double> figures = new EnumMap<>(Measure.class);
  private final Contender contender;
  private Process controller;

  private Trial(Contender contender) {
    this.contender = contender;
  }

  static Map<Measure, Double> run(Contender contender, BenchmarkWorkload workload)
      throws Exception {
    try (Trial trial = new Trial(contender)) {
      trial.start();
      trial.launch(trial.cluster.namespace(), WARM_UP_JOBS, 5, false);
      if (workload == BenchmarkWorkload.RECOVER) {
        trial.measureRecovery(workload.jobs, workload.workers);
      } else {
        trial.measureLaunch(workload.jobs, workload);
      }
      // A contender that reads no log has no time for it.
      trial.figures.values().removeIf(figure -> figure.isNaN());
      return trial.figures;
    }
  }

  private void start() throws IOException, InterruptedException {
    new Shell(cluster, Path.of("."), Map.of("CRD", contender.crd().toString()))
        .run(
            "kubectl apply --server-side -f \"$CRD\" && kubectl wait --for=condition=Established"
                + " crd --all");
    List<String> command = contender.command(cluster);
    if (!command.isEmpty()) {
      controller =
          new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.appendTo(LOG.toFile()))
              .start();
    }
  }

  /** Writes and CPU are counted until the controller is quiet, so work that it puts off counts. */
  private void measureLaunch(int jobs, BenchmarkWorkload workload) throws Exception {
    TestNamespace namespace = cluster.namespace();
    long writesBefore = awaitNoWrites();
    Duration cpuBefore = controller == null ? Duration.ZERO : ResourceUse.cpuTime(controller);
    Duration serverCpuBefore = ResourceUse.controlPlaneCpuTime();
    boolean withNeighbour = workload == BenchmarkWorkload.LARGE && controller != null;

    Launch launch = launch(namespace, jobs, workload.workers, withNeighbour);

    double pods = (double) jobs * workload.workers;
    figures.put(
        Measure.SERVER_CPU,
        ResourceUse.controlPlaneCpuTime().minus(serverCpuBefore).toMillis() / pods);
    figures.put(Measure.TIMED_WRITES, (writes() - writesBefore - jobs) / pods);
    figures.put(Measure.PODS, pods / launch.children());
    figures.put(Measure.REPORTED, pods / Math.max(launch.children(), launch.statuses()));
    figures.put(Measure.SILENCE, launch.silence());
    figures.put(Measure.WRITES, (awaitNoWrites() - writesBefore - jobs) / pods);
    if (controller != null) {
      figures.put(Measure.CPU, ResourceUse.cpuTime(controller).minus(cpuBefore).toMillis() / pods);
      figures.put(Measure.MEMORY, ResourceUse.peakMemoryMiB(controller));
    }
  }

  /**
   * The seconds until all pods and Services exist, until every job has a status, and that one job
   * waited for its status at most.
   */
  private record Launch(double children, double statuses, double silence) {}

  private Launch launch(TestNamespace namespace, int jobs, int workers, boolean withNeighbour)
      throws Exception {
    try (Arrivals pods = new Arrivals(cluster, namespace.core("pods"));
        Arrivals services = new Arrivals(cluster, namespace.core("services"));
        Arrivals statuses = new Arrivals(cluster, contender.jobsIn(namespace))) {
      long began = System.nanoTime();
      contender.submit(clients, namespace, jobs, workers);
      if (withNeighbour) {
        // All jobs have just been submitted, so the controller's backlog is at its longest.
        Launch neighbour = launch(cluster.namespace(), 1, workers, false);
        figures.put(Measure.NEIGHBOUR, Math.max(neighbour.children(), neighbour.statuses()));
      }
      int serviceCount = jobs * contender.servicesPerJob(workers);
      long lastPod = pods.awaitCreated(jobs * workers);
      long lastService = serviceCount == 0 ? lastPod : services.awaitCreated(serviceCount);
      long lastStatus = statuses.awaitChanged(jobs);
      return new Launch(
          Math.max(lastPod - began, lastService - began) / 1e9,
          (lastStatus - began) / 1e9,
          statuses.longestWaitForChange() / 1e9);
    }
  }

  private void measureRecovery(int jobs, int workers) throws Exception {
    TestNamespace namespace = cluster.namespace();
    launch(namespace, jobs, workers, false);
    try (LogKubelet kubelet = new LogKubelet(cluster)) {
      IntStream.range(FAILURES, 2 * FAILURES)
          .forEach(job -> kubelet.bind(namespace, failingPod(job)));
      clients.map(
          jobs * workers,
          index -> {
            namespace.run("job" + index / workers + "-worker-" + index % workers);
            return index;
          });
      awaitNoWrites();
      String before = metrics();
      figures.put(Measure.REPLACEMENT, medianMillisToReplacement(namespace, 0, false));
      if (controller != null) {
        String after = metrics();
        figures.put(Measure.LOG_READ, meanMillis("subresource=\"log\"", before, after));
        figures.put(
            Measure.STATUS_WRITE, meanMillis("resource=\"tfjobs\".*verb=\"PUT\"", before, after));
      }
      figures.put(
          Measure.REPLACEMENT_WITH_LOG, medianMillisToReplacement(namespace, FAILURES, true));
    }
  }

  private double medianMillisToReplacement(TestNamespace namespace, int firstJob, boolean hasLog)
      throws InterruptedException {
    List<Double> delays = new ArrayList<>();
    try (Arrivals replacements = new Arrivals(cluster, namespace.core("pods"))) {
      for (int job = firstJob; job < firstJob + FAILURES; job++) {
        String pod = failingPod(job);
        long began = System.nanoTime();
        namespace.exit(pod, 137);
        contender.podFailed(namespace, pod, hasLog);
        delays.add((replacements.awaitCreated(pod) - began) / 1e6);
        // The pause lets the writes that follow one failure finish before the next is timed.
        Thread.sleep(200);
      }
    }
    return Spread.of(delays).median();
  }

  private static String failingPod(int job) {
    return "job" + job + "-worker-1";
  }

  /** Returns the API server's count of writes, once that has stood still for 1.5 s. */
  private long awaitNoWrites() throws InterruptedException {
    long before;
    long after = writes();
    do {
      before = after;
      Thread.sleep(1500);
      after = writes();
    } while (after != before);
    return after;
  }

  private long writes() {
    return (long) ResourceUse.sum(WRITES, metrics());
  }

  private String metrics() {
    return cluster.call("GET", "/metrics", null).text();
  }

  /** How long the API server took for the requests with these labels, between two scrapes. */
  private static double meanMillis(String labels, String before, String after) {
    ToDoubleFunction<String> increase =
        series -> {
          Pattern samples =
              Pattern.compile(
                  "apiserver_request_duration_seconds_"
                      + series
                      + "\\{.*"
                      + labels
                      + ".*\\} (\\S+)");
          return ResourceUse.sum(samples, after) - ResourceUse.sum(samples, before);
        };
    return 1000 * increase.applyAsDouble("sum") / increase.applyAsDouble("count");
  }

  @Override
  public void close() {
    clients.close();
    if (controller != null) {
      controller.destroyForcibly().onExit().join();
    }
    cluster.close();
  }
}
