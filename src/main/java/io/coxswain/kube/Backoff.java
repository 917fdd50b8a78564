package io.coxswain.kube;

import io.coxswain.text.Durations;
import java.time.Duration;
import java.time.Instant;

/** When to try again after failures in a row: in 1 s, 2 s, 4 s, up to 30 s. */
public final class Backoff {
  private static final Duration LONGEST = Duration.ofSeconds(30);

  private int failures;
  private Instant retryAt = Instant.EPOCH;

  /** Returns whether this failure is the first in a row, and so worth telling of. */
  public boolean failed(Instant now) {
    retryAt = now.plus(Durations.backOff(++failures, LONGEST));
    return failures == 1;
  }

  public void reset() {
    failures = 0;
    retryAt = Instant.EPOCH;
  }

  /** In the past, unless there is a wait. */
  public Instant retryAt() {
    return retryAt;
  }
}
