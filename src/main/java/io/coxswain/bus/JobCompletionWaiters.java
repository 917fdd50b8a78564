package io.coxswain.bus;

import io.coxswain.bus.BusAddress.Failure;
import io.coxswain.cache.JobCache;
import io.coxswain.cache.JobChange;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.text.Words;
import io.coxswain.view.JobView;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.eventbus.ReplyException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Requests that wait for a job to end. It belongs to the cache's event loop. */
final class JobCompletionWaiters implements JobCache.Listener {
  private static final int MOST = 10_000;

  /** A caller that has just created a job can be ahead of our watch. */
  private static final Duration TO_APPEAR = Duration.ofSeconds(2);

  private final Vertx vertx;
  private final JobCache cache;
  private final Map<JobKey, Set<Waiter>> waiting = new HashMap<>();
  private final DeletedJobOutcomes outcomes = new DeletedJobOutcomes(System::nanoTime);
  private int count;

  private static final class Waiter {
    final Promise<JsonNode> ended = Promise.promise();
    String uid;
    boolean seen;

    Waiter(String uid) {
      this.uid = uid;
    }

    void see(Job job, boolean gone) {
      if (!uid.isEmpty() && !uid.equals(job.id().uid())) {
        return;
      }
      uid = job.id().uid();
      seen = true;
      if (job.isFinished()) {
        ended.tryComplete(JobView.summary(job));
      } else if (gone) {
        ended.tryFail(Failure.DELETED.because(job.id() + " was deleted before it ended"));
      }
    }
  }

  JobCompletionWaiters(Vertx vertx, JobCache cache) {
    this.vertx = vertx;
    this.cache = cache;
  }

  static ReplyException noSuchJob(JobKey key) {
    return Failure.NO_SUCH_JOB.because("there is no job " + Words.quote(key));
  }

  /**
   * Completes with the summary of the finished job.
   *
   * @param abandoned completes, on any thread, if the caller has left
   */
  Future<JsonNode> untilEnded(BusRequest.Wait request, Future<Void> abandoned) {
    JobKey key = request.job();
    Waiter waiter = new Waiter(request.uid());
    cache.job(key).ifPresent(job -> waiter.see(job, false));
    // A name alone may mean a new job that has yet to appear, so it is looked up only later.
    if (!request.uid().isEmpty()) {
      outcomes.find(key, request.uid()).ifPresent(waiter.ended::tryComplete);
    }
    if (waiter.ended.future().isComplete()) {
      return waiter.ended.future();
    }
    if (count == MOST) {
      return Future.failedFuture(Failure.UNAVAILABLE.because(MOST + " requests wait already"));
    }
    count++;
    waiting.computeIfAbsent(key, unused -> new HashSet<>()).add(waiter);
    long appearance =
        vertx.setTimer(
            Math.min(TO_APPEAR.toMillis(), request.timeout().toMillis() / 2),
            unused -> {
              if (!waiter.seen) {
                outcomes
                    .find(key, request.uid())
                    .ifPresentOrElse(
                        waiter.ended::tryComplete, () -> waiter.ended.tryFail(noSuchJob(key)));
              }
            });
    long deadline =
        vertx.setTimer(
            request.timeout().toMillis(),
            unused ->
                waiter.ended.tryFail(
                    Failure.TIMED_OUT.because("the job has not ended; ask again")));
    Context loop = vertx.getOrCreateContext();
    abandoned.onSuccess(
        left ->
            loop.runOnContext(
                unused ->
                    waiter.ended.tryFail(Failure.UNAVAILABLE.because("the caller has left"))));
    return waiter
        .ended
        .future()
        .andThen(
            outcome -> {
              vertx.cancelTimer(appearance);
              vertx.cancelTimer(deadline);
              forget(key, waiter);
            });
  }

  /** Sends every caller to another replica. */
  void dismiss() {
    ReplyException stopping = Failure.UNAVAILABLE.because("this replica is stopping; ask again");
    waiting.values().stream()
        .flatMap(Set::stream)
        .toList()
        .forEach(waiter -> waiter.ended.tryFail(stopping));
  }

  @Override
  public void jobChanged(@Nullable Job before, @Nullable Job after) {
    Job job = new JobChange(before, after).job();
    if (after == null) {
      outcomes.jobDeleted(job);
    }
    List.copyOf(waiting.getOrDefault(job.id().key(), Set.of()))
        .forEach(waiter -> waiter.see(job, after == null));
  }

  @Override
  public void childrenChanged(JobKey job) {}

  private void forget(JobKey key, Waiter waiter) {
    count--;
    waiting.computeIfPresent(
        key, (unused, others) -> others.remove(waiter) && others.isEmpty() ? null : others);
  }
}
