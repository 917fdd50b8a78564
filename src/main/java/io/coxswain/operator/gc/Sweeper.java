package io.coxswain.operator.gc;

import io.coxswain.kube.Timers;
import io.coxswain.kube.queue.FairRequestQueue.Priority;
import io.coxswain.model.FinishedJob;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each finished object is deleted, and leaves the deleting to a {@link Deletion}. It
 * has one timer, however many objects there are. The operator's event loop owns it.
 */
final class Sweeper {
  /** A sweep waits this long after a change, so that jobs which finish together share one. */
  private static final Duration BATCH_DELAY = Duration.ofMillis(100);

  /** How often to look again at overdue jobs: another replica's, or those whose delete failed. */
  private static final Duration RECHECK_INTERVAL = Duration.ofSeconds(1);

  /** A sweep of more jobs than this queues with new jobs, where it cannot delay a recovery. */
  private static final int MAX_PRIORITY_DELETES = 64;

  /** Deletes one object. It lasts for as long as the object stays due. */
  @FunctionalInterface
  interface Deletion {
    /** Every sweep calls this until the object is gone. */
    void attempt(FinishedJob job, Priority priority);
  }

  private final OperatorContext operator;
  private final Scheduler scheduler;
  private final ExpirySchedule expiries;
  private final Function<String, Optional<FinishedJob>> deletable;
  private final Function<FinishedJob, Deletion> newDeletion;
  private final Map<String, Deletion> deletionsByUid = new HashMap<>();
  private Scheduler.Timer timer = Scheduler.Timer.NONE;
  private @Nullable Instant nextSweep;
  private boolean stopped;

  /**
   * Creates a sweeper with an empty schedule.
   *
   * @param deletable finds the latest version of an object by its UID, if this replica may delete
   *     it now
   */
  Sweeper(
      OperatorContext operator,
      Scheduler scheduler,
      RetentionPolicy retention,
      Function<String, Optional<FinishedJob>> deletable,
      Function<FinishedJob, Deletion> newDeletion) {
    this.operator = operator;
    this.scheduler = scheduler;
    this.expiries = new ExpirySchedule(retention);
    this.deletable = deletable;
    this.newDeletion = newDeletion;
  }

  void add(FinishedJob job) {
    if (expiries.add(job)) {
      sweepNoLaterThan(operator.now().plus(BATCH_DELAY));
    }
  }

  void remove(FinishedJob job) {
    expiries.remove(job);
  }

  void stop() {
    stopped = true;
    timer.cancel();
  }

  private void sweepNoLaterThan(Instant time) {
    if (!stopped && (nextSweep == null || time.isBefore(nextSweep))) {
      nextSweep = time;
      timer.cancel();
      timer =
          scheduler.schedule(Timers.millis(Duration.between(operator.now(), time)), this::sweep);
    }
  }

  private void sweep() {
    nextSweep = null;
    Instant now = operator.now();
    Set<String> due = expiries.due(now);
    deletionsByUid.keySet().retainAll(due);
    Priority priority = due.size() > MAX_PRIORITY_DELETES ? Priority.BULK : Priority.URGENT;
    for (String uid : due) {
      // The cache can be ahead of the schedule, so its version must be the one that is due.
      deletable
          .apply(uid)
          .filter(expiries::contains)
          .ifPresent(job -> deletionOf(job).attempt(job, priority));
    }
    expiries.nextAfter(now).ifPresent(this::sweepNoLaterThan);
    if (!due.isEmpty()) {
      sweepNoLaterThan(now.plus(RECHECK_INTERVAL));
    }
  }

  private Deletion deletionOf(FinishedJob job) {
    return deletionsByUid.computeIfAbsent(job.id().uid(), unused -> newDeletion.apply(job));
  }
}
