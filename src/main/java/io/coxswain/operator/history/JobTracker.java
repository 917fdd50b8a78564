package io.coxswain.operator.history;

import io.coxswain.cache.JobChange;
import io.coxswain.cache.ResourceEvent;
import io.coxswain.history.logs.LogSource;
import io.coxswain.history.timeline.Period;
import io.coxswain.history.timeline.SeriesPoint;
import io.coxswain.kube.watch.ResourceHandler;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.ResourceKind;
import io.coxswain.model.observed.ChildResource;
import io.coxswain.model.observed.LogRequest;
import io.coxswain.model.observed.ObservedPod;
import io.coxswain.model.status.JobStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a {@link TrackedJob} for each job in the cache, and for each deleted one until it has been
 * written. Every replica tracks every job, so that what a dead owner had not written is still known
 * to the next. The operator's event loop owns it.
 */
final class JobTracker implements JobHistory {
  private static final Logger LOG = LoggerFactory.getLogger(JobTracker.class);

  /** How many deleted jobs may wait for the database. Beyond that, the oldest is given up. */
  static final int MAX_DELETED = 10_000;

  /** A job that is older when it enters the cache may have had events before. */
  private static final Duration MAX_ARRIVAL_DELAY = Duration.ofSeconds(30);

  private final ClusterView cluster;
  private final DeletionDelay deletions;
  private final Consumer<TrackedJob> writeSoon;
  private final AttemptLogCapture logs;
  private final Map<ResourceKind, ManifestKeeper> manifests = new HashMap<>();
  private final Map<String, TrackedJob> byUid = new HashMap<>();
  private final Set<TrackedJob> deleted = new LinkedHashSet<>();

  /** The period, up to the last check, in which no job has been missed. Null while cut off. */
  private @Nullable Period watching;

  private long droppedJobs;
  private Instant lastGivenUp = Instant.EPOCH;
  private boolean clusterEnded;
  private Instant nextWarning = Instant.EPOCH;

  JobTracker(
      ClusterView cluster,
      RetryingLogReader reader,
      DeletionDelay deletions,
      Consumer<TrackedJob> writeSoon) {
    this.cluster = cluster;
    this.deletions = deletions;
    this.writeSoon = writeSoon;
    this.logs = new AttemptLogCapture(reader, this::logRead);
  }

  Collection<TrackedJob> all() {
    return byUid.values();
  }

  boolean knows(String uid) {
    return byUid.containsKey(uid);
  }

  AttemptLogCapture logs() {
    return logs;
  }

  long droppedJobs() {
    return droppedJobs;
  }

  /** When a deleted job was last forgotten before its deletion was written. */
  Instant lastGivenUp() {
    return lastGivenUp;
  }

  Optional<Period> watching() {
    return Optional.ofNullable(watching);
  }

  /** Notices that the watches have gone down or come back. It uses the cache. */
  void checkConnection() {
    Instant now = cluster.now();
    if (!cluster.connected().getAsBoolean()) {
      stopWatching();
    } else if (watching != null) {
      watching = new Period(watching.from(), now);
    } else {
      watching = new Period(now, now);
      for (TrackedJob tracked : all()) {
        if (!tracked.hasEnded()) {
          tracked.timeline().startWatching(now);
          observePods(tracked, now);
        }
      }
    }
  }

  /** Returns the job's children, having brought its timeline up to date with them. */
  List<ChildResource> observePods(TrackedJob tracked, Instant now) {
    List<ChildResource> children = cluster.cache().children(tracked.job.id().key());
    tracked.timeline().observe(tracked.job);
    if (watching != null) {
      tracked.timeline().observeAll(tracked.job, LogSource.podsOf(tracked.job, children), now);
    }
    return children;
  }

  void captureLastLogs(TrackedJob tracked) {
    logs.capture(tracked, tracked.job.status(), cluster.cache().children(tracked.job.id().key()));
  }

  /** Takes every job for deleted, because its cluster is about to be. */
  void clusterEnds() {
    checkConnection();
    clusterEnded = true;
    List.copyOf(all()).stream()
        .filter(tracked -> tracked.deleted == null)
        .forEach(tracked -> jobDeleted(tracked, cluster.now()));
  }

  void forget(TrackedJob tracked) {
    byUid.remove(tracked.job.id().uid(), tracked);
    deleted.remove(tracked);
    logs.release(tracked, tracked.logs);
  }

  @Override
  public ResourceHandler keepingManifests(ResourceKind kind, ResourceHandler jobs) {
    ManifestKeeper keeper = new ManifestKeeper(kind, jobs);
    manifests.put(kind, keeper);
    return keeper;
  }

  /** A fault here must not reach the cache, which would drop the job. */
  @Override
  public void changed(ResourceEvent event) {
    try {
      if (event instanceof JobChange change) {
        jobChanged(change);
      } else if (event instanceof ResourceEvent.ChildChange change
          && change.child() instanceof ObservedPod pod) {
        podChanged(pod);
      }
    } catch (RuntimeException e) {
      LOG.error("Cannot follow {} for the history", event.jobId(), e);
    }
  }

  @Override
  public List<LogRead> captureLogs(Job job, JobStatus planned, List<ChildResource> children) {
    TrackedJob tracked = byUid.get(job.id().uid());

    // The logs of a job that had finished before this replica saw it may be recorded already.
    return tracked == null || tracked.timelineIfAny().isEmpty()
        ? List.of()
        : logs.capture(tracked, planned, children);
  }

  @Override
  public boolean keepsSteps() {
    return true;
  }

  @Override
  public void stepsRead(JobId job, LogRequest log, List<SeriesPoint> steps) {
    TrackedJob tracked = byUid.get(job.uid());
    if (tracked != null && !tracked.isComplete()) {
      tracked.timeline().observeSteps(log, steps, cluster.now());
      if (!steps.isEmpty()) {
        tracked.markChanged();
      }
    }
  }

  @Override
  public boolean allowsDeletion(JobId job, Instant dueSince) {
    TrackedJob tracked = byUid.get(job.uid());
    return tracked == null || deletions.allows(tracked, dueSince, cluster.now());
  }

  private void jobChanged(JobChange change) {
    Job job = change.job();
    Instant now = cluster.now();
    TrackedJob tracked = byUid.computeIfAbsent(job.id().uid(), unused -> new TrackedJob(job));
    if (change.released()) {
      forget(tracked);
      return;
    }
    tracked.job = job;
    Optional.ofNullable(manifests.get(job.id().kind()))
        .flatMap(keeper -> keeper.manifestOf(job.id().uid()))
        .ifPresent(json -> tracked.manifest = json);
    tracked.markChanged();
    if (change.after() == null || clusterEnded) {
      jobDeleted(tracked, now);
      return;
    }
    tracked.deleted = null;
    deleted.remove(tracked);
    if (!job.isFinished()) {
      if (tracked.isComplete()) {
        tracked.markUnfinished();
      }
      if (isWatching()) {
        boolean isNew =
            change.before() == null
                && Duration.between(job.created(), now).abs().compareTo(MAX_ARRIVAL_DELAY) < 0;
        tracked
            .timeline()
            .startWatching(isNew ? Collections.min(List.of(job.created(), now)) : now);
      }
      tracked.timeline().observe(job);
    } else {
      tracked.timelineIfAny().ifPresent(timeline -> timeline.observe(job));
      writeSoon.accept(tracked);
    }
  }

  private void jobDeleted(TrackedJob tracked, Instant now) {
    tracked.deleted = now;
    tracked.markChanged();
    // A deletion that only a new list shows happened at an unknown time.
    if (isWatching() && !tracked.job.isFinished()) {
      tracked.timeline().deleted(now);
    }
    deleted.add(tracked);
    writeSoon.accept(tracked);
    if (deleted.size() > MAX_DELETED) {
      TrackedJob oldest = deleted.iterator().next();
      forget(oldest);
      lastGivenUp = now;
      if (!oldest.isComplete() && cluster.owns().test(oldest.job.id().key())) {
        droppedJobs++;
        watching = watching == null ? null : new Period(now, now);
        if (now.isAfter(nextWarning)) {
          nextWarning = now.plusSeconds(60);
          LOG.warn(
              "Giving up the record of {}, because {} deleted jobs wait for the history's database",
              oldest.job.id(),
              MAX_DELETED);
        }
      }
    }
  }

  private void podChanged(ObservedPod pod) {
    TrackedJob tracked = byUid.get(pod.owner());
    if (tracked == null) {
      return;
    }
    logs.podChanged(tracked, pod);
    if (tracked.timelineIfAny().isPresent() && isWatching()) {
      tracked.timeline().observe(tracked.job, pod, cluster.now());
      if (!tracked.hasEnded()) {
        tracked.markChanged();
      }
    }
  }

  private void logRead(TrackedJob tracked) {
    if (!tracked.equals(byUid.get(tracked.job.id().uid()))) {
      logs.release(tracked, tracked.logs);
      return;
    }
    tracked.markChanged();
    if (tracked.readsInProgress == 0) {
      writeSoon.accept(tracked);
    }
  }

  private boolean isWatching() {
    if (!cluster.connected().getAsBoolean()) {
      stopWatching();
    }
    return watching != null;
  }

  private void stopWatching() {
    if (watching != null) {
      Instant lastCheck = watching.to();
      all()
          .forEach(
              tracked ->
                  tracked.timelineIfAny().ifPresent(timeline -> timeline.stopWatching(lastCheck)));
      watching = null;
    }
  }
}
