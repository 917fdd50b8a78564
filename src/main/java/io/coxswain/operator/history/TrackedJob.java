package io.coxswain.operator.history;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.history.logs.RunLog;
import io.coxswain.history.timeline.TimelineBuilder;
import io.coxswain.kube.Backoff;
import io.coxswain.model.Job;
import io.coxswain.model.observed.LogRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What this replica knows of one job and has yet to write. The operator's event loop owns it. */
final class TrackedJob {
  /** A job that holds nodes is written this often, so that its usage stays current. */
  private static final Duration REFRESH_INTERVAL = Duration.ofMinutes(1);

  /** Spaces out the tries of a record that the database refuses, so that it holds up no other. */
  final Backoff backoff = new Backoff();

  /** The logs that have been read and not yet written. */
  final List<RunLog> logs = new ArrayList<>();

  /** The attempt of each log that has been asked for. */
  final Map<LogRequest, Integer> requestedLogs = new HashMap<>();

  /** The UIDs of the pods whose programs had not ended when the job succeeded. */
  final Set<String> outlivingPods = new HashSet<>();

  Job job;
  String manifest = "";
  @Nullable Instant deleted;

  /** When this replica's GC first found the job due. */
  @Nullable Instant foundDue;

  int readsInProgress;
  boolean lastLogsRequested;

  private @Nullable TimelineBuilder timeline;
  private boolean changed;
  private @Nullable Instant waitingSince;
  private long changes;
  private Instant writtenAt = Instant.EPOCH;
  private boolean complete;

  TrackedJob(Job job) {
    this.job = job;
  }

  /** It is made on demand, because most jobs that a replica finds at its start need none. */
  TimelineBuilder timeline() {
    if (timeline == null) {
      timeline = new TimelineBuilder();
    }
    return timeline;
  }

  Optional<TimelineBuilder> timelineIfAny() {
    return Optional.ofNullable(timeline);
  }

  boolean hasEnded() {
    return deleted != null || job.isFinished();
  }

  /** Whether the job has ended, and its record has its outcome and its logs. */
  boolean isComplete() {
    return complete;
  }

  /** Whether it is complete, and no later change waits to be written. */
  boolean isRecorded() {
    return complete && !changed && readsInProgress == 0;
  }

  void markChanged() {
    changes++;
    changed = true;
  }

  /** Counts the changes, so that a write can tell whether another came while it ran. */
  long changes() {
    return changes;
  }

  /** Notes that this replica has to write the job, and returns since when it has had to. */
  Instant waitingSince(Instant now) {
    waitingSince = requireNonNullElse(waitingSince, now);
    return waitingSince;
  }

  boolean needsWrite(Instant now) {
    return changed
        || (!hasEnded() && now.isAfter(writtenAt.plus(REFRESH_INTERVAL)) && holdsNodes());
  }

  private boolean holdsNodes() {
    return timeline != null && timeline.holdsNodes();
  }

  void written(long changesCovered, boolean isComplete, Instant now) {
    backoff.reset();
    writtenAt = now;
    waitingSince = null;
    changed = changes != changesCovered;
    if (isComplete) {
      markComplete();
    }
  }

  void markComplete() {
    complete = true;
    lastLogsRequested = true;
    requestedLogs.clear();
    timeline = null;
  }

  /** A restore of etcd can bring back a job that had finished. */
  void markUnfinished() {
    complete = false;
    lastLogsRequested = false;
  }

  /** Frees what the job's owner has had long enough to record. */
  void forgetBefore(Instant time) {
    waitingSince = null;
    if (job.status().finishedAt().filter(time::isAfter).isPresent()) {
      timeline = null;
    } else if (timeline != null) {
      timeline.forgetPodsBefore(time);
    }
  }
}
