package io.coxswain.model.observed;

import java.time.Instant;

/** What the API server said of the object that a job refers to. */
public sealed interface ReferenceLookup {

  /** The object exists, and this is its {@code spec} as JSON. */
  record Found(String snapshot) implements ReferenceLookup {}

  /**
   * The job cannot have the object now.
   *
   * @param problem why not, or empty if it does not exist
   */
  record Unavailable(String problem, Instant retryAt) implements ReferenceLookup {}
}
