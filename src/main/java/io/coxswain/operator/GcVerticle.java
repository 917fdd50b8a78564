package io.coxswain.operator;

import io.coxswain.job.Job;
import io.coxswain.job.JobId;
import io.coxswain.job.JobKey;
import io.coxswain.job.Notice;
import io.coxswain.job.Retention;
import io.coxswain.kube.Backoff;
import io.coxswain.kube.Request;
import io.coxswain.kube.Resources;
import io.coxswain.kube.Timers;
import io.coxswain.kube.WriteWindow;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes finished jobs when they are due. It has one timer, however many jobs there are. */
final class GcVerticle extends VerticleBase {
  private static final Logger LOG = LoggerFactory.getLogger(GcVerticle.class);

  /** Jobs that finish or expire together are swept together. */
  private static final Duration GATHER = Duration.ofMillis(100);

  /** How often to look at jobs that are overdue: another replica's, or ones that were refused. */
  private static final Duration RECHECK = Duration.ofSeconds(1);

  private final Engine engine;
  private final Expiries expiries;
  private final Predicate<JobKey> owned;
  private final Consumer<Job> onDeleted;
  private final Map<String, Backoff> attempts = new HashMap<>();
  private final Set<String> deleting = new HashSet<>();
  private @Nullable Instant sweepAt;
  private long timer = -1;

  GcVerticle(Engine engine, Retention retention, Predicate<JobKey> owned, Consumer<Job> onDeleted) {
    this.engine = engine;
    this.expiries = new Expiries(retention);
    this.owned = owned;
    this.onDeleted = onDeleted;
  }

  @Override
  public Future<?> start() {
    JobChange.subscribe(vertx, this::note);
    return Future.succeededFuture();
  }

  private void note(JobChange change) {
    if (change.before() != null) {
      expiries.remove(change.before());
    }
    if (change.after() != null && expiries.add(change.after())) {
      sweepBy(engine.now().plus(GATHER));
    }
  }

  private void sweepBy(Instant time) {
    if (sweepAt == null || time.isBefore(sweepAt)) {
      sweepAt = time;
      vertx.cancelTimer(timer);
      timer =
          vertx.setTimer(Timers.millis(Duration.between(engine.now(), time)), unused -> sweep());
    }
  }

  private void sweep() {
    sweepAt = null;
    Instant now = engine.now();
    Set<String> due = expiries.due(now);
    attempts.keySet().retainAll(due);
    deleting.retainAll(due);
    for (String uid : due) {
      Backoff backoff = attempts.computeIfAbsent(uid, unused -> new Backoff());
      // The cache can be ahead of the schedule, so the version that is deleted is checked itself.
      Job job =
          engine
              .cache()
              .job(uid)
              .filter(current -> expiries.holds(current) && owned.test(current.id().key()))
              .orElse(null);
      if (job != null && !now.isBefore(backoff.retryAt()) && deleting.add(uid)) {
        delete(job, backoff);
      }
    }
    expiries.nextAfter(now).ifPresent(this::sweepBy);
    if (!due.isEmpty()) {
      sweepBy(now.plus(RECHECK));
    }
  }

  /** The version makes sure that nobody has lengthened the job's TTL meanwhile. */
  private void delete(Job job, Backoff backoff) {
    JobId id = job.id();
    Request request =
        Request.delete(
            Resources.object(id),
            id.uid(),
            options ->
                options
                    .withObjectProperty("preconditions")
                    .put("resourceVersion", Long.toString(job.version())));
    engine
        .window()
        .send(id.key(), WriteWindow.Stage.UNDER_WAY, request)
        .onSuccess(
            reply -> {
              if (reply.ok()) {
                LOG.info(
                    "Deleted {}, which finished at {}",
                    id,
                    job.status().finishedAt().orElseThrow());
                engine.tell(
                    id,
                    Notice.normal(
                        "SuccessfulDeleteJob",
                        "Deleted the job, which had been kept for as long as it should be"));
                onDeleted.accept(job);
                return;
              }
              deleting.remove(id.uid());
              if (reply.wasSent()
                  && backoff.failed(engine.now())
                  && !reply.conflict()
                  && !reply.notFound()) {
                LOG.warn("Cannot delete {}; trying again: {}", id, reply.words());
                engine.tell(
                    id,
                    Notice.warning(
                        "FailedDeleteJob", "Cannot delete the finished job yet: " + reply.words()));
              }
            });
  }
}
