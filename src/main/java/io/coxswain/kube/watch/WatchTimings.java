package io.coxswain.kube.watch;

import java.time.Duration;

/**
 * Holds the timeouts and the back-off of a {@link Reflector}. Only tests use other values than
 * {@link #DEFAULT}.
 *
 * @param watchTimeout how long the server is asked to keep each watch open, in whole seconds
 * @param idleMargin how much longer than that a watch may be silent before it is taken for dead
 * @param initialBackoff the delay after the second failure in a row, which then doubles three times
 * @param outageAfter how long a watch must be down before it is reported as an outage
 */
public record WatchTimings(
    Duration watchTimeout, Duration idleMargin, Duration initialBackoff, Duration outageAfter) {
  public static final WatchTimings DEFAULT =
      new WatchTimings(
          Duration.ofSeconds(25),
          Duration.ofSeconds(10),
          Duration.ofSeconds(1),
          Duration.ofSeconds(10));

  /**
   * The server would have ended a live watch by this time, so a longer silence means it is dead.
   */
  Duration idleTimeout() {
    return watchTimeout.plus(idleMargin);
  }

  /** Returns the delay after this many failures in a row. The first retry is almost immediate. */
  Duration backoff(int failures) {
    return failures == 1
        ? initialBackoff.dividedBy(10)
        : initialBackoff.multipliedBy(1L << Math.min(failures - 2, 3));
  }
}
