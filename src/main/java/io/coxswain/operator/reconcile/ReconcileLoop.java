package io.coxswain.operator.reconcile;

import io.coxswain.kube.Backoff;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.kube.Timers;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.Scheduler;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the passes over one job, one at a time. An event only wakes the loop, and each pass reads
 * the cache afresh. So events that arrive together cause one pass, and all that arrive during a
 * pass cause one more. The operator's event loop owns it.
 */
public final class ReconcileLoop {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcileLoop.class);

  /**
   * The cost of a pass grows with the job, so a large job pauses between passes to leave the event
   * loop to others. A job of 1,000 replicas pauses for 0.1 s.
   */
  private static final int REPLICAS_PER_MILLISECOND_OF_PAUSE = 10;

  private final ThreadOwner owner = new ThreadOwner();
  private final OperatorContext operator;
  private final Scheduler scheduler;
  private final JobId id;
  private final JobReconciler reconciler;
  private final Predicate<Job> needsReconciler;
  private final BooleanSupplier podWatchIsCurrent;
  private final ReconcileListener listener;
  private final Backoff failures = new Backoff();
  private final Promise<Void> stopped = Promise.promise();
  private Scheduler.Timer requeue = Scheduler.Timer.NONE;

  /** Whether a pass, or the pause after it, is in progress. */
  private boolean running;

  /** Whether a pass has been asked for that has not begun yet. */
  private boolean dirty;

  private long dirtySinceNanos;

  /**
   * Creates a loop that is idle until it is woken.
   *
   * @param newReconciler is given the task that wakes this loop
   */
  ReconcileLoop(
      OperatorContext operator,
      Scheduler scheduler,
      JobId id,
      Function<Runnable, JobReconciler> newReconciler,
      Predicate<Job> needsReconciler,
      BooleanSupplier podWatchIsCurrent,
      ReconcileListener listener) {
    this.operator = operator;
    this.scheduler = scheduler;
    this.id = id;
    this.reconciler = newReconciler.apply(this::wake);
    this.needsReconciler = needsReconciler;
    this.podWatchIsCurrent = podWatchIsCurrent;
    this.listener = listener;
  }

  /** Asks for a pass, which begins in a later task of the event loop. */
  public void wake() {
    assert owner.isCurrent();
    if (dirty || stopped.future().isComplete()) {
      return;
    }
    markDirty();
    if (!running) {
      scheduler.execute(this::runPass);
    }
  }

  /** Completes when the job is deleted, has no work left, or belongs to another replica. */
  public Future<Void> stopped() {
    return stopped.future();
  }

  private void markDirty() {
    dirty = true;
    dirtySinceNanos = System.nanoTime();
  }

  private void runPass() {
    assert owner.isCurrent();
    dirty = false;
    requeue.cancel();
    Job job = operator.cache().job(id.uid()).filter(needsReconciler).orElse(null);
    if (job == null) {
      stopped.complete();
      return;
    }
    if (!podWatchIsCurrent.getAsBoolean()) {
      // A timeout would be judged on outdated pods. Every job is resynced when the watch recovers.
      return;
    }
    running = true;
    long began = System.nanoTime();
    long waited = began - dirtySinceNanos;
    Future.succeededFuture(job)
        .compose(reconciler::reconcile)
        .andThen(pass -> listener.passed(waited, System.nanoTime() - began, pass.failed()))
        .onSuccess(unused -> failures.reset())
        .otherwise(this::retryLater)
        .onSuccess(requeueAt -> scheduler.execute(() -> pause(job, requeueAt)));
  }

  /** An exception in one pass must stop neither this job nor any other. */
  private Optional<Instant> retryLater(Throwable failure) {
    if (failures.failed(operator.now())) {
      LOG.error("A pass over {} failed; trying again", id, failure);
    }
    return Optional.of(failures.retryAt());
  }

  private void pause(Job job, Optional<Instant> requeueAt) {
    int millis = job.workload().size() / REPLICAS_PER_MILLISECOND_OF_PAUSE;
    if (millis == 0 || isDue(requeueAt)) {
      endPass(requeueAt);
    } else {
      scheduler.schedule(millis, () -> endPass(requeueAt));
    }
  }

  private void endPass(Optional<Instant> requeueAt) {
    running = false;
    if (!dirty && isDue(requeueAt)) {
      markDirty();
    }
    if (dirty) {
      runPass();
    } else if (requeueAt.isPresent()) {
      Duration delay = Duration.between(operator.now(), requeueAt.get());
      requeue = scheduler.schedule(Timers.millis(delay), this::wake);
    }
  }

  private boolean isDue(Optional<Instant> time) {
    return time.isPresent() && !time.get().isAfter(operator.now());
  }
}
