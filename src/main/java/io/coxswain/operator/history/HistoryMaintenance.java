package io.coxswain.operator.history;

import io.coxswain.history.History;
import io.coxswain.history.HistoryOptions;
import io.coxswain.history.store.HistoryStore;
import io.coxswain.history.timeline.Period;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Does the history's work that belongs to no one job: reporting that this replica is recording,
 * finding the jobs that were deleted unseen, and pruning. The operator's event loop owns it.
 */
final class HistoryMaintenance {
  private static final Logger LOG = LoggerFactory.getLogger(HistoryMaintenance.class);
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(20);
  private static final Duration PRUNE_INTERVAL = Duration.ofMinutes(5);

  private final History history;
  private final ClusterView cluster;
  private final JobTracker tracker;
  private final DatabaseHealth health;
  private boolean reporting;
  private boolean pruning;
  private Instant nextReport = Instant.EPOCH;
  private Instant nextPrune = Instant.EPOCH;

  /** The deletions that were missed before this time have been looked for. */
  private Instant sweptFor = Instant.EPOCH;

  private long bytes;

  HistoryMaintenance(
      History history, ClusterView cluster, JobTracker tracker, DatabaseHealth health) {
    this.history = history;
    this.cluster = cluster;
    this.tracker = tracker;
    this.health = health;
  }

  /** The size of the records at the last pruning. */
  long bytes() {
    return bytes;
  }

  /**
   * Starts whatever is due.
   *
   * @param lag the age of the oldest change that waits. Until that is written, it may yet be lost
   */
  void run(Duration lag) {
    Instant now = cluster.now();
    Period watching = tracker.watching().orElse(null);
    boolean reportIsDue = now.isAfter(nextReport) && lag.compareTo(REPORT_INTERVAL) < 0;
    if (watching != null && !reporting && reportIsDue && health.mayTry(now)) {
      report(watching);
    }
    // A database that is full refuses records, but may well allow the deletes that make room.
    if (!pruning && (health.isUp() || health.hasFailed()) && now.isAfter(nextPrune)) {
      prune(now);
    }
  }

  private void report(Period watching) {
    reporting = true;
    (history.options().temporaryCluster() ? confirmJobs() : reportPeriod(watching))
        .onComplete(
            result -> {
              reporting = false;
              if (result.failed()) {
                health.failed(result.cause(), cluster.now());
              } else {
                health.wrote();
                nextReport = cluster.now().plus(REPORT_INTERVAL);
              }
            });
  }

  /**
   * A job that this cluster lacks may be in another that runs beside it, and the time between two
   * temporary clusters is no gap. The jobs of one that was killed expire.
   */
  private Future<?> confirmJobs() {
    Instant now = cluster.now();
    List<String> uids =
        tracker.all().stream()
            .filter(tracked -> tracked.deleted == null)
            .map(tracked -> tracked.job.id().uid())
            .toList();
    return history.write(
        store -> {
          store.confirm(uids, now, now.minus(REPORT_INTERVAL.multipliedBy(3)));
          return uids;
        });
  }

  private Future<?> reportPeriod(Period watching) {
    Instant missedUntil = Collections.max(List.of(watching.from(), tracker.lastGivenUp()));
    boolean swept = missedUntil.equals(sweptFor);
    return history
        .write(
            store -> {
              store.covered(watching);
              return swept ? List.<HistoryStore.Undeleted>of() : store.undeleted(missedUntil);
            })
        .compose(this::markMissing)
        .onSuccess(unused -> sweptFor = missedUntil);
  }

  private Future<?> markMissing(List<HistoryStore.Undeleted> recorded) {
    Instant now = cluster.now();
    List<String> missing =
        recorded.stream()
            .filter(
                job ->
                    !tracker.knows(job.uid()) && cluster.covers().test(job.kind(), job.namespace()))
            .map(HistoryStore.Undeleted::uid)
            .toList();
    return history.write(
        store -> {
          missing.forEach(uid -> store.markDeleted(uid, now));
          return missing;
        });
  }

  /** It runs beside the queries, because it can take long and no record should wait for it. */
  private void prune(Instant now) {
    HistoryOptions options = history.options();
    pruning = true;
    nextPrune = now.plus(PRUNE_INTERVAL);
    history
        .read("retention", store -> store.prune(options.maxAge(), options.maxBytes(), now))
        .onComplete(unused -> pruning = false)
        .onSuccess(
            left -> {
              if (left > options.maxBytes() && bytes <= options.maxBytes()) {
                LOG.warn(
                    "The history exceeds history.max-size, because jobs that still exist are never"
                        + " pruned");
              }
              bytes = left;
            });
  }
}
