package io.coxswain.local.node;

import java.time.Duration;

/** A kubelet's delays between restarts: none, then 10 s doubling to 5 min. */
final class RestartBackOff {
  private static final Duration FIRST = Duration.ofSeconds(10);
  private static final Duration LONGEST = Duration.ofMinutes(5);
  private static final Duration HEALTHY = Duration.ofMinutes(10);

  private Duration next = Duration.ZERO;

  /** The delay after a run of this length. A long run clears the record. */
  Duration after(Duration run) {
    Duration delay = run.compareTo(HEALTHY) >= 0 ? Duration.ZERO : next;
    Duration doubled = delay.isZero() ? FIRST : delay.multipliedBy(2);
    next = doubled.compareTo(LONGEST) < 0 ? doubled : LONGEST;
    return delay;
  }
}
