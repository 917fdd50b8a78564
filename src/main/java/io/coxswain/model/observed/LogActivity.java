package io.coxswain.model.observed;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One look at the end of a pod's log.
 *
 * @param lastLine when the pod last logged, if it ever did
 * @param error why the log could not be read, or nothing
 */
public record LogActivity(Instant readAt, @Nullable Instant lastLine, String error) {

  public boolean failed() {
    return !error.isEmpty();
  }
}
