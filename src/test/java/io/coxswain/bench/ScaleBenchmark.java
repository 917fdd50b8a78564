package io.coxswain.bench;

import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.testing.TestNamespace;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Measures the operator's memory, threads, writes and latency with 10,000 jobs, with 50,000
 * unrelated pods, and after 20,000 short-lived jobs.
 */
public final class ScaleBenchmark {
  private static final int JOBS = Integer.getInteger("jobs", 10_000);
  private static final int PROBES = 31;

  private final BenchmarkCluster bench;
  private final TestNamespace jobs;

  private ScaleBenchmark(BenchmarkCluster bench) {
    this.bench = bench;
    this.jobs = bench.cluster.namespace();
  }

  public static void main(String[] arguments) throws Exception {
    try (BenchmarkCluster bench = new BenchmarkCluster()) {
      new ScaleBenchmark(bench).run();
    }
  }

  private void run() throws Exception {
    print("ready with no jobs: %.2f s", bench.startOperator(bench.cluster.kubeconfig()));
    runShortLivedJobs(JOBS / 10);
    double empty = medianMillisToFirstPod("on an empty cluster");
    print("live heap after %d jobs have come and gone: %.1f MiB", JOBS / 10, bench.liveHeapMiB());

    submit(0, 10);
    print("threads with 10 jobs: %d", bench.threads());
    submit(10, JOBS);
    print("threads with %d jobs: %d", JOBS, bench.threads());
    print("live heap with %d unfinished jobs: %.1f MiB", JOBS, bench.liveHeapMiB());
    restart("unfinished");
    bench.forEach(JOBS, index -> succeed(jobs, "job" + index));
    bench.await(() -> bench.count(jobs.core("pods")) == 0, 1000);
    bench.awaitNoWrites();
    print("live heap with %d finished jobs: %.1f MiB", JOBS, bench.liveHeapMiB());

    TestNamespace others = bench.cluster.namespace();
    long before = bench.writes();
    bench.forEach(5 * JOBS, index -> bench.cluster.post(others.core("pods"), unrelatedPod(index)));
    bench.awaitNoWrites();
    print("live heap with %d unrelated pods too: %.1f MiB", 5 * JOBS, bench.liveHeapMiB());
    print("the operator's writes meanwhile: %d", bench.writes() - before - 5L * JOBS);
    print("ratio of the two times to a pod: %.2f", medianMillisToFirstPod("among them") / empty);

    // This runs before the restart below, so that a leak would build up in one process.
    runShortLivedJobs(2 * JOBS);
    print(
        "live heap after %d jobs have come and gone, beside the finished ones: %.1f MiB",
        2 * JOBS, bench.liveHeapMiB());
    restart("finished");
  }

  private void restart(String state) throws Exception {
    long before = bench.writes();
    print(
        "ready with %d %s jobs: %.2f s",
        JOBS, state, bench.startOperator(bench.cluster.kubeconfig()));
    bench.awaitNoWrites();
    print("writes after that start: %d", bench.writes() - before);
  }

  private void submit(int from, int to) throws Exception {
    bench.forEach(
        to - from,
        index ->
            jobs.submit(
                withRunPolicy(
                    tfJob("job" + (from + index), 1, "Never"), "{'cleanPodPolicy': 'All'}")));
    bench.await(() -> bench.count(jobs.core("pods")) == to, 500);
    bench.awaitNoWrites();
  }

  private void runShortLivedJobs(int count) throws Exception {
    TestNamespace namespace = bench.cluster.namespace();
    String policy = "{'cleanPodPolicy': 'All', 'ttlSecondsAfterFinished': 3}";
    bench.forEach(
        count,
        index -> {
          namespace.submit(withRunPolicy(tfJob("job" + index, 1, "Never"), policy));
          succeed(namespace, "job" + index);
        });
    bench.await(
        () -> bench.count(ApiPaths.collection(namespace.kind(), namespace.name())) == 0, 500);
    bench.awaitNoWrites();
  }

  /** Starts small jobs one after another, and returns the median of the time until each pod. */
  private double medianMillisToFirstPod(String where) {
    TestNamespace probes = bench.cluster.namespace();
    long before = bench.writes();
    double median =
        IntStream.range(0, PROBES)
            .mapToDouble(index -> bench.millisToFirstPod(probes, "probe" + index))
            .sorted()
            .toArray()[PROBES / 2];
    bench.awaitNoWrites();
    print(
        "a new job %s: %.1f ms to its pod, %.2f writes",
        where, median, (bench.writes() - before) / (double) PROBES - 1);
    return median;
  }

  private void succeed(TestNamespace namespace, String job) {
    String path = namespace.core("pods/" + job + "-worker-0/status");
    JsonNode status = json("{'status': {'phase': 'Succeeded'}}");
    bench.await(() -> bench.cluster.call("PATCH", path, status).code() == 200, 100);
  }

  private static JsonNode unrelatedPod(int index) {
    return json(
        "{'metadata': {'name': 'web-%d'}, 'spec': {'containers': [{'name': 'web', 'image':"
            + " 'web:1'}]}}",
        index);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void print(String format, Object... figures) {
    System.out.println(format.formatted(figures));
  }
}
