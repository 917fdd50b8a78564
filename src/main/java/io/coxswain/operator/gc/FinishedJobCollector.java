package io.coxswain.operator.gc;

import io.coxswain.cache.JobChange;
import io.coxswain.kube.Backoff;
import io.coxswain.kube.client.ApiPaths;
import io.coxswain.kube.client.ApiRequest;
import io.coxswain.kube.queue.FairRequestQueue.Stage;
import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import io.coxswain.model.JobKey;
import io.coxswain.model.KubernetesEvent;
import io.coxswain.model.RetentionPolicy;
import io.coxswain.operator.OperatorContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes those of our finished jobs that are due. It sets no timer: its caller does. */
public final class FinishedJobCollector {
  private static final Logger LOG = LoggerFactory.getLogger(FinishedJobCollector.class);

  /** How often to look at jobs that are overdue: another replica's, or ones that were refused. */
  private static final Duration RECHECK = Duration.ofSeconds(1);

  /** More deletes than this queue with new jobs, where they delay no recovery. */
  private static final int FEW = 64;

  private final OperatorContext operator;
  private final ExpirySchedule expiries;
  private final Predicate<JobKey> owned;
  private final Consumer<Job> onDeleted;
  private final Map<String, Backoff> attempts = new HashMap<>();
  private final Set<String> deleting = new HashSet<>();
  private final Set<String> refusalsTold = new HashSet<>();

  public FinishedJobCollector(
      OperatorContext operator,
      RetentionPolicy retention,
      Predicate<JobKey> owned,
      Consumer<Job> onDeleted) {
    this.operator = operator;
    this.expiries = new ExpirySchedule(retention);
    this.owned = owned;
    this.onDeleted = onDeleted;
  }

  /** Returns whether the change calls for a sweep. */
  public boolean note(JobChange change) {
    if (change.before() != null) {
      expiries.remove(change.before());
    }
    return change.after() != null && expiries.add(change.after());
  }

  /** Returns when to sweep again. */
  public Optional<Instant> sweep() {
    Instant now = operator.now();
    Set<String> due = expiries.due(now);
    attempts.keySet().retainAll(due);
    deleting.retainAll(due);
    refusalsTold.retainAll(due);
    for (String uid : due) {
      Backoff backoff = attempts.computeIfAbsent(uid, unused -> new Backoff());
      // The cache can be ahead of the schedule, so the version that is deleted is checked itself.
      Job job =
          operator
              .cache()
              .job(uid)
              .filter(current -> expiries.holds(current) && owned.test(current.id().key()))
              .orElse(null);
      if (job != null && !now.isBefore(backoff.retryAt()) && deleting.add(uid)) {
        delete(job, backoff, due.size() > FEW ? Stage.STARTING : Stage.UNDER_WAY);
      }
    }
    return Stream.concat(
            expiries.nextAfter(now).stream(),
            due.isEmpty() ? Stream.empty() : Stream.of(now.plus(RECHECK)))
        .min(Comparator.naturalOrder());
  }

  /** The version makes sure that nobody has lengthened the job's TTL meanwhile. */
  private void delete(Job job, Backoff backoff, Stage stage) {
    JobId id = job.id();
    ApiRequest request =
        ApiRequest.delete(
            ApiPaths.object(id.kind(), id.namespace(), id.name()),
            id.uid(),
            options ->
                options
                    .withObjectProperty("preconditions")
                    .put("resourceVersion", Long.toString(job.version())));
    operator
        .queue()
        .send(id.key(), stage, request)
        .onSuccess(
            response -> {
              if (response.ok()) {
                LOG.info(
                    "Deleted {}, which finished at {}",
                    id,
                    job.status().finishedAt().orElseThrow());
                operator.recordEvent(
                    id,
                    KubernetesEvent.normal(
                        "SuccessfulDeleteJob",
                        "Deleted the job, which had been kept for as long as it should be"));
                onDeleted.accept(job);
                return;
              }
              deleting.remove(id.uid());
              if (!response.wasSent()) {
                return;
              }
              backoff.failed(operator.now());
              if (!response.conflict() && !response.notFound() && refusalsTold.add(id.uid())) {
                LOG.warn("Cannot delete {}; trying again: {}", id, response.words());
                operator.recordEvent(
                    id,
                    KubernetesEvent.warning(
                        "FailedDeleteJob",
                        "Cannot delete the finished job yet: " + response.words()));
              }
            });
  }
}
