package io.coxswain.model;

import io.coxswain.model.status.JobState;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the GC knows of a finished object, whether a training job or one of another kind.
 *
 * @param version its {@code resourceVersion}
 * @param ownTtl null if the object sets no TTL
 */
public record FinishedJob(
    JobId id, long version, Instant finishedAt, boolean succeeded, @Nullable Duration ownTtl) {

  /** Returns empty if the job has not finished, or is unmanaged. */
  public static Optional<FinishedJob> of(Job job) {
    boolean succeeded = job.status().state() == JobState.SUCCEEDED;
    return job.status()
        .finishedAt()
        .filter(time -> !job.isUnmanaged())
        .map(
            time ->
                new FinishedJob(job.id(), job.version(), time, succeeded, job.runPolicy().ttl()));
  }
}
