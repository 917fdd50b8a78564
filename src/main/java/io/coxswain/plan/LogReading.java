package io.coxswain.plan;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One look at the end of a pod's log.
 *
 * @param lastLine when the pod last logged, if it ever did
 * @param error why the log could not be read, or nothing
 */
public record LogReading(Instant taken, @Nullable Instant lastLine, String error) {

  public boolean failed() {
    return !error.isEmpty();
  }
}
