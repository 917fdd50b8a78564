package io.coxswain.operator.gc;

import io.coxswain.cache.JobChange;
import io.coxswain.kube.Timers;
import io.coxswain.kube.queue.FairRequestQueue.Priority;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides when each finished job is deleted, and leaves the deleting to a {@link JobDeletion}. It
 * has one timer, however many jobs there are. The operator's event loop owns it.
 */
public final class FinishedJobCollector {
  /** A sweep waits this long after a change, so that jobs which finish together share one. */
  private static final Duration BATCH_DELAY = Duration.ofMillis(100);

  /** How often to look again at overdue jobs: another replica's, or those whose delete failed. */
  private static final Duration RECHECK_INTERVAL = Duration.ofSeconds(1);

  /** A sweep of more jobs than this queues with new jobs, where it cannot delay a recovery. */
  private static final int MAX_PRIORITY_DELETES = 64;

  private final OperatorContext operator;
  private final Scheduler scheduler;
  private final ExpirySchedule expiries;
  private final Predicate<JobKey> owned;
  private final Consumer<Job> onDeleted;
  private final Map<String, JobDeletion> deletionsByUid = new HashMap<>();
  private Scheduler.Timer timer = Scheduler.Timer.NONE;
  private @Nullable Instant nextSweep;

  public FinishedJobCollector(
      OperatorContext operator,
      Scheduler scheduler,
      RetentionPolicy retention,
      Predicate<JobKey> owned,
      Consumer<Job> onDeleted) {
    this.operator = operator;
    this.scheduler = scheduler;
    this.expiries = new ExpirySchedule(retention);
    this.owned = owned;
    this.onDeleted = onDeleted;
  }

  public void jobChanged(JobChange change) {
    if (change.before() != null) {
      expiries.remove(change.before());
    }
    if (change.after() != null && expiries.add(change.after())) {
      sweepNoLaterThan(operator.now().plus(BATCH_DELAY));
    }
  }

  private void sweepNoLaterThan(Instant time) {
    if (nextSweep == null || time.isBefore(nextSweep)) {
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
      // The cache can be ahead of the schedule, so its version of the job must be the one that is
      // due.
      operator
          .cache()
          .job(uid)
          .filter(job -> expiries.contains(job) && owned.test(job.id().key()))
          .ifPresent(job -> deletionOf(uid).attempt(job, priority));
    }
    expiries.nextAfter(now).ifPresent(this::sweepNoLaterThan);
    if (!due.isEmpty()) {
      sweepNoLaterThan(now.plus(RECHECK_INTERVAL));
    }
  }

  private JobDeletion deletionOf(String uid) {
    return deletionsByUid.computeIfAbsent(uid, unused -> new JobDeletion(operator, onDeleted));
  }
}
