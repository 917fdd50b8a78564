package io.coxswain.kube;

import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;

/**
 * Tracks when to retry after consecutive failures: in 1 s, 2 s, 4 s and so on, up to 30 s. An
 * instance is not thread-safe, and belongs to the event loop of the object that holds it.
 */
public final class Backoff {
  private static final Duration MAX_DELAY = Duration.ofSeconds(30);

  private int failures;
  private Instant retryAt = Instant.EPOCH;

  /** Records a failure. Returns true for the first failure of a series, which is the one to log. */
  public boolean failed(Instant now) {
    retryAt = now.plus(Durations.backOff(++failures, MAX_DELAY));
    return failures == 1;
  }

  public void reset() {
    failures = 0;
    retryAt = Instant.EPOCH;
  }

  /**
   * Returns the earliest time for the next try, which is in the past if there is no need to wait.
   */
  public Instant retryAt() {
    return retryAt;
  }
}
