package io.coxswain.bench;

import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.tfJob;
import static io.coxswain.testing.Manifests.withRunPolicy;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.testing.TestNamespace;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/** What 10,000 jobs, 50,000 pods of others, and 20,000 jobs that come and go cost the operator. */
public final class ScaleBenchmark {
  private static final int JOBS = Integer.getInteger("jobs", 10_000);
  private static final int PROBES = 31;

  private final BenchmarkCluster rig;
  private final TestNamespace jobs;

  private ScaleBenchmark(BenchmarkCluster rig) {
    this.rig = rig;
    this.jobs = rig.cluster.namespace();
  }

  public static void main(String[] arguments) throws Exception {
    try (BenchmarkCluster rig = new BenchmarkCluster()) {
      new ScaleBenchmark(rig).run();
    }
  }

  private void run() throws Exception {
    say("ready with no jobs: %.2f s", rig.start(rig.cluster.kubeconfig()));
    comeAndGo(JOBS / 10);
    double empty = probe("on an empty cluster");
    say("live heap after %d jobs have come and gone: %.1f MiB", JOBS / 10, rig.liveHeap());

    submit(0, 10);
    say("threads with 10 jobs: %d", rig.threads());
    submit(10, JOBS);
    say("threads with %d jobs: %d", JOBS, rig.threads());
    say("live heap with %d unfinished jobs: %.1f MiB", JOBS, rig.liveHeap());
    restart("unfinished");
    rig.forEach(JOBS, index -> succeed(jobs, "job" + index));
    rig.await(() -> rig.count(jobs.core("pods")) == 0, 1000);
    rig.settle();
    say("live heap with %d finished jobs: %.1f MiB", JOBS, rig.liveHeap());

    TestNamespace others = rig.cluster.namespace();
    long before = rig.writes();
    rig.forEach(5 * JOBS, index -> rig.cluster.post(others.core("pods"), unrelatedPod(index)));
    rig.settle();
    say("live heap with %d unrelated pods too: %.1f MiB", 5 * JOBS, rig.liveHeap());
    say("the operator's writes meanwhile: %d", rig.writes() - before - 5L * JOBS);
    say("ratio of the two times to a pod: %.2f", probe("among them") / empty);

    // Before the restart below, so that one process sees all of these come and go.
    comeAndGo(2 * JOBS);
    say(
        "live heap after %d jobs have come and gone, beside the finished ones: %.1f MiB",
        2 * JOBS, rig.liveHeap());
    restart("finished");
  }

  private void restart(String state) throws Exception {
    long before = rig.writes();
    say("ready with %d %s jobs: %.2f s", JOBS, state, rig.start(rig.cluster.kubeconfig()));
    rig.settle();
    say("writes after that start: %d", rig.writes() - before);
  }

  private void submit(int from, int to) throws Exception {
    rig.forEach(
        to - from,
        index ->
            jobs.submit(
                withRunPolicy(
                    tfJob("job" + (from + index), 1, "Never"), "{'cleanPodPolicy': 'All'}")));
    rig.await(() -> rig.count(jobs.core("pods")) == to, 500);
    rig.settle();
  }

  private void comeAndGo(int count) throws Exception {
    TestNamespace passing = rig.cluster.namespace();
    String policy = "{'cleanPodPolicy': 'All', 'ttlSecondsAfterFinished': 3}";
    rig.forEach(
        count,
        index -> {
          passing.submit(withRunPolicy(tfJob("job" + index, 1, "Never"), policy));
          succeed(passing, "job" + index);
        });
    rig.await(() -> rig.count(ApiPaths.collection(passing.kind(), passing.name())) == 0, 500);
    rig.settle();
  }

  /** Starts small jobs one after another, and returns the median of the time until each pod. */
  private double probe(String where) {
    TestNamespace probes = rig.cluster.namespace();
    long before = rig.writes();
    double median =
        IntStream.range(0, PROBES)
            .mapToDouble(index -> rig.timeToPod(probes, "probe" + index))
            .sorted()
            .toArray()[PROBES / 2];
    rig.settle();
    say(
        "a new job %s: %.1f ms to its pod, %.2f writes",
        where, median, (rig.writes() - before) / (double) PROBES - 1);
    return median;
  }

  private void succeed(TestNamespace namespace, String job) {
    String path = namespace.core("pods/" + job + "-worker-0/status");
    JsonNode status = json("{'status': {'phase': 'Succeeded'}}");
    rig.await(() -> rig.cluster.call("PATCH", path, status).code() == 200, 100);
  }

  private static JsonNode unrelatedPod(int index) {
    return json(
        "{'metadata': {'name': 'web-%d'}, 'spec': {'containers': [{'name': 'web', 'image':"
            + " 'web:1'}]}}",
        index);
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void say(String format, Object... figures) {
    System.out.println(format.formatted(figures));
  }
}
