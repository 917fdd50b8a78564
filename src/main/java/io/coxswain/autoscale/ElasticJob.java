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
 * A job whose trainers the autoscaler may add to or take from.
 *
 * @param role the key of the trainers' role
 * @param claim of one trainer, by its template
 */
public record ElasticJob(
    String uid, String role, int least, int most, int size, PodRequests claim, Instant lastGrown) {

  /** Whether a job is elastic and has yet to end, so that the cluster is worth watching. */
  public static boolean isElastic(Job job) {
    return job.workload().traits().elasticity() != null && !job.isFinished() && !job.isUnmanaged();
  }

  /** Empty for a job that must keep its size for now. Its pods then count like anybody's. */
  public static Optional<ElasticJob> of(Job job) {
    KindTraits.Elasticity bounds = job.workload().traits().elasticity();
    if (bounds == null || !isElastic(job) || !job.isValid() || job.runPolicy().suspend()) {
      return Optional.empty();
    }
    Role role = job.workload().role(job.workload().successRole()).orElseThrow();
    AttemptStatus attempt = job.status().recovery().attempt();
    boolean starting = !attempt.underWay() && role.replicas() == bounds.min();
    // Once a trainer has succeeded the work has run out, and a shrink could lose that success.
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

  double fulfilment() {
    return (double) (size - least) / (most - least);
  }
}
