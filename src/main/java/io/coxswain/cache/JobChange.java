package io.coxswain.cache;

import static java.util.Objects.requireNonNull;

import io.coxswain.model.Job;
import io.coxswain.model.JobId;
import org.jspecify.annotations.Nullable;

/**
 * Announces that a job was added, changed or deleted, whichever replica owns it. Both versions have
 * the same UID: a job that is replaced under its name gives a deletion and then an addition.
 *
 * @param before null if the job is new to the cache
 * @param after null if the job was deleted or released
 * @param released whether the job still exists, and left the cache because its namespace is no
 *     longer served
 */
public record JobChange(@Nullable Job before, @Nullable Job after, boolean released)
    implements ResourceEvent {
  public JobChange(@Nullable Job before, @Nullable Job after) {
    this(before, after, false);
  }

  /** Returns the latest version, which for a deleted job is the last that was seen. */
  public Job job() {
    return requireNonNull(after == null ? before : after);
  }

  @Override
  public JobId jobId() {
    return job().id();
  }
}
