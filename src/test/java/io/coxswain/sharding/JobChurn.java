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
import io.coxswain.testing.TestNamespace;
import io.coxswain.text.Json;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A user who never stops submitting jobs, and a kubelet that gives each its scripted fate. */
final class JobChurn implements AutoCloseable {
  /** What Worker 0's successive pods exit with. Worker 1 just runs. */
  private enum Fate {
    SUCCEEDS(JobState.SUCCEEDED, 0, "{}", 0),
    RECOVERS(JobState.SUCCEEDED, 1, "{}", 137, 0),
    RECOVERS_AFTER_A_DELAY(JobState.SUCCEEDED, 2, "{'backoffLimit': 2}", 137, 137, 0),
    SPENDS_ITS_RETRIES(JobState.FAILED, 1, "{'backoffLimit': 1}", 137, 137),
    FAILS_FOR_GOOD(JobState.FAILED, 1, "{}", 137, 1),
    OVERRUNS(JobState.FAILED, 0, "{'activeDeadlineSeconds': 3}"),
    EXPIRES(JobState.SUCCEEDED, 0, "{'ttlSecondsAfterFinished': 2}", 0);

    final JobState outcome;
    final int retries;
    final String runPolicy;

    @SuppressWarnings("ImmutableEnumChecker")
    final int[] exits;

    Fate(JobState outcome, int retries, String runPolicy, int... exits) {
      this.outcome = outcome;
      this.retries = retries;
      this.runPolicy = runPolicy;
      this.exits = exits;
    }
  }

  private final TestNamespace namespace;
  private final Map<String, Fate> fates = new ConcurrentHashMap<>();

  /** The incarnations that the kubelet has run, by pod. */
  private final Map<String, Set<String>> ran = new ConcurrentHashMap<>();

  /** One thread plays both, so a slow machine gets fewer jobs and no backlog. */
  private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

  private final ScheduledFuture<?> user;
  private final ScheduledFuture<?> kubelet;

  JobChurn(TestNamespace namespace) {
    this.namespace = namespace;
    user = thread.scheduleWithFixedDelay(this::submit, 0, 200, TimeUnit.MILLISECONDS);
    kubelet = thread.scheduleWithFixedDelay(this::runPods, 0, 100, TimeUnit.MILLISECONDS);
  }

  /** Returns once every fate has been dealt out anew. */
  void goOn() {
    int wanted = fates.size() + Fate.values().length;
    eventually(() -> assertThat(fates.size()).isGreaterThanOrEqualTo(wanted));
  }

  /** Submits no more, and checks how every job ends. */
  void finish() {
    assertThat(List.of(user, kubelet)).noneMatch(ScheduledFuture::isDone);
    user.cancel(false);
    Map.copyOf(fates).forEach((job, fate) -> eventually(() -> check(job, fate)));
  }

  @Override
  public void close() {
    thread.shutdownNow();
  }

  private void check(String job, Fate fate) {
    if (fate == Fate.EXPIRES) {
      assertThat(namespace.job(job).isMissingNode()).as(job + " is collected").isTrue();
    } else {
      JobStatus status = namespace.status(job);
      assertThat(List.of(status.state(), status.recovery().retries(), status.recovery().restarts()))
          .as("%s, which %s: %s", job, fate, status.cause())
          .containsExactly(fate.outcome, fate.retries, fate.retries);
    }
    if (fate.exits.length > 0) {
      // A failure that was counted twice would have skipped an incarnation.
      assertThat(ran.get(job + "-worker-0")).as(job).hasSize(fate.exits.length);
    }
  }

  private void submit() {
    String job = "churn-" + fates.size();
    Fate fate = Fate.values()[fates.size() % Fate.values().length];
    fates.put(job, fate);
    namespace.submit(withRunPolicy(independentWorkers(job, 2, "ExitCode"), fate.runPolicy));
  }

  private void runPods() {
    namespace.list(namespace.core("pods?fieldSelector=status.phase%3DPending")).forEach(this::run);
  }

  private void run(String name, JsonNode pod) {
    JsonNode metadata = pod.path("metadata");
    String incarnation = Json.text(metadata.path("annotations"), Labels.INCARNATION);
    int[] exits = fates.get(Json.text(metadata.path("labels"), Labels.JOB)).exits;
    int turn = PodIncarnation.parse(incarnation).generation();
    ObjectNode status =
        name.endsWith("-0") && turn < exits.length
            ? json(
                "{'phase': '%s', 'containerStatuses': [{'name': 'tensorflow', 'state':"
                    + " {'terminated': {'exitCode': %d}}}]}",
                exits[turn] == 0 ? "Succeeded" : "Failed", exits[turn])
            : json("{'phase': 'Running'}");
    ran.computeIfAbsent(name, unused -> ConcurrentHashMap.newKeySet()).add(incarnation);
    // The version keeps this from reaching a successor. If it fails, the next list tries again.
    namespace
        .cluster()
        .call(
            "PATCH",
            namespace.core("pods/" + name + "/status"),
            json("{'metadata': {'resourceVersion': '%d'}}", ApiPaths.versionOf(pod))
                .set("status", status));
  }
}
