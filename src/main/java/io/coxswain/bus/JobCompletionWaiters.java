package io.coxswain.bus;

import io.coxswain.bus.BusAddress.Failure;
import io.coxswain.cache.JobCache;
import io.coxswain.cache.JobChange;
import io.coxswain.kube.ThreadOwner;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.text.MessageText;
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
import tools.jackson.databind.JsonNode;

/** Holds the bus's wait requests until their jobs finish. The operator's event loop owns it. */
final class JobCompletionWaiters {
  static final int DEFAULT_MAX_WAITERS = 10_000;

  /**
   * How long an unknown job may take to appear. A caller that has just created a job can ask about
   * it before the watch has delivered it.
   */
  private static final Duration APPEARANCE_TIMEOUT = Duration.ofSeconds(2);

  private final ThreadOwner owner = new ThreadOwner();
  private final Vertx vertx;
  private final JobCache cache;
  private final int maxWaiters;
  private final Map<JobKey, Set<Waiter>> waiting = new HashMap<>();
  private final DeletedJobOutcomes deletedJobs = new DeletedJobOutcomes(System::nanoTime);
  private int count;

  private static final class Waiter {
    final Promise<JsonNode> result = Promise.promise();
    String uid;
    boolean seen;

    Waiter(String uid) {
      this.uid = uid;
    }

    void observe(Job job, boolean deleted) {
      if (!uid.isEmpty() && !uid.equals(job.id().uid())) {
        return;
      }
      uid = job.id().uid();
      seen = true;
      if (job.isFinished()) {
        result.tryComplete(JobView.summary(job));
      } else if (deleted) {
        result.tryFail(Failure.DELETED.because(job.id() + " was deleted before it ended"));
      }
    }
  }

  JobCompletionWaiters(Vertx vertx, JobCache cache, int maxWaiters) {
    this.vertx = vertx;
    this.cache = cache;
    this.maxWaiters = maxWaiters;
  }

  static ReplyException noSuchJob(JobKey key) {
    return Failure.NO_SUCH_JOB.because("there is no job " + MessageText.quote(key));
  }

  /**
   * Completes with the job's summary once it has succeeded or failed.
   *
   * @param abandoned completes, on any thread, if the caller disconnects
   */
  Future<JsonNode> awaitFinished(BusRequest.WaitForJob request, Future<Void> abandoned) {
    assert owner.isCurrent();
    JobKey key = request.job();
    Waiter waiter = new Waiter(request.uid());
    cache.job(key).ifPresent(job -> waiter.observe(job, false));
    // Without a UID, the caller may mean a new job that is not in the cache yet. So deleted jobs of
    // that name are considered only after the appearance timeout.
    if (!request.uid().isEmpty()) {
      deletedJobs.find(key, request.uid()).ifPresent(waiter.result::tryComplete);
    }
    if (waiter.result.future().isComplete()) {
      return waiter.result.future();
    }
    if (count == maxWaiters) {
      return Future.failedFuture(
          Failure.UNAVAILABLE.because(maxWaiters + " requests wait already"));
    }
    count++;
    waiting.computeIfAbsent(key, unused -> new HashSet<>()).add(waiter);
    long appearanceTimer =
        vertx.setTimer(
            Math.min(APPEARANCE_TIMEOUT.toMillis(), request.timeout().toMillis() / 2),
            unused -> answerIfNotSeen(request, waiter));
    long deadlineTimer =
        vertx.setTimer(
            request.timeout().toMillis(),
            unused ->
                waiter.result.tryFail(
                    Failure.TIMED_OUT.because("the job has not ended; ask again")));
    Context loop = vertx.getOrCreateContext();
    abandoned.onSuccess(
        disconnected ->
            loop.runOnContext(
                unused ->
                    waiter.result.tryFail(Failure.UNAVAILABLE.because("the caller has left"))));
    return waiter
        .result
        .future()
        .andThen(
            outcome -> {
              vertx.cancelTimer(appearanceTimer);
              vertx.cancelTimer(deadlineTimer);
              remove(key, waiter);
            });
  }

  /** Fails every waiting request with a code that tells the caller to retry on another replica. */
  void failAll() {
    assert owner.isCurrent();
    ReplyException stopping = Failure.UNAVAILABLE.because("this replica is stopping; ask again");
    waiting.values().stream()
        .flatMap(Set::stream)
        .toList()
        .forEach(waiter -> waiter.result.tryFail(stopping));
  }

  void jobChanged(JobChange change) {
    assert owner.isCurrent();
    Job job = change.job();
    if (change.released()) {
      ReplyException unserved =
          Failure.NO_SUCH_JOB.because("the namespace of " + job.id() + " is no longer served");
      List.copyOf(waiting.getOrDefault(job.id().key(), Set.of()))
          .forEach(waiter -> waiter.result.tryFail(unserved));
      return;
    }
    boolean deleted = change.after() == null;
    if (deleted) {
      deletedJobs.jobDeleted(job);
    }
    List.copyOf(waiting.getOrDefault(job.id().key(), Set.of()))
        .forEach(waiter -> waiter.observe(job, deleted));
  }

  private void answerIfNotSeen(BusRequest.WaitForJob request, Waiter waiter) {
    if (!waiter.seen) {
      deletedJobs
          .find(request.job(), request.uid())
          .ifPresentOrElse(
              waiter.result::tryComplete, () -> waiter.result.tryFail(noSuchJob(request.job())));
    }
  }

  private void remove(JobKey key, Waiter waiter) {
    assert owner.isCurrent();
    count--;
    waiting.computeIfPresent(
        key, (unused, others) -> others.remove(waiter) && others.isEmpty() ? null : others);
  }
}
