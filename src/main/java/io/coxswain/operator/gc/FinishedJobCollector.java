package io.coxswain.operator.gc;

import io.coxswain.cache.JobChange;
import io.coxswain.model.FinishedJob;
import io.coxswain.model.Job;
import io.coxswain.model.JobKey;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.model.status.KubernetesEvent;
import io.coxswain.operator.OperatorContext;
import io.coxswain.operator.Scheduler;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Keeps the finished training jobs in a {@link Sweeper}. The operator's event loop owns it. */
public final class FinishedJobCollector {
  private final OperatorContext operator;
  private final Predicate<JobKey> owned;
  private final Consumer<Job> onDeleted;
  private final RetentionPolicy retention;
  private final Sweeper sweeper;

  public FinishedJobCollector(
      OperatorContext operator,
      Scheduler scheduler,
      RetentionPolicy retention,
      Predicate<JobKey> owned,
      Consumer<Job> onDeleted) {
    this.operator = operator;
    this.owned = owned;
    this.retention = retention;
    this.onDeleted = onDeleted;
    this.sweeper = new Sweeper(operator, scheduler, retention, this::deletable, this::newDeletion);
  }

  public void jobChanged(JobChange change) {
    Optional.ofNullable(change.before()).flatMap(FinishedJob::of).ifPresent(sweeper::remove);
    Optional.ofNullable(change.after()).flatMap(FinishedJob::of).ifPresent(sweeper::add);
  }

  private Optional<FinishedJob> deletable(String uid) {
    return operator
        .cache()
        .job(uid)
        .filter(job -> owned.test(job.id().key()))
        .flatMap(FinishedJob::of);
  }

  /** The job is read now, because it may have left the cache when the delete is answered. */
  private Sweeper.Deletion newDeletion(FinishedJob due) {
    Job job = operator.cache().job(due.id().uid()).orElseThrow();
    JobDeletion deletion = new JobDeletion(operator, job.id().key(), () -> deleted(job));
    // It is not known since when a job has been one too many for its namespace.
    Instant dueSince =
        retention
            .expiryOf(due)
            .filter(expiry -> !expiry.isAfter(operator.now()))
            .orElse(due.finishedAt());
    return (latest, priority) -> {
      if (operator.history().allowsDeletion(job.id(), dueSince)) {
        deletion.attempt(latest, priority);
      }
    };
  }

  private void deleted(Job job) {
    operator.recordEvent(
        job.id(),
        KubernetesEvent.normal(
            "SuccessfulDeleteJob",
            "Deleted the job, which had been kept for as long as it should be"));
    onDeleted.accept(job);
  }
}
