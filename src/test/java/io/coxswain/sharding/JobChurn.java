package io.coxswain.sharding;

import static io.coxswain.testing.Await.eventually;
import static io.coxswain.testing.Manifests.independentWorkers;
import static io.coxswain.testing.Manifests.json;
import static io.coxswain.testing.Manifests.withRunPolicy;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.kube.client.ApiPaths;
import io.coxswain.model.Labels;
import io.coxswain.model.observed.PodIncarnation;
import io.coxswain.model.status.JobState;
import io.coxswain.model.status.JobStatus;
import io.coxswain.testing.Manifests;
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps submitting jobs, and plays a kubelet that ends the pods of each job by a script. */
final class JobChurn implements AutoCloseable {
  /**
   * Lists the exit codes of Worker 0's successive pods, and the expected result. Worker 1 keeps
   * running.
   */
  private enum Script {
    SUCCEEDS(JobState.SUCCEEDED, 0, "{}", 0),
    RECOVERS(JobState.SUCCEEDED, 1, "{}", 137, 0),
    RECOVERS_AFTER_A_DELAY(JobState.SUCCEEDED, 2, "{'backoffLimit': 2}", 137, 137, 0),
    EXHAUSTS_ITS_RETRIES(JobState.FAILED, 1, "{'backoffLimit': 1}", 137, 137),
    FAILS_PERMANENTLY(JobState.FAILED, 1, "{}", 137, 1),
    EXCEEDS_ITS_DEADLINE(JobState.FAILED, 0, "{'activeDeadlineSeconds': 3}"),
    EXPIRES(JobState.SUCCEEDED, 0, "{'ttlSecondsAfterFinished': 2}", 0);

    final JobState outcome;
    final int retries;
    final String runPolicy;

    @SuppressWarnings("ImmutableEnumChecker")
    final int[] exitCodes;

    Script(JobState outcome, int retries, String runPolicy, int... exitCodes) {
      this.outcome = outcome;
      this.retries = retries;
      this.runPolicy = runPolicy;
      this.exitCodes = exitCodes;
    }
  }

  private final TestNamespace namespace;
  private final boolean withGangs;
  private final Map<String, Script> scripts = new ConcurrentHashMap<>();

  /** The incarnations that the kubelet has run, by pod. */
  private final Map<String, Set<String>> ran = new ConcurrentHashMap<>();

  /** One thread does both, so a slow machine gets fewer jobs and builds up no backlog. */
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

  private final ScheduledFuture<?> submitter;
  private final ScheduledFuture<?> kubelet;

  JobChurn(TestNamespace namespace) {
    this(namespace, Duration.ofMillis(200), false);
  }

  /** With gangs, the jobs that recover restart all their replicas, and so have several attempts. */
  JobChurn(TestNamespace namespace, Duration interval, boolean withGangs) {
    this.withGangs = withGangs;
    this.namespace = namespace;
    submitter =
        thread.scheduleWithFixedDelay(this::submit, 0, interval.toMillis(), TimeUnit.MILLISECONDS);
    kubelet = thread.scheduleWithFixedDelay(this::runPods, 0, 100, TimeUnit.MILLISECONDS);
  }

  /** Waits until one more job of each script has been submitted. */
  void awaitMoreJobs() {
    int wanted = scripts.size() + Script.values().length;
    eventually(() -> assertThat(scripts.size()).isGreaterThanOrEqualTo(wanted));
  }

  List<String> jobs() {
    return IntStream.range(0, scripts.size()).mapToObj(number -> "churn-" + number).toList();
  }

  /** The jobs that have a TTL, oldest first. */
  List<String> expiring() {
    return jobs().stream().filter(job -> scripts.get(job) == Script.EXPIRES).toList();
  }

  /** Waits until the jobs so far have ended, whether or not they have been collected. */
  void awaitOutcomes() {
    List<String> jobs = jobs();
    awaitMoreJobs();
    for (String job : jobs) {
      eventually(
          () ->
              assertThat(
                      namespace.job(job).isMissingNode()
                          || namespace.status(job).state() == scripts.get(job).outcome)
                  .as(job)
                  .isTrue());
    }
  }

  /** Stops submitting, and checks how every job ends. */
  void finish() {
    assertThat(List.of(submitter, kubelet)).noneMatch(ScheduledFuture::isDone);
    submitter.cancel(false);
    Map.copyOf(scripts).forEach((job, script) -> eventually(() -> check(job, script)));
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void check(String job, Script script) {
    if (script == Script.EXPIRES) {
      assertThat(namespace.job(job).isMissingNode()).as(job + " is collected").isTrue();
    } else {
      JobStatus status = namespace.status(job);
      assertThat(List.of(status.state(), status.recovery().retries(), status.recovery().restarts()))
          .as("%s, which %s: %s", job, script, status.cause())
          .containsExactly(script.outcome, script.retries, script.retries);
    }
    if (script.exitCodes.length > 0) {
      // A failure that was counted twice would have skipped an incarnation.
      assertThat(ran.get(job + "-worker-0")).as(job).hasSize(script.exitCodes.length);
    }
  }

  private void submit() {
    String job = "churn-" + scripts.size();
    Script script = Script.values()[scripts.size() % Script.values().length];
    scripts.put(job, script);
    ObjectNode manifest = withRunPolicy(independentWorkers(job, 2, "ExitCode"), script.runPolicy);
    namespace.submit(
        withGangs && script.outcome == JobState.SUCCEEDED
            ? Manifests.with(manifest, "recovery", "gang")
            : manifest);
  }

  private void runPods() {
    namespace.list(namespace.core("pods?fieldSelector=status.phase%3DPending")).forEach(this::run);
  }

  private void run(String name, JsonNode pod) {
    JsonNode metadata = pod.path("metadata");
    String incarnation = Json.text(metadata.path("annotations"), Labels.INCARNATION);
    int[] exitCodes = scripts.get(Json.text(metadata.path("labels"), Labels.JOB)).exitCodes;
    int generation =
        PodIncarnation.parse(incarnation).generation()
            + PodIncarnation.parse(incarnation).attempt();
    ObjectNode status =
        name.endsWith("-0") && generation < exitCodes.length
            ? json(
                "{'phase': '%s', 'containerStatuses': [{'name': 'tensorflow', 'state':"
                    + " {'terminated': {'exitCode': %d}}}]}",
                exitCodes[generation] == 0 ? "Succeeded" : "Failed", exitCodes[generation])
            : json("{'phase': 'Running'}");
    ran.computeIfAbsent(name, unused -> ConcurrentHashMap.newKeySet()).add(incarnation);
    // The version keeps this from patching a replacement pod. If it fails, the next list retries.
    namespace
        .cluster()
        .call(
            "PATCH",
            namespace.core("pods/" + name + "/status"),
            json("{'metadata': {'resourceVersion': '%d'}}", ApiPaths.versionOf(pod))
                .set("status", status));
  }
}
