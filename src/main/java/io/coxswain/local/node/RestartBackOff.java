package io.coxswain.local.node;

import java.time.Duration;

/**
 * Computes a kubelet's delays between the restarts of one container: none at first, then 10 s,
 * doubling up to 5 min. The node's thread owns it.
 */
final class RestartBackOff {
  private static final Duration INITIAL_DELAY = Duration.ofSeconds(10);
  private static final Duration MAX_DELAY = Duration.ofMinutes(5);
  private static final Duration RESET_AFTER = Duration.ofMinutes(10);

  private Duration next = Duration.ZERO;

  /** The delay after a run of this length. A run of ten minutes resets the back-off. */
  Duration after(Duration run) {
    Duration delay = run.compareTo(RESET_AFTER) >= 0 ? Duration.ZERO : next;
    Duration doubled = delay.isZero() ? INITIAL_DELAY : delay.multipliedBy(2);
    next = doubled.compareTo(MAX_DELAY) < 0 ? doubled : MAX_DELAY;
    return delay;
  }
}
