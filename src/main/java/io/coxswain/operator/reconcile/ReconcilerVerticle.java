package io.coxswain.operator.reconcile;

import io.coxswain.kube.Backoff;
import io.coxswain.kube.Timers;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.logs.FailureLogClient;
import io.coxswain.operator.logs.LogActivityReader;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks after one job, one pass at a time. A message only wakes it: each pass reads the cache anew,
 * so messages that come during a pass add up to one more.
 */
final class ReconcilerVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(ReconcilerVerticle.class);

  /** A pass costs in proportion to the job, so a wide one rests between passes: 0.1 s at 1,000. */
  private static final int REPLICAS_PER_MILLISECOND = 10;

  private final OperatorContext operator;
  private final JobId id;
  private final JobReconciler reconciler;
  private final Predicate<Job> isOurs;
  private final BooleanSupplier seesPods;
  private final Runnable onRetired;
  private final ReconcileListener listener;
  private final Backoff faults = new Backoff();
  private boolean running;
  private boolean dirty;
  private long dirtySince;
  private boolean retired;
  private long timer = -1;

  ReconcilerVerticle(
      OperatorContext operator,
      LogActivityReader logs,
      FailureLogClient failureLogs,
      JobId id,
      Predicate<Job> isOurs,
      BooleanSupplier seesPods,
      Runnable onRetired,
      ReconcileListener listener) {
    this.operator = operator;
    this.id = id;
    this.reconciler =
        new JobReconciler(
            operator, logs, failureLogs, id, () -> context.runOnContext(unused -> wake()));
    this.isOurs = isOurs;
    this.seesPods = seesPods;
    this.onRetired = onRetired;
    this.listener = listener;
  }

  static String addressOf(String uid) {
    return "coxswain.internal.job." + uid;
  }

  @Override
  public Future<?> start() {
    vertx.eventBus().<Long>localConsumer(addressOf(id.uid()), message -> wake(message.body()));
    // Messages sent before now are lost.
    long deployedAt = System.nanoTime();
    context.runOnContext(unused -> wake(deployedAt));
    return Future.succeededFuture();
  }

  private void wake() {
    wake(System.nanoTime());
  }

  /** A message holds the {@link System#nanoTime} at which it was sent. */
  private void wake(long calledAt) {
    dirtySince = dirty ? dirtySince : calledAt;
    dirty = running;
    if (running || retired) {
      return;
    }
    vertx.cancelTimer(timer);
    Job job = operator.cache().job(id.uid()).filter(isOurs).orElse(null);
    if (job == null) {
      retire();
      return;
    }
    if (!seesPods.getAsBoolean()) {
      return; // a timeout would judge pods as they were; the watch wakes us when it is back
    }
    running = true;
    long began = System.nanoTime();
    long waited = began - dirtySince;
    Future.succeededFuture(job)
        .compose(reconciler::pass)
        .andThen(pass -> listener.passed(waited, System.nanoTime() - began, pass.failed()))
        .onSuccess(unused -> faults.reset())
        .otherwise(this::recover)
        .onSuccess(next -> context.runOnContext(unused -> rest(job, next)));
  }

  /** A fault in one job's pass must stop neither that job nor any other. */
  private Optional<Instant> recover(Throwable fault) {
    if (faults.failed(operator.now())) {
      LOG.error("A pass over {} failed; trying again", id, fault);
    }
    return Optional.of(faults.retryAt());
  }

  private void rest(Job job, Optional<Instant> next) {
    int millis = job.workload().size() / REPLICAS_PER_MILLISECOND;
    if (millis == 0 || isDue(next)) {
      goOn(next);
    } else {
      vertx.setTimer(millis, unused -> goOn(next));
    }
  }

  private void goOn(Optional<Instant> next) {
    running = false;
    if (dirty || isDue(next)) {
      wake();
    } else {
      next.ifPresent(
          time ->
              timer =
                  vertx.setTimer(
                      Timers.millis(Duration.between(operator.now(), time)), unused -> wake()));
    }
  }

  private boolean isDue(Optional<Instant> time) {
    return time.isPresent() && !time.get().isAfter(operator.now());
  }

  private void retire() {
    retired = true;
    onRetired.run();
    vertx.undeploy(deploymentID());
  }
}
