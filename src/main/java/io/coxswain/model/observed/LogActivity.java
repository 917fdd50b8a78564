package io.coxswain.model.observed;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The result of reading the end of a pod's log once.
 *
 * @param lastLine when the pod last logged, if it ever did
 * @param error why the log could not be read, or empty if it could
 */
public record LogActivity(Instant readAt, @Nullable Instant lastLine, String error) {

  public boolean failed() {
    return !error.isEmpty();
  }
}
