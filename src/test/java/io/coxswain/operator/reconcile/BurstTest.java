package io.coxswain.operator.reconcile;

import static io.coxswain.fixture.SampleJob.workers;
import static org.assertj.core.api.Assertions.assertThat;

import io.coxswain.cache.JobCache;
import io.coxswain.fixture.InlineJobWorker;
import io.coxswain.fixture.JobScenario;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.kube.queue.FairRequestQueue;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.observed.NodeHealth;
import io.coxswain.model.status.JobStatus;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.OperatorTimings;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.logs.LogActivityReader;
import io.coxswain.plan.LogReads;
import io.coxswain.plan.Plan;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Checks the order in which real reconcilers' writes leave the queue in a burst of new jobs. */
class BurstTest {
  private static final int JOBS = 300;
  private static final int MAX_IN_FLIGHT = 32;

  private final List<Runnable> timers = new ArrayList<>();
  private final List<String> sent = new ArrayList<>();
  private final Deque<Promise<ApiResponse>> inFlight = new ArrayDeque<>();
  private final FairRequestQueue<JobKey> queue =
      new FairRequestQueue<>(
          this::send, (delay, task) -> {}, MAX_IN_FLIGHT, JobKey::namespace, job -> true);
  private final OperatorContext operator =
      new OperatorContext(
          new JobCache(event -> {}),
          () -> NodeHealth.UNKNOWN,
          Map::of,
          this::send,
          queue,
          (delay, task) -> timers.add(task),
          Clock.systemUTC(),
          OperatorTimings.DEFAULT,
          new TakeoverCheck());

  @BeforeEach
  void submitABurst() {
    for (int index = 0; index < JOBS; index++) {
      Job job =
          workers(5, "Never")
              .setting("service", "shared")
              .set("/metadata/name", "'j" + index + "'")
              .read();
      reconcile(job);
    }
  }

  @Test
  void aVerdictWaitsForNoBacklogOfNewPods() {
    answer(2 * JOBS);

    assertAVerdictIsSentAtOnce();
  }

  private void assertAVerdictIsSentAtOnce() {
    int before = sent.size();
    queue.send(
        new JobKey("tfjob", "ml", "running"),
        FairRequestQueue.Priority.URGENT,
        ApiRequest.get("verdict"));
    answer(2);

    assertThat(sent.subList(before, sent.size())).contains("verdict");
  }

  @Test
  void aReportWaitsForTheBurstButNotForEverAndAVerdictNotAtAll() {
    Instant now = JobScenario.START;
    Job job = workers(1, "Never").read().withStatus(workers(1, "Never").submit().status(), 2);
    JobStatus status = workers(2, "Never").submit().status();
    StatusWriter writer = new StatusWriter(operator, () -> {});
    Instant overdue = now.plusSeconds(30);

    assertThat(writer.dueAt(job, planOf(status, false), false, now)).contains(overdue);
    assertThat(writer.dueAt(job, planOf(status, true), false, now)).contains(now);
    assertThat(writer.dueAt(job, planOf(status, false), false, overdue)).contains(overdue);
    answer(6 * JOBS);
    assertThat(writer.dueAt(job, planOf(status, false), false, now)).contains(now);
  }

  @Test
  void aFirstStatusWaitsForItsOwnPodsAndNotForTheBurst() {
    Job job = workers(1, "Never").read();
    Plan report = planOf(workers(1, "Never").submit().status(), false);
    StatusWriter writer = new StatusWriter(operator, () -> {});
    Instant created = JobScenario.START.plusSeconds(1);

    assertThat(writer.dueAt(job, report, true, JobScenario.START).orElseThrow()).isAfter(created);
    assertThat(writer.dueAt(job, report, false, created)).contains(created);
    writer.save(job, report);
    answer(MAX_IN_FLIGHT);

    assertThat(sent).anyMatch(path -> path.contains("/status"));
  }

  @Test
  void aJobThatNeedsSeveralTurnsGetsItsStatusInItsFirst() {
    reconcile(workers(17, "Never").set("/metadata/namespace", "'other'").read());

    answer(8 * MAX_IN_FLIGHT);

    assertThat(sent)
        .filteredOn(path -> path.contains("/other/"))
        .first()
        .asString()
        .contains("/status");
  }

  @Test
  void aVerdictWaitsForNoBacklogOfFirstStatuses() {
    Plan report = planOf(workers(1, "Never").submit().status(), false);
    for (int index = 0; index < JOBS; index++) {
      Job job = workers(1, "Never").set("/metadata/name", "'started" + index + "'").read();
      new StatusWriter(operator, () -> {}).save(job, report);
    }

    assertAVerdictIsSentAtOnce();
  }

  @Test
  void aJobInAnotherNamespaceWaitsForNoBacklog() {
    reconcile(workers(5, "Never").set("/metadata/namespace", "'other'").read());

    // Only the jobs that have begun go first, and each of those has six requests.
    answer(8 * MAX_IN_FLIGHT);

    assertThat(sent).filteredOn(path -> path.contains("/other/pods")).hasSize(5);
  }

  @Test
  void onlyTheLastJobsOfABurstGetAnEventForTheirPods() {
    answer(6 * JOBS);
    List.copyOf(timers).forEach(Runnable::run);
    while (!inFlight.isEmpty()) {
      answer(1);
    }

    assertThat(sent).filteredOn(path -> path.endsWith("/events")).hasSizeBetween(1, MAX_IN_FLIGHT);
  }

  private void reconcile(Job job) {
    new JobReconciler(
            operator,
            new LogActivityReader(operator, null),
            new FailureLogClient(null, null, null),
            new InlineJobWorker(),
            job.id(),
            () -> {})
        .reconcile(job);
  }

  private static Plan planOf(JobStatus status, boolean mustStoreFirst) {
    return new Plan(
        status,
        "",
        mustStoreFirst,
        List.of(),
        false,
        List.of(),
        List.of(),
        new LogReads(List.of(), List.of(), null),
        false,
        null);
  }

  private Future<ApiResponse> send(ApiRequest request) {
    sent.add(request.path());
    inFlight.add(Promise.promise());
    return inFlight.getLast().future();
  }

  private void answer(int count) {
    IntStream.range(0, count)
        .forEach(unused -> inFlight.remove().complete(ApiResponse.of(201, "{}")));
  }
}
