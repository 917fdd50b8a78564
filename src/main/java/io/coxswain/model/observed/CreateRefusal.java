package io.coxswain.model.observed;

import io.coxswain.model.ChildKind;
import java.time.Instant;

/**
 * The API server's answer to a create that did not go through.
 *
 * @param words the server's own
 */
public record CreateRefusal(
    Cause cause, ChildKind kind, String name, String message, Instant retryAt) {

  public enum Cause {
    /** The object itself is at fault, so only an edit helps. */
    INVALID,
    /** Somebody else's object has the name. Other objects are not affected. */
    NAME_TAKEN,
    /** A quota, a policy, throttling or an outage, any of which may pass. */
    TRANSIENT
  }

  @Override
  public String toString() {
    String child = kind.kind().name() + " " + name;
    return switch (cause) {
      case INVALID -> "The API server calls " + child + " invalid: " + message;
      case NAME_TAKEN ->
          "Waiting for the name of " + child + ", which an object outside this job holds";
      case TRANSIENT -> "Cannot create " + child + " yet: " + message;
    };
  }
}
