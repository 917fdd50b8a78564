package io.coxswain.autoscale;

import io.coxswain.model.Job;
import io.coxswain.model.KindTraits;
import io.coxswain.model.Role;
import io.coxswain.model.status.AttemptStatus;
import io.coxswain.model.status.ScaleStatus;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;

/**
 * A job that the autoscaler may resize, as input to {@link Autoscaler#plan}.
 *
 * @param role the key of the trainers' role
 * @param size how many trainers the job should have now, which its pods may not show yet
 * @param requests what one trainer requests, according to its template
 * @param lastGrown when the job last grew, or the epoch if its history shows no growth
 */
public record ElasticJob(
    String uid,
    String role,
    int minReplicas,
    int maxReplicas,
    int size,
    PodRequests requests,
    Instant lastGrown) {

  /** Whether a job is elastic and has not ended. Nodes and pods are watched only while one is. */
  public static boolean isElastic(Job job) {
    return job.workload().traits().elasticity() != null && !job.isFinished() && !job.isUnmanaged();
  }

  /**
   * Returns empty for a job that must keep its size for now. Its pods then count as ordinary load.
   */
  public static Optional<ElasticJob> of(Job job) {
    KindTraits.Elasticity bounds = job.workload().traits().elasticity();
    if (bounds == null || !isElastic(job) || !job.isValid() || job.runPolicy().suspend()) {
      return Optional.empty();
    }
    Role role = job.workload().role(job.workload().successRole()).orElseThrow();
    AttemptStatus attempt = job.status().recovery().attempt();
    boolean starting = !attempt.underWay() && role.replicas() == bounds.min();
    // Once a trainer has succeeded there is no work left, and a shrink could discard that success.
    if (starting || attempt.succeeded().count(role) > 0) {
      return Optional.empty();
    }
    Instant lastGrown =
        job.status().recovery().scaleOrUnset().history().stream()
            .filter(change -> change.to() > change.from())
            .map(ScaleStatus.Change::time)
            .max(Comparator.naturalOrder())
            .orElse(Instant.EPOCH);
    return Optional.of(
        new ElasticJob(
            job.id().uid(),
            role.key(),
            bounds.min(),
            bounds.max(),
            role.replicas(),
            PodRequests.of(role.template().newBuilder().spec()),
            lastGrown));
  }

  /** Where the job's size lies between its minimum (0) and its maximum (1). */
  double fulfilment() {
    return (double) (size - minReplicas) / (maxReplicas - minReplicas);
  }
}
