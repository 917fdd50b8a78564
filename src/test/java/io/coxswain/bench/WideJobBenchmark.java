package io.coxswain.bench;

import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.role;

import io.coxswain.model.Workload;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.testing.TestNamespace;
import java.time.Duration;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;

/**
 * Takes one gang of 10,000 replicas through its start, a restart and its end, with the heap that
 * the shipped memory limit gives.
 */
public final class WideJobBenchmark {
  private static final int REPLICAS = Integer.getInteger("replicas", Workload.MAX_REPLICAS);
  private static final String JOB = "wide";

  private final BenchmarkCluster bench;
  private final TestNamespace jobs;

  private WideJobBenchmark(BenchmarkCluster bench) {
    this.bench = bench;
    this.jobs = bench.cluster.namespace().of("PyTorchJob");
  }

  public static void main(String[] arguments) throws Exception {
    try (BenchmarkCluster bench = new BenchmarkCluster("-XX:MaxRAM=1g -XX:MaxRAMPercentage=60")) {
      bench.startOperator(bench.cluster.kubeconfig());
      new WideJobBenchmark(bench).run();
    }
  }

  private interface Step {
    void run() throws Exception;
  }

  private void run() throws Exception {
    measure(
        "all pods exist",
        () -> {
          jobs.submit(
              json(
                  "{'apiVersion': 'kubeflow.org/v1', 'kind': 'PyTorchJob', 'metadata': {'name':"
                      + " '%s'}, 'spec': {'pytorchReplicaSpecs': {'Master': %s, 'Worker': %s}}}",
                  JOB, role("pytorch", 1, "ExitCode"), role("pytorch", REPLICAS - 1, "ExitCode")));
          awaitPodsOfAttempt(0);
        });
    measure(
        "all run",
        () -> {
          reportAll("Running", "{'running': {}}");
          await(status -> status.recovery().attempt().ran().members().size() == REPLICAS);
        });
    measure(
        "one is killed, and all are replaced",
        () -> {
          jobs.exit(podName(1), 137);
          awaitPodsOfAttempt(1);
        });
    System.out.printf("live heap: %.0f MiB%n", bench.liveHeapMiB());
    measure(
        "all succeed",
        () -> {
          reportAll("Succeeded", "{'terminated': {'exitCode': 0}}");
          await(status -> status.state() == JobState.SUCCEEDED);
        });
    System.out.printf("peak memory: %.0f MiB%n", ResourceUse.peakMemoryMiB(bench.operator()));
  }

  private void measure(String what, Step step) throws Exception {
    long began = System.nanoTime();
    Duration operator = ResourceUse.cpuTime(bench.operator());
    Duration controlPlane = ResourceUse.controlPlaneCpuTime();
    step.run();
    System.out.printf(
        "%s: %.1f s; CPU of the operator %.1f s, of the control plane %.1f s%n",
        what,
        BenchmarkCluster.secondsSince(began),
        ResourceUse.cpuTime(bench.operator()).minus(operator).toMillis() / 1000.0,
        ResourceUse.controlPlaneCpuTime().minus(controlPlane).toMillis() / 1000.0);
  }

  private void awaitPodsOfAttempt(int number) {
    await(
        status ->
            status.recovery().attempt().number() == number
                && status.recovery().attempt().launched().members().size() == REPLICAS);
  }

  private void await(Predicate<JobStatus> condition) {
    bench.await(() -> condition.test(jobs.status(JOB)), 500);
  }

  private void reportAll(String phase, String state) throws Exception {
    JsonNode status =
        json(
            "{'status': {'phase': '%s', 'containerStatuses': [{'name': 'pytorch', 'state': %s}]}}",
            phase, json(state));
    bench.forEach(
        REPLICAS,
        index -> bench.cluster.patch(jobs.core("pods/" + podName(index) + "/status"), status));
  }

  private static String podName(int rank) {
    return JOB + (rank == 0 ? "-master-0" : "-worker-" + (rank - 1));
  }
}
