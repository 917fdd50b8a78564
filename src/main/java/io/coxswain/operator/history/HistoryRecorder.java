package io.coxswain.operator.history;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.coxswain.history.History;
import io.coxswain.history.JobRenderer;
import io.coxswain.history.logs.RunLog;
import io.coxswain.history.logs.RunLogReader;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.store.JobSnapshot;
import io.coxswain.history.timeline.Timeline;
import io.coxswain.history.timeline.Usage;
import io.coxswain.kube.Timers;
import io.coxswain.model.Job;
import io.coxswain.model.observed.ChildResource;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/**
 * Writes the tracked jobs to the database, one at a time and in the background. A job's owner
 * writes it. Any replica writes a deleted job that its owner has not, since nobody can take that
 * one over. The operator's event loop owns it.
 */
public final class HistoryRecorder {
  private static final Duration TICK = Duration.ofSeconds(1);

  /** A job's end brings several changes at once, and its logs just after. */
  private static final Duration BATCH_DELAY = Duration.ofMillis(50);

  private static final Duration WAIT_FOR_OWNER = Duration.ofSeconds(5);
  private static final Duration FLUSH_TIMEOUT = Duration.ofSeconds(5);

  /** How long a replica remembers the pods of jobs that others own. */
  private static final Duration STANDBY_MEMORY = Duration.ofHours(1);

  private static final int BATCH = 50;

  /** The state of the recorder, for the metrics. */
  public record Status(boolean up, Duration lag, long bytes, long droppedJobs, long droppedLogs) {}

  private final History history;
  private final ClusterView cluster;
  private final Timers timers;
  private final JobRenderer renderer;
  private final JobTracker tracker;
  private final DatabaseHealth health;
  private final HistoryMaintenance maintenance;
  private final Set<TrackedJob> queue = new LinkedHashSet<>();

  /** The jobs that this replica owned when it began to stop. */
  private final Set<TrackedJob> flushing = new HashSet<>();

  private final Promise<Void> flushed = Promise.promise();
  private BiConsumer<Job, Usage> onUsage = (job, usage) -> {};
  private Duration lag = Duration.ZERO;
  private Instant nextCleanUp = Instant.EPOCH;
  private boolean writing;
  private boolean stopping;

  public HistoryRecorder(
      History history,
      ClusterView cluster,
      Timers timers,
      RunLogReader logs,
      JobRenderer renderer) {
    this.history = history;
    this.cluster = cluster;
    this.timers = timers;
    this.renderer = renderer;
    this.health = new DatabaseHealth(history.options().url());
    this.tracker =
        new JobTracker(
            cluster,
            new RetryingLogReader(logs, cluster, timers),
            new DeletionDelay(history.options().gcWait(), health),
            this::writeSoon);
    this.maintenance = new HistoryMaintenance(history, cluster, tracker, health);
  }

  public History history() {
    return history;
  }

  public JobHistory tracker() {
    return tracker;
  }

  public Status status() {
    return new Status(
        health.isUp(), lag, maintenance.bytes(), tracker.droppedJobs(), tracker.logs().dropped());
  }

  /** Sets the one listener to usage. Over all replicas, it is told of each second at most once. */
  public void onUsage(BiConsumer<Job, Usage> listener) {
    onUsage = listener;
  }

  /** Call it once the cache is full. */
  public void start() {
    tick();
  }

  /** Writes what this replica's jobs have left, for a few seconds at most. It never fails. */
  public Future<Void> flush() {
    stopping = true;
    if (history.options().temporaryCluster()) {
      tracker.clusterEnds();
    }
    for (TrackedJob tracked : tracker.all()) {
      if (isMine(tracked) && !tracked.isRecorded()) {
        tracked.markChanged();
        flushing.add(tracked);
      }
    }
    queue.addAll(flushing);
    timers.after(FLUSH_TIMEOUT, flushed::tryComplete);
    writeQueued();
    return flushed.future();
  }

  private void tick() {
    if (flushed.future().isComplete()) {
      return;
    }
    timers.after(TICK, this::tick);
    tracker.checkConnection();
    Instant now = cluster.now();
    Instant oldest = now;
    for (TrackedJob tracked : tracker.all()) {
      if (tracked.needsWrite(now) && isMine(tracked)) {
        queue.add(tracked);
        oldest = Collections.min(List.of(oldest, tracked.waitingSince(now)));
      }
    }
    lag = Duration.between(oldest, now);
    if (now.isAfter(nextCleanUp)) {
      nextCleanUp = now.plusSeconds(60);
      tracker.all().stream()
          .filter(tracked -> !isMine(tracked))
          .forEach(tracked -> tracked.forgetBefore(now.minus(STANDBY_MEMORY)));
    }
    maintenance.run(lag);
    writeQueued();
  }

  private boolean isMine(TrackedJob tracked) {
    Instant deleted = tracked.deleted;
    return flushing.contains(tracked)
        || cluster.owns().test(tracked.job.id().key())
        || (deleted != null && cluster.now().isAfter(deleted.plus(WAIT_FOR_OWNER)));
  }

  private void writeSoon(TrackedJob tracked) {
    if (isMine(tracked) && queue.add(tracked)) {
      timers.after(BATCH_DELAY, this::writeQueued);
    }
  }

  private void writeQueued() {
    if (writing) {
      return;
    }
    if (stopping
        && (health.hasFailed()
            || flushing.stream()
                .noneMatch(each -> each.readsInProgress > 0 || each.needsWrite(cluster.now())))) {
      flushed.tryComplete();
    }
    List<TrackedJob> batch =
        health.mayTry(cluster.now()) && !flushed.future().isComplete() ? nextBatch() : List.of();
    if (batch.isEmpty()) {
      return;
    }
    writing = true;
    Future<?> written = skipThoseRecorded(batch);
    for (TrackedJob tracked : batch) {
      written = written.compose(unused -> write(tracked));
    }
    written.onComplete(
        result -> {
          writing = false;
          if (result.failed()) {
            health.failed(result.cause(), cluster.now());
          }
          timers.after(Duration.ZERO, this::writeQueued);
        });
  }

  /** A job that is left out, or whose batch fails, is queued again by the next tick. */
  private List<TrackedJob> nextBatch() {
    List<TrackedJob> batch = new ArrayList<>();
    for (Iterator<TrackedJob> queued = queue.iterator();
        queued.hasNext() && batch.size() < BATCH; ) {
      TrackedJob tracked = queued.next();
      queued.remove();
      if (tracker.knows(tracked.job.id().uid())
          && isMine(tracked)
          && !cluster.now().isBefore(tracked.backoff.retryAt())) {
        batch.add(tracked);
      }
    }
    return batch;
  }

  /** After a start or a takeover, most finished jobs have been recorded by another process. */
  private Future<?> skipThoseRecorded(List<TrackedJob> batch) {
    Map<String, TrackedJob> ended =
        batch.stream()
            .filter(TrackedJob::hasEnded)
            .collect(Collectors.toMap(each -> each.job.id().uid(), each -> each));
    List<String> uids = List.copyOf(ended.keySet());
    return history
        .write(store -> store.completeAmong(uids))
        .andThen(
            found ->
                requireNonNullElse(found.result(), List.<HistoryStore.Complete>of())
                    .forEach(
                        record -> skipIfCurrent(requireNonNull(ended.get(record.uid())), record)));
  }

  private void skipIfCurrent(TrackedJob tracked, HistoryStore.Complete record) {
    if (record.version() < tracked.job.version()
        || tracked.readsInProgress > 0
        || !tracked.logs.isEmpty()) {
      tracked.lastLogsRequested = true;
    } else if (record.deleted() == (tracked.deleted != null)) {
      finishWrite(tracked, tracked.changes(), true);
    } else {
      tracked.markComplete();
    }
  }

  private Future<?> write(TrackedJob tracked) {
    tracker.checkConnection();
    Instant now = cluster.now();
    boolean lacksLogs = tracked.hasEnded() && !tracked.lastLogsRequested;
    // While the watches are down, an ended job's pods are not known.
    if (!tracked.needsWrite(now)
        || (lacksLogs && (tracker.logs().isBusy() || tracker.watching().isEmpty()))) {
      return Future.succeededFuture();
    }
    if (lacksLogs) {
      tracker.captureLastLogs(tracked);
    }
    Job job = tracked.job;
    List<ChildResource> children = tracker.observePods(tracked, now);
    Timeline timeline = tracked.timeline().build(now);
    Instant certainUntil = tracked.timeline().certainUntil(job, now);
    List<RunLog> logs = List.copyOf(tracked.logs);
    boolean complete = tracked.hasEnded() && tracked.readsInProgress == 0;
    String manifest = tracked.manifest;
    Instant deleted = tracked.deleted;
    long changes = tracked.changes();
    return history
        .write(
            store ->
                store.write(
                    new JobSnapshot(
                        job,
                        renderer.summary(job),
                        renderer.detail(job, children),
                        manifest,
                        timeline,
                        logs,
                        complete,
                        now,
                        certainUntil,
                        deleted)))
        .andThen(
            result -> {
              if (result.failed()) {
                tracked.backoff.failed(cluster.now());
                return;
              }
              health.wrote();
              tracked.timelineIfAny().ifPresent(builder -> builder.forget(timeline, now));
              tracker.logs().release(tracked, logs);
              finishWrite(tracked, changes, complete);
              onUsage.accept(job, result.result());
            });
  }

  private void finishWrite(TrackedJob tracked, long changes, boolean complete) {
    tracked.written(changes, complete, cluster.now());
    if (tracked.deleted != null && tracked.isRecorded()) {
      tracker.forget(tracked);
    }
  }
}
