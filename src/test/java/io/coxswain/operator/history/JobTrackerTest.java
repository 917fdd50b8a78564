package io.coxswain.operator.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.coxswain.cache.ChildDecoder.DecodedChild;
import io.coxswain.cache.JobCache;
import io.coxswain.fixture.JobScenario;
import io.coxswain.fixture.SampleJob;
import io.coxswain.history.HistoryUnavailableException;
import io.coxswain.history.HistoryUrl;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.logs.RunLogReader;
import io.coxswain.history.timeline.Period;
import io.coxswain.kube.client.ApiResponse;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.status.JobState;
import io.vertx.core.Future;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests what a replica holds in memory for the history, on a simulated clock. */
class JobTrackerTest {
  private static final Duration GC_WAIT = Duration.ofHours(1);

  private final Deque<Runnable> timers = new ArrayDeque<>();
  private final Deque<ApiResponse> answers = new ArrayDeque<>();
  private final List<String> requests = new ArrayList<>();
  private final DatabaseHealth health = new DatabaseHealth(new HistoryUrl.Embedded(Path.of("db")));
  private final JobCache cache = new JobCache(event -> this.tracker.changed(event));
  private final ClusterView cluster =
      new ClusterView(cache, () -> true, job -> true, (kind, namespace) -> true, new TestClock());
  private final RetryingLogReader reader =
      new RetryingLogReader(
          new RunLogReader(this::answer), cluster, (delay, task) -> timers.add(task));
  private final JobTracker tracker =
      new JobTracker(cluster, reader, new DeletionDelay(GC_WAIT, health), tracked -> {});
  private Instant now = JobScenario.START;
  private String log = "the end";
  private long version;

  @BeforeEach
  void connect() {
    tracker.checkConnection();
  }

  @ParameterizedTest
  @ValueSource(ints = {ApiResponse.NOT_SENT, ApiResponse.NO_ANSWER, 429, 500, 503})
  void aReadThatFailsIsTriedAgainAndOnlyItsFirstTryIsWaitedFor(int code) {
    JobScenario job = SampleJob.workers(1, "Never").start();
    show(job);
    answers.add(ApiResponse.of(code, ""));

    assertThat(show(job.exit("worker-0", 0)))
        .singleElement()
        .matches(read -> read.done().isComplete());
    assertThat(tracked().readsInProgress).isOne();
    runTimers();

    assertThat(tracked().logs).extracting(RunLog::text).containsExactly("the end");
    assertThat(tracked().readsInProgress).isZero();
  }

  @ParameterizedTest
  @CsvSource({"500, 4", "404, 1", "400, 1"})
  void aReadIsGivenUp(int code, int tries) {
    JobScenario job = SampleJob.workers(1, "Never").start();
    show(job);
    answers.addAll(Collections.nCopies(10, ApiResponse.of(code, "")));

    show(job.exit("worker-0", 0));
    runTimers();

    assertThat(requests).hasSize(tries);
    assertThat(tracked().logs).isEmpty();
    assertThat(tracked().readsInProgress).isZero();
  }

  @Test
  void aSecondTryDoesNotTakeTheLogOfTheNextPodOfThatName() {
    JobScenario job = SampleJob.workers(1, "ExitCode").start();
    String first = job.pod("worker-0").uid();
    answers.add(ApiResponse.of(500, ""));
    show(job.withoutPlanning().exit("worker-0", 137));

    job.withPlanning().settle().after("1m").runAll();
    assertThat(job.pod("worker-0").uid()).isNotEqualTo(first);
    cache.remove(first);
    show(job);
    runTimers();

    assertThat(requests).hasSize(1);
    assertThat(tracked().logs).isEmpty();
  }

  @Test
  void aReplicaThatOutlivesItsJobIsReadAgainWhenItEndsByItself() {
    JobScenario job = SampleJob.tfJob().role("PS", 1, "Never").role("Worker", 2, "Never").start();
    show(job);
    show(job.exit("worker-0", 0));
    assertThat(job.state()).isEqualTo(JobState.SUCCEEDED);
    record(tracked());

    log = "the last score";
    show(job.exit("worker-1", 0));
    job.after("1d");
    assertThat(job.stoppedPods()).containsExactly("ps-0");
    show(job.exit("ps-0", 137));

    assertThat(tracked().logs)
        .extracting(RunLog::replica, RunLog::exitCode, RunLog::text)
        .containsExactly(tuple("worker-1", 0, "the last score"));
    assertThat(tracked().isRecorded()).isFalse();
  }

  @Test
  void waitingLogsAreLimitedAndHalfOfTheRoomIsForFailures() {
    log = "x".repeat(1 << 20);
    JobScenario succeeded = SampleJob.workers(1, "Never").start().exit("worker-0", 0);
    JobScenario failed = SampleJob.workers(1, "Never").start().exit("worker-0", 1);

    AttemptLogCapture logs = new AttemptLogCapture(reader, tracked -> {});

    List<TrackedJob> successes = capture(logs, succeeded, 40);
    assertThat(successes).filteredOn(each -> !each.logs.isEmpty()).hasSize(32);
    assertThat(capture(logs, failed, 40)).filteredOn(each -> !each.logs.isEmpty()).hasSize(32);
    assertThat(logs.dropped()).isEqualTo(16);

    logs.release(successes.get(0), successes.get(0).logs);
    assertThat(capture(logs, failed, 2)).filteredOn(each -> !each.logs.isEmpty()).hasSize(1);
  }

  @Test
  void beyondTheLimitTheOldestDeletedJobIsGivenUpAndLeavesAGap() {
    Job sample = SampleJob.workers(1, "Never").read();
    IntStream.range(0, JobTracker.MAX_DELETED)
        .forEach(number -> createAndDelete(sample, "uid-" + number));
    assertThat(tracker.droppedJobs()).isZero();

    now = now.plusSeconds(600);
    createAndDelete(sample, "newest");

    assertThat(tracker.all()).hasSize(JobTracker.MAX_DELETED);
    assertThat(Stream.of("uid-0", "uid-1", "newest").map(tracker::knows))
        .containsExactly(false, true, true);
    assertThat(tracker.droppedJobs()).isOne();
    assertThat(tracker.watching()).contains(new Period(now, now));
    assertThat(tracker.lastGivenUp()).isEqualTo(now);
  }

  @Test
  void duringAnOutageTheWaitOfTheGcIncludesTheTimeBeforeARestart() {
    JobScenario job = SampleJob.workers(1, "Never").start().exit("worker-0", 0);
    show(job);
    Instant due = now.minus(GC_WAIT).plusSeconds(90);
    health.failed(new HistoryUnavailableException("down"), now);

    now = now.plusSeconds(89);
    assertThat(tracker.allowsDeletion(job.job().id(), due)).isFalse();
    now = now.plusSeconds(1);
    assertThat(tracker.allowsDeletion(job.job().id(), due)).isTrue();
  }

  @Test
  void aJobThatExpiredLongAgoWaitsForADatabaseThatWorksOrHasJustFailed() {
    JobScenario job = SampleJob.workers(1, "Never").start().exit("worker-0", 0);
    show(job);
    Instant due = now.minus(Duration.ofDays(7));

    health.failed(new HistoryUnavailableException("starting"), now);
    assertThat(tracker.allowsDeletion(job.job().id(), due)).isFalse();
    health.wrote();
    now = now.plus(GC_WAIT).minusSeconds(1);
    assertThat(tracker.allowsDeletion(job.job().id(), due)).isFalse();
    now = now.plusSeconds(1);
    assertThat(tracker.allowsDeletion(job.job().id(), due)).isTrue();
  }

  /** Puts a job and its pods into the cache, and does what a pass over them would. */
  private List<JobHistory.LogRead> show(JobScenario scenario) {
    Job job = scenario.job().withStatus(scenario.status(), ++version);
    cache.put(job);
    scenario
        .pods()
        .forEach(
            pod -> cache.remember(new DecodedChild(job.id().key(), scenario.pod(pod), ++version)));
    return tracker.captureLogs(job, job.status(), cache.children(job.id().key()));
  }

  private static List<TrackedJob> capture(AttemptLogCapture logs, JobScenario job, int copies) {
    List<TrackedJob> jobs = Stream.generate(() -> new TrackedJob(job.job())).limit(copies).toList();
    jobs.forEach(each -> logs.capture(each, job.status(), List.of(job.pod("worker-0"))));
    return jobs;
  }

  private void record(TrackedJob tracked) {
    tracker.logs().release(tracked, tracked.logs);
    tracked.written(tracked.changes(), true, now);
  }

  private void createAndDelete(Job sample, String uid) {
    JobId id = new JobId(sample.id().kind(), "ml", "j", uid);
    cache.put(new Job(id, ++version, 1, now, false, sample.spec(), sample.status()));
    cache.remove(uid);
  }

  private TrackedJob tracked() {
    return tracker.all().iterator().next();
  }

  private void runTimers() {
    while (!timers.isEmpty()) {
      timers.remove().run();
    }
  }

  private Future<ApiResponse> answer(
      String namespace, String pod, String container, boolean previous) {
    requests.add(pod);
    return Future.succeededFuture(answers.isEmpty() ? ApiResponse.of(200, log) : answers.remove());
  }

  private final class TestClock extends Clock {
    @Override
    public Instant instant() {
      return now;
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new UnsupportedOperationException();
    }
  }
}
