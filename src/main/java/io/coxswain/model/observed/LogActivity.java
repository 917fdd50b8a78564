package io.coxswain.model.observed;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the reads of a main container's log have shown. Its times are by the operator's clock.
 *
 * @param run how often the container had been restarted when the run that was read began
 * @param lastLine when the container last logged, if it ever did
 * @param progress set once a step has been seen, under {@code coxswain.io/progress}
 * @param busy a read has missed lines and found no new step, so that step may have been among them
 * @param error why the latest read failed, or empty if it did not
 */
public record LogActivity(
    int run,
    Instant firstReadAt,
    Instant readAt,
    @Nullable Instant lastLine,
    @Nullable ProgressReading progress,
    boolean busy,
    String error) {
  public boolean failed() {
    return !error.isEmpty();
  }
}
