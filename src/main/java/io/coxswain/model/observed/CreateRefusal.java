package io.coxswain.model.observed;

import io.coxswain.model.ChildKind;
import java.time.Instant;

/**
 * The API server's answer to a create that did not go through.
 *
 * @param message the server's own words
 * @param retryAt when the create may be tried again
 */
public record CreateRefusal(
    Cause cause, ChildKind kind, String name, String message, Instant retryAt) {

  /** What can make the create succeed. */
  public enum Cause {
    /** The object itself is at fault, so only an edit helps. */
    INVALID,
    /** Somebody else's object has the name. Other objects are not affected. */
    NAME_TAKEN,
    /** A quota, a policy, throttling or an outage, any of which may pass. */
    TRANSIENT
  }
}
