package io.coxswain.model;

import static java.util.Objects.requireNonNullElse;

import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The administrator's rules for cleaning up finished jobs. A duration of {@link Durations#NEVER}
 * means no limit.
 *
 * @param afterSuccess the TTL of a succeeded job that sets none
 * @param afterFailure the TTL of a failed job that sets none
 * @param maxTtl caps every TTL, including a job's own
 * @param maxPerNamespace how many finished jobs with no TTL of their own a namespace keeps
 */
public record RetentionPolicy(
    CleanPodPolicy cleanPodPolicy,
    Duration afterSuccess,
    Duration afterFailure,
    Duration maxTtl,
    int maxPerNamespace) {

  public static final RetentionPolicy KEEP_ALL =
      new RetentionPolicy(
          CleanPodPolicy.STOP,
          Durations.NEVER,
          Durations.NEVER,
          Durations.NEVER,
          Integer.MAX_VALUE);

  /** When a job is due for deletion. Empty if it has not finished, is unmanaged, or has no TTL. */
  public Optional<Instant> expiryOf(Job job) {
    return FinishedJob.of(job).flatMap(this::expiryOf);
  }

  public Optional<Instant> expiryOf(FinishedJob job) {
    Duration byDefault = job.succeeded() ? afterSuccess : afterFailure;
    Duration ttl = Durations.min(requireNonNullElse(job.ownTtl(), byDefault), maxTtl);
    return Durations.after(job.finishedAt(), ttl);
  }

  /** Whether a job counts towards its namespace's limit, and may be deleted to meet it. */
  public boolean counts(Job job) {
    return FinishedJob.of(job).filter(this::counts).isPresent();
  }

  public boolean counts(FinishedJob job) {
    return maxPerNamespace < Integer.MAX_VALUE && job.ownTtl() == null;
  }

  /** Whether any TTL or limit is set. Without one, only a job's own TTL deletes it. */
  public boolean deletesAnything() {
    return maxPerNamespace < Integer.MAX_VALUE
        || !Stream.of(afterSuccess, afterFailure, maxTtl).allMatch(Durations.NEVER::equals);
  }
}
